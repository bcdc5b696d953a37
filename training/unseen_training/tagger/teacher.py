"""Read the labels of a retelling off a dependency parse."""

from collections.abc import Iterator

from lemminflect import getAllLemmas, getInflection
from spacy.tokens import Doc, Token

from unseen.qbot.diary.labels import WORD_LABELS, Form
from unseen.qbot.diary.retelling import ASIDES, SPEAKER_WORDS
from unseen.qbot.diary.typed import split_typed
from unseen.qbot.words import word_set
from unseen_training.tagger.example import Marked
from unseen_training.tagger.parses import tidied
from unseen_training.tagger.roles import auxiliaries, is_main_verb, roles, subject_of

_PEOPLE = word_set(
    "he she him her someone somebody everyone everybody anyone nobody person people man woman boy "
    "girl guy lady child kid baby toddler son daughter mother father mum mom dad mummy mommy daddy "
    "parent wife husband spouse partner boyfriend girlfriend fiance fiancee brother sister sibling "
    "aunt auntie uncle cousin niece nephew grandson granddaughter grandchild grandkid grandma nan "
    "grandpa grandmother grandfather grandparent gran grandad family relative friend buddy mate "
    "neighbor neighbour roommate colleague coworker worker boss manager supervisor employer client "
    "customer teacher professor student classmate doctor nurse carer cleaner postman plumber team "
    "driver stranger acquaintance visitor guest group couple police company staff law dog cat "
    "puppy kitten pet bird"
)
_THEY = word_set("they them their theirs themselves")
_BEFORE_A_VERB = word_set(
    "just never finally nearly almost only still also really already accidentally not barely "
    "hardly always probably definitely actually literally"
)
# With no subject, these are told of oneself. Any other bare verb may be an order.
_OF_ONESELF = word_set("feel need want have think hope keep guess love hate reckon wish know")
_IMPERSONAL = word_set("rain snow happen seem sound")
_NO_PROGRESSIVE = word_set(
    "be have see know hear find realize realise receive like love want lose forget pass win "
    "fail miss discover notice accord"
)
_ONGOING = word_set("feel bleed struggle ache shake shiver")
_STATES = word_set(
    "stuck locked trapped wedged tired bored scared frightened worried confused exhausted dressed "
    "shaken bruised hurt winded knackered shattered sprawled soaked wrapped"
)
_HAS_ONLY = word_set("been done gone fallen taken eaten broken forgotten seen woken given written")
_COMPLEMENTS = word_set("attr acomp prep dobj xcomp ccomp prt npadvmod dative oprd")


def teach(text: str, parse: Doc) -> tuple[list[Marked], Form | None]:
    """`parse` is of the tidied text."""
    marks: dict[int, dict[str, str]] = {token.i: {} for token in parse}
    missing = dict(_missing_subjects(parse))
    for token in parse:
        marks[token.i] |= _speaker(token) | _rival(token) | _opens(token)
        if _agrees(token, missing):
            marks[token.i]["agrees"] = "yes"
        if token.pos_ == "PROPN" and token.is_title:
            marks[token.i]["name"] = "yes"
        if _is_aside(token):
            marks[token.i]["aside"] = "yes"
    for verb, way in missing.items():
        marks[_start_of_predicate(verb).i]["subject"] = way
    for token, role in roles(parse, missing):
        marks[token.i]["role"] = role

    words, offset = [], 0
    for typed, tidy in zip(split_typed(text), tidied(text), strict=True):
        offset = parse.text.index(tidy.text, offset)
        labels = dict.fromkeys(WORD_LABELS, "no")
        tokens = parse.char_span(offset, offset + len(tidy.text), alignment_mode="expand")
        for token in reversed(list(tokens or ())):
            labels |= marks[token.i]
        if typed.key not in SPEAKER_WORDS:
            labels["speaker"] = "no"
        if text.islower() or text.isupper():
            del labels["name"]
        words.append(Marked(typed, labels))
        offset += len(tidy.text)
    form = _form(parse, missing)
    if form == "fragment" and _opens_with_a_verb(parse):  # the parser lost its way
        return [Marked(m.word, {"speaker": m.labels["speaker"]}) for m in words], None
    return words, form


