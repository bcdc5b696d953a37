"""Read the scene graph's roles off a dependency parse."""

from collections.abc import Container, Iterator

from spacy.tokens import Doc, Token

from unseen.qbot.diary.graph import DOUBTS
from unseen.qbot.words import PARTICLES, word_set

_PLACES = word_set(
    "in on at to from into onto by off over under behind near inside outside through across "
    "beside against down up out"
)
_TIMES = word_set(
    "morning afternoon evening night day week month year time moment minute hour end pm am last"
)
_STATES_A_FACT = word_set("when because after as while since so cos although though")
_TRAILING = word_set("relcl acl advcl appos neg")


def subject_of(verb: Token) -> Token | None:
    subjects = (c for c in verb.children if c.dep_ in ("nsubj", "nsubjpass", "csubj", "expl"))
    return next(subjects, None)


def auxiliaries(verb: Token) -> list[Token]:
    return [child for child in verb.lefts if child.dep_ in ("aux", "auxpass")]


def is_main_verb(token: Token) -> bool:
    """The parser makes the first of two clauses in a row the complement of the second."""
    if token.pos_ not in ("VERB", "AUX") or any(a.tag_ == "TO" for a in auxiliaries(token)):
        return False
    is_in_a_row = token.dep_ in ("conj", "dep", "parataxis") or (
        token.i < token.head.i
        and not any(child.dep_ == "mark" or child.tag_ == "WRB" for child in token.children)
        and (token.dep_ == "ccomp" or (token.dep_ == "advcl" and token.tag_ in ("VBD", "VBN")))
    )
    head = token.head
    follows_a_main = is_main_verb(head) if head != token else False
    return token.dep_ == "ROOT" or (is_in_a_row and (follows_a_main or head.dep_ == "ROOT"))


def roles(parse: Doc, speaker_did: Container[Token]) -> Iterator[tuple[Token, str]]:
    for verb in filter(_tells, parse):
        subject = subject_of(verb)
        if subject is None and verb not in speaker_did and verb.dep_ == "ROOT":
            continue
        if subject is not None and subject.dep_ == "csubj":
            continue
        yield verb, "unsure" if _is_unsure(verb) else "verb"
        if subject is not None:
            yield from ((token, "who") for token in _phrase(subject))
        wanted = {"object", "place"}
        for child in verb.rights:
            role = "object" if child.dep_ in ("dobj", "attr", "acomp") else None
            role = "place" if _is_place(child) else role
            if child.dep_ == "prt" or (child.lower_ in PARTICLES and child.dep_ == "advmod"):
                yield child, "particle"
            elif role in wanted:
                wanted.remove(role)
                yield from ((token, role) for token in _phrase(child))


def _tells(token: Token) -> bool:
    """A main verb, or that of a clause such as "when I fell". What is hoped or said is neither."""
    if is_main_verb(token):
        return True
    if token.pos_ not in ("VERB", "AUX") or token.head == token or not _tells(token.head):
        return False
    leads = {child.lower_ for child in token.lefts if child.dep_ in ("mark", "advmod")}
    has_a_subject = subject_of(token) is not None
    return token.dep_ == "conj" or (
        token.dep_ == "advcl" and has_a_subject and bool(leads & _STATES_A_FACT)
    )


def _is_unsure(verb: Token) -> bool:
    near = [t for c in verb.children if c.pos_ not in ("VERB", "AUX") for t in (c, *c.lefts)]
    # A passive would name the wrong doer.
    if any(t.lower_ in DOUBTS or t.dep_ == "neg" for t in near if t.dep_ != "intj") or any(
        aux.tag_ == "MD" or aux.dep_ == "auxpass" for aux in auxiliaries(verb)
    ):
        return True
    if verb.sent.text.endswith("?") or any(c.lower_ in ("if", "unless") for c in verb.children):
        return True
    if verb.dep_ == "advcl":
        return _is_unsure(verb.head) and verb.i > verb.head.i  # "I didn't fall because..."
    shares = verb.dep_ == "conj" and subject_of(verb) is None and not auxiliaries(verb)
    is_own_tense = verb.tag_ in ("VBD", "VBZ") and bool(auxiliaries(verb.head))
    return shares and not is_own_tense and _is_unsure(verb.head)


def _is_place(token: Token) -> bool:
    things = [t for t in token.subtree if t.dep_ == "pobj"]
    is_timed = any(t.lemma_.lower() in _TIMES or t.like_num for t in things[:1])
    return token.dep_ == "prep" and token.lower_ in _PLACES and bool(things) and not is_timed


def _phrase(head: Token) -> list[Token]:
    """Up to any clause or denial that trails it: "coffee" of "coffee not tea"."""
    tokens = []
    for token in head.subtree:
        if token.i > head.i and (token.is_punct and token.text != "-"):
            break
        below = [token, *(t for t in token.ancestors if head.is_ancestor(t))]
        if token.i > head.i and any(t.dep_ in _TRAILING or t.pos_ == "VERB" for t in below):
            break
        tokens.append(token)
    return tokens
