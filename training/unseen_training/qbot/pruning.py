"""Cut a reference sentence down to what its prompt supports, so that training rewards no guess."""

from collections.abc import Collection, Sequence

from unseen.qbot.caption.parsing import find_verb
from unseen.qbot.lexicon import Lexicon
from unseen.qbot.words import (
    AUXILIARIES,
    CONJUNCTIONS,
    DETERMINERS,
    FUNCTION_WORDS,
    PARTICLES,
    PREPOSITIONS,
    PUNCTUATION,
    word_set,
)

_PEOPLE = "man woman boy girl guy lady kid child teenager gentleman male female person".split()
_SYNONYMS = [
    group.split()
    for group in (
        "couch sofa, cup mug glass, fridge refrigerator, tv television, phone cellphone, "
        "laptop computer, cabinet cupboard closet pantry, picture photo, floor ground, rag cloth "
        "towel, jacket coat sweater hoodie, stairs steps staircase, hall hallway, table desk, "
        "book notebook, medicine pills, clothes clothing laundry, pot pan, plate dish, grab take "
        "get, put place set, walk go come move, close shut, throw toss, lay lie, begin start, "
        "leave exit, clean wipe tidy, look stare, talk speak, hold carry, fix adjust, towards to, "
        "toward to, onto on, inside in, upon on, near by, beside by, his their the, her their the"
    ).split(", ")
]
_NEEDS_A_PLACE = word_set("put set place look go come get turn move lean reach throw toss")
_FILLER = word_set("also just still again very finally some all back then only other another")
_CONTAINERS = word_set("cup glass bottle bag box")
_LINKS = PUNCTUATION | CONJUNCTIONS


class Pruner:
    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._synonyms: dict[str, list[str]] = {}
        for group in _SYNONYMS:
            for word in group:
                self._synonyms.setdefault(word, group)

    def prune(self, sentence: Sequence[str], allowed: Collection[str]) -> list[str]:
        """Swap in supported synonyms, then drop unsupported modifiers, phrases and clauses."""
        words = self._without_modifiers(self._reworded(sentence, allowed), allowed)
        kept: list[str] = []
        owed_subject: list[str] = []
        owed_stop = lost = False
        for link, clause in self._clauses(words):
            at = find_verb(clause, self._lexicon)
            subject = [] if at is None else [w for w in clause[:at] if w not in AUXILIARIES]
            pruned = self._pruned_clause(clause, at, allowed)
            is_gerund = at == 0 and self._lexicon.is_form(clause[0], "gerund")
            leans_on_the_lost = lost and (at is None or {"it", "them"} & set(pruned))
            if not pruned or leans_on_the_lost or (lost and is_gerund and not kept):
                if subject and all(word in allowed for word in subject):
                    owed_subject = subject if not owed_subject or kept else owed_subject
                owed_stop |= "." in link
                lost = True
                continue
            if not kept or owed_stop:
                link = ["."] if kept else []
                if not subject or (not kept and subject in (["he"], ["she"], ["they"])):
                    start = owed_subject or subject or ["someone"]
                    pruned = start + ["is"] * is_gerund + pruned[len(subject) :]
            elif not all(word in allowed for word in link):
                link = ["."] if "." in link else ["and", "is"] if is_gerund else ["and"]
            kept += link + pruned
            owed_subject, owed_stop, lost = [], False, False
        return [*_last_comma_as_and(kept, self._lexicon), "."] if kept else []

    def _reworded(self, sentence: Sequence[str], allowed: Collection[str]) -> list[str]:
        words: list[str] = []
        for word in sentence:
            if word in allowed:
                words.append(word)
            elif word in ("he", "she"):
                words += ["the", "person"]
            elif word in _PEOPLE:
                words.append(next(noun for noun in _PEOPLE if noun in allowed))
            elif word in ("himself", "herself"):
                words.append("themselves")
            elif word not in _FILLER:
                words.append(next((w for w in self._synonyms_of(word) if w in allowed), word))
        return words

    def _synonyms_of(self, word: str) -> list[str]:
        verb = self._lexicon.verb(word)
        if word in self._synonyms or verb is None:
            return self._synonyms.get(word, [])
        others = filter(None, map(self._lexicon.verb, self._synonyms.get(verb.base, [])))
        return [other[verb.index(word)] for other in others]

    def _without_modifiers(self, words: list[str], allowed: Collection[str]) -> list[str]:
        kept: list[str] = []
        for word, following in zip(words, [*words[1:], "."], strict=True):
            describes_a_noun = (
                bool(kept)
                and kept[-1] in DETERMINERS
                and following not in FUNCTION_WORDS
                and not (self._lexicon.is_noun(word) and following.endswith(("s", "ing", "ed")))
            )
            if word in allowed or not (describes_a_noun or word.endswith("ly")):
                if kept and kept[-1] in ("a", "an"):
                    kept[-1] = "an" if word[0] in "aeio" else "a"
                kept.append(word)
        return kept

    def _clauses(self, words: list[str]) -> list[tuple[list[str], list[str]]]:
        clauses: list[tuple[list[str], list[str]]] = [([], [])]
        for word in words:
            if word in _LINKS and clauses[-1][1]:
                clauses.append(([], []))
            clauses[-1][word not in _LINKS].append(word)
        return [(link, clause) for link, clause in clauses if clause]

    def _pruned_clause(
        self, clause: list[str], at: int | None, allowed: Collection[str]
    ) -> list[str]:
        if all(word in allowed for word in clause):
            return clause
        if at is None:
            return []
        phrases = [clause[: at + 1]]
        for index in range(at + 1, len(clause)):
            word, previous = clause[index], clause[index - 1]
            is_particle = word in PARTICLES - {"in", "on"} and index == at + 1
            opens = word in PREPOSITIONS - {"of"} and not is_particle
            is_gerund = self._lexicon.is_form(word, "gerund") and previous not in FUNCTION_WORDS
            opens = (opens and previous != "next") or word in ("next", "that", "which")
            if opens or is_gerund or (word == "of" and previous in _CONTAINERS):
                phrases.append([])
            phrases[-1].append(word)
        kept: list[str] = []
        for phrase in phrases:
            if not all(word in allowed for word in phrase):
                if not kept or phrase[0] not in PREPOSITIONS | {"next"} or phrase[0] == "to":
                    break
            else:
                kept += phrase
        rest = set(kept[at + 1 :])
        if len(kept) <= at or not set(kept[at:]) - FUNCTION_WORDS or kept[-1] in ("of", "to"):
            return []
        if self._lexicon.lemma(clause[at]) in _NEEDS_A_PLACE and not rest & (
            PREPOSITIONS | PARTICLES
        ):
            return []
        return kept


def _last_comma_as_and(words: list[str], lexicon: Lexicon) -> list[str]:
    """Dropping the last item of "sits, eats and leaves" must give "sits and eats"."""
    last_link = 0
    for index, word in enumerate([*words, "."]):
        ends_a_list = word == "." and last_link and words[last_link] == ","
        if ends_a_list and lexicon.is_form(words[last_link + 1], "present", "past"):
            words[last_link] = "and"
        if word in _LINKS:
            last_link = 0 if word == "." else index
    return words