def _opens_with_a_verb(parse: Doc) -> bool:
    first = parse[0].lower_
    lemmas = getAllLemmas(first).get("VERB", ())
    is_past = any(first in getInflection(lemma, "VBD") and first != lemma for lemma in lemmas)
    return len(parse) > 2 and ((is_past and first not in _STATES) or first in ("ca", "could"))


def _form(parse: Doc, missing: dict[Token, str]) -> Form:
    """A statement's first verb has a subject, and does not lean on the question: "I can't"."""
    for verb in filter(is_main_verb, parse):
        if subject_of(verb) is None and verb not in missing:
            continue
        children = {child.dep_ for child in verb.children}
        is_cut_short = (verb.pos_ == "AUX" or verb.lemma_ == "do") and not children & _COMPLEMENTS
        stands_in = any(c.lower_ in ("so", "not") and c.i == verb.i + 1 for c in verb.children)
        leans = is_cut_short or (stands_in and verb.pos_ == "VERB" and not children & _COMPLEMENTS)
        return "fragment" if leans else "statement"
    return "fragment"


def _speaker(token: Token) -> dict[str, str]:
    is_pronoun = token.tag_ in ("PRP", "PRP$") and token.dep_ not in ("compound", "intj", "nummod")
    if token.lower_ == "mine":
        is_pronoun = not any(child.dep_ in ("det", "compound", "amod") for child in token.children)
    if not is_pronoun or token.lower_ not in SPEAKER_WORDS or token.head.lower_ == "oh":
        return {}
    return {"speaker": "joined" if token.conjuncts and token.tag_ == "PRP" else "yes"}


def _rival(token: Token) -> dict[str, str]:
    is_subject = any(t.dep_.startswith("nsubj") for t in (token, *token.conjuncts))
    is_someone = token.lemma_.lower() in _PEOPLE or token.lower_ in _PEOPLE
    if token.lower_ in _THEY or (is_subject and (is_someone or token.pos_ == "PROPN")):
        return {"rival": "subject"}
    is_company = token.pos_ == "PROPN" and (token.dep_ == "dobj" or token.head.lower_ == "with")
    is_plural = token.tag_ in ("NNS", "NNPS") and token.dep_ != "npadvmod"
    return {"rival": "mentioned"} if is_someone or is_company or is_plural else {}


def _is_aside(token: Token) -> bool:
    if token.lower_ == "you":
        return token.head.lower_ == "thank" and _is_aside(token.head)
    words = [other for other in token.doc if not other.is_punct]
    if token.lower_ not in ASIDES or token not in words:
        return False
    at = words.index(token)
    is_outer = any(
        all(other.lower_ in ASIDES for other in side) for side in (words[:at], words[at + 1 :])
    )
    if token.lower_ in ("dear", "love"):
        return is_outer and at > 0 and token.dep_ in ("intj", "npadvmod") and token.n_lefts == 0
    return is_outer and (token.dep_ == "intj" or token.tag_ == "UH" or token.lemma_ == "thank")


def _opens(token: Token) -> dict[str, str]:
    """A clause that follows a whole one, with no conjunction."""
    if token.i < 2 or token.nbor(-1).text not in (",", ".", ";", "!") or token.pos_ == "CCONJ":
        return {}
    verbs = [verb for verb in token.doc if is_main_verb(verb)]
    if not verbs or verbs[0].i > token.i:
        return {"opens": "comma"} if token.nbor(-1).text != "," else {}
    for verb in verbs:
        subject = subject_of(verb)
        if subject is not None and subject.left_edge == token:
            return {"opens": "stop"}
        if subject is None and _start_of_predicate(verb) == token:
            return {"opens": "comma"}
    return {"opens": "stop"} if token.nbor(-1).text == "." else {}


