"""The teacher's dependency parses, which are slow to make and so are kept in the run's folder."""

from collections.abc import Iterable
from pathlib import Path

import spacy
from spacy.tokens import Doc, DocBin

from unseen.errors import UnseenError
from unseen.qbot.diary.typed import Typed, join_typed, split_typed
from unseen_training.loop import with_progress

_KEPT = ("ORTH", "SPACY", "TAG", "POS", "LEMMA", "HEAD", "DEP")


def tidied(text: str) -> list[Typed]:
    """Word for word, but spelled as the parser expects: no shouting, "I" and "don't"."""
    words = []
    for word in split_typed(text.capitalize() if text.isupper() else text):
        spelled = word.text[0] + word.key[1:] if "'" in word.key else word.text
        is_i = word.key.partition("'")[0] == "i"
        words.append(Typed(word.space, spelled.capitalize() if is_i else spelled))
    return words


def parse_all(texts: Iterable[str], teacher: str, cache: Path) -> dict[str, Doc]:
    """The parse of each text, once it is tidied."""
    try:
        parser = spacy.load(teacher, exclude=["ner"])
    except OSError:
        raise UnseenError(
            f"spaCy has no model {teacher}; run `python -m spacy download {Path(teacher).name}`"
        ) from None
    stored = DocBin(_KEPT).from_disk(cache) if cache.exists() else DocBin(_KEPT)
    parses = {doc.text: doc for doc in stored.get_docs(parser.vocab)}
    tidy = {text: join_typed(tidied(text)) for text in texts}
    fresh = sorted(set(tidy.values()) - parses.keys(), key=lambda text: (len(text), text))
    for text, doc in zip(with_progress(fresh, "Parsing"), parser.pipe(fresh), strict=True):
        doc.user_data.clear()  # a transformer leaves its activations there
        parses[text] = doc
        stored.add(doc)
    stored.to_disk(cache)
    return {text: parses[spelled] for text, spelled in tidy.items()}
