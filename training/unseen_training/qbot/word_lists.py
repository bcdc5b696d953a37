"""Build the bundle's lexicon and its cut-down tokenizer."""

import json
from collections import Counter
from collections.abc import Iterable
from itertools import chain

from tokenizers import Tokenizer
from tokenizers.models import Unigram

from unseen.qbot.caption.vocabulary import WORD_START, Vocabulary
from unseen.qbot.lexicon import WordLists
from unseen.qbot.words import SPELLING
from unseen_training.evaluation.replay import MATCHER_MODEL
from unseen_training.pretrained import pretrained_file

_TENSES = ("VB", "VBZ", "VBD", "VBN", "VBG")
_CHARACTERS = SPELLING + "?|" + WORD_START


def build_word_lists(counts: Counter[str]) -> WordLists:
    """Common English, with the verbs of the training text first where a form has two readings."""
    from lemminflect import getAllInflections, getAllLemmas, getInflection

    common = pretrained_file(MATCHER_MODEL, "vocab.txt").read_text(encoding="utf-8").split()
    words = {word for word in chain(counts, common) if word.isascii() and word.isalpha()}
    verbs, nouns, others = set(), set(), set()
    for word in words:
        lemmas = getAllLemmas(word)
        for lemma in lemmas.get("VERB", ()):
            forms = [getInflection(lemma, tense)[0] for tense in _TENSES]
            # Almost any noun is a verb to a dictionary ("catted"); keep those in real use.
            if {forms[2], forms[4]} & words and all(form.isalpha() for form in forms):
                verbs.add(tuple(forms))
        for lemma in lemmas.get("NOUN", ()):
            plural = getAllInflections(lemma, "NOUN").get("NNS", ())[:1]
            if word in (lemma, *plural):
                nouns.add(" ".join(dict.fromkeys([lemma, *plural])))
        if (lemmas or counts[word] >= 5) and len(word) > 1:
            others.add(word)
    ranked = sorted(verbs, key=lambda verb: (-sum(counts[form] for form in set(verb)), verb))
    listed = {form for verb in verbs for form in verb} | set(" ".join(nouns).split())
    return WordLists(
        verbs=[" ".join(verb) for verb in ranked],
        nouns=sorted(nouns),
        others=sorted(others - listed),
    )


def cut_vocabulary(
    pretrained: str, written: Counter[str], read: Iterable[str], size: int
) -> tuple[Vocabulary, list[int]]:
    """A tokenizer with the most-written tokens first, and each token's row in the original.

    Single characters always stay, so that any name can be spelled.
    """
    source = pretrained_file(pretrained, "tokenizer.json").read_text(encoding="utf-8")
    pieces = [(piece, score) for piece, score in json.loads(source)["model"]["vocab"]]
    rows = {piece: row for row, (piece, _) in enumerate(pieces)}
    original = Vocabulary(source)
    frequency: Counter[int] = Counter()
    for word, count in written.items():
        frequency.update(dict.fromkeys(original.tokens(word), count))
    lower_case = [row for piece, row in rows.items() if set(piece) <= set(_CHARACTERS)]
    wanted = chain(
        range(3),  # start, end, unknown
        (rows[char] for char in _CHARACTERS if char in rows),
        sorted(frequency, key=lambda row: (-frequency[row], row)),
        sorted(set(original.encode(read))),
        lower_case,
    )
    kept = list(dict.fromkeys(wanted))[: size - 1]
    table = [pieces[row] for row in kept]
    # T5 spells the commonest word of all, "a", with two tokens.
    table.insert(3, (WORD_START + "a", -1.0))
    kept.insert(3, rows["a"])
    return Vocabulary(Tokenizer(Unigram(table, 2, False)).to_str()), kept