def _agrees(token: Token, missing: dict[Token, str]) -> bool:
    verb = token.head if token.dep_ in ("aux", "auxpass") else token
    if token.pos_ not in ("VERB", "AUX") or token != _finite(verb):
        return False
    first = verb
    while subject_of(first) is None and first not in missing and first.dep_ in ("conj", "dep"):
        if first == first.head:
            break
        first = first.head
    subject = subject_of(first)
    is_speaker = subject is not None and subject.lower_ == "i" and not subject.conjuncts
    if not is_speaker and missing.get(first) != "alone":
        return False
    if token.lower_ in ("was", "were", "am", "has"):
        return True
    # "I put" may be past, and "I can sit and read" has nothing to change.
    if token.lower_ != token.lemma_.lower() or token.lower_ in _pasts(token):
        return False
    shares_a_tense = first == verb or (_finite(first) == first and first.tag_ == "VBP")
    return token.tag_ == "VBP" or (token.tag_ == "VB" and shares_a_tense)


def _missing_subjects(parse: Doc) -> Iterator[tuple[Token, str]]:
    """Verbs whose subject can only be the speaker, and what to put before each."""
    subject: Token | None = None
    sentence = None
    for verb in filter(is_main_verb, parse):
        opens_a_sentence, sentence = verb.sent.start != sentence, verb.sent.start
        if (own := subject_of(verb)) is not None:
            subject = own
            continue
        follows_another = any(
            t.dep_.startswith("nsubj") and t.lower_ != "i" for t in parse[: verb.i]
        )
        may_be_speaker = not follows_another and (subject is None or subject.lower_ == "i")
        if opens_a_sentence and may_be_speaker and (way := _way_to_insert(verb)):
            yield verb, way


def _way_to_insert(verb: Token) -> str | None:
    finite, lemma = _finite(verb), verb.lemma_.lower()
    children = {child.dep_ for child in verb.children}
    start = _start_of_predicate(verb)
    is_impersonal = lemma in _IMPERSONAL or (lemma == "be" and "attr" in children)
    is_led = any(
        t.pos_ in ("SCONJ", "ADP", "PART") for t in verb.doc[max(0, start.i - 1) : start.i]
    )
    if is_impersonal or is_led or lemma == "thank" or children & {"agent", "mark"}:
        return None
    if finite.tag_ == "VBG":
        is_now = lemma in _ONGOING or any(child.lower_ == "now" for child in verb.children)
        is_deed = lemma not in _NO_PROGRESSIVE or (lemma == "have" and "dobj" in children)
        return None if not is_deed else "is" if is_now else "was"
    if finite.lower_ in _STATES and "dobj" not in children:
        return None
    if finite.tag_ in ("VBN", "VBD") and finite.lower_ in _HAS_ONLY:
        return "has"
    if finite.lower_ in ("will", "may"):  # or a name
        return None
    if finite.lower_ == "do":  # "don't worry" is an order
        return "alone" if lemma in _OF_ONESELF | {"remember", "understand"} else None
    is_past = finite.tag_ in ("VBD", "VBN") or finite.lower_ in _pasts(finite)
    is_present = finite.lower_ in _OF_ONESELF | {"am"}
    return "alone" if is_past or is_present or finite.tag_ == "MD" else None


def _finite(verb: Token) -> Token:
    return next(iter(auxiliaries(verb)), verb)


def _pasts(verb: Token) -> tuple[str, ...]:
    return tuple(getInflection(verb.lemma_.lower(), "VBD"))


def _start_of_predicate(verb: Token) -> Token:
    start = _finite(verb)
    while start.i and start.nbor(-1).lower_ in _BEFORE_A_VERB:
        start = start.nbor(-1)
    return start
