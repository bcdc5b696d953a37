"""From a scene and a dialog to the description."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Literal

from unseen.qbot.evidence import Heard, Listener, content
from unseen.qbot.grounding import Grounding
from unseen.qbot.messages import Description, Relation, Turn
from unseen.qbot.parsing import parse
from unseen.qbot.passages import RETELL, Passage, choose_task, fits, pack
from unseen.qbot.quoting import must_quote, quote
from unseen.qbot.retelling import Retelling
from unseen.qbot.search import Decoding, search
from unseen.qbot.summary import Summary
from unseen.qbot.vocabulary import END, Vocabulary
from unseen.qbot.words import Word, join_words, split_words
from unseen.qbot.worth import facts_by_token, worth_by_fact
from unseen.scene.facts import Moment, Scene
from unseen.scene.wording import seen_sentence

NOTHING_KNOWN = "Nothing is known about what happened."
NOBODY = "The resident said that nobody was there."
# A retelling that the model finds this unlikely is probably garbled.
_LEAST_LOG_PROBABILITY = -1.2


class Describer:
    def __init__(
        self, read: Callable[[list[int]], Decoding], vocabulary: Vocabulary, listener: Listener
    ) -> None:
        self._read, self._vocabulary = read, vocabulary
        self._listener, self._lexicon = listener, listener.lexicon

    def describe(
        self, scene: Scene | None, turns: Sequence[Turn], correction: str | None = None
    ) -> Description:
        heard = [self._listener.hear(turn) for turn in turns]
        standing = self._overruled(scene, heard) if scene else None
        told = tuple(
            turn.answer
            for turn, h in zip(turns, heard, strict=True)
            if turn.answer and (h.statement or h.reading.unreadable or h.reading.nobody)
        )
        if correction is None:
            text, sentences = self._compose(standing, turns, heard)
        else:
            text, sentences = correction, [split_words(correction)]
        seen = seen_sentence(scene) if scene else None
        graph = self._relations([split_words(seen)] if seen else [], "seen")
        graph += self._relations(sentences, "told")
        review: Literal["corrected"] | None = None if correction is None else "corrected"
        return Description(text, seen, told, graph, scene, review)

    def _compose(
        self, scene: Scene | None, turns: Sequence[Turn], heard: Sequence[Heard]
    ) -> tuple[str, list[Sequence[Word]]]:
        """The text, and the words of it that come from answers."""
        statements = self._listener.statements(turns)
        quoted = [turn for turn, h in zip(turns, heard, strict=True) if h.reading.unreadable]
        task = choose_task(statements, self._lexicon)
        if task == RETELL:
            quoted += [s.turn for s in statements if must_quote(s, self._lexicon)]
            statements = [s for s in statements if s.turn not in quoted]
        waiting = pack(task, statements, scene, self._vocabulary)
        written: list[tuple[Turn, str]] = []
        sentences: list[Sequence[Word]] = []
        while waiting:
            passage = waiting.pop(0)
            if words := self._write(passage):
                written.append((passage.statements[0].turn, join_words(w.typed for w in words)))
                sentences.append(
                    words[len(passage.seen_words()) if passage.task == RETELL else 0 :]
                )
            elif passage.statements[1:]:
                first, *others = passage.statements
                waiting[:0] = [
                    replace(passage, statements=(first,)),
                    Passage(passage.task, tuple(others)),
                ]
            else:
                quoted.append(passage.statements[0].turn)
        parts = []
        if not written and any(h.reading.nobody for h in heard):
            parts.append(NOBODY)
        elif not written and scene:
            parts.append(seen_sentence(scene))
        # In the order of the answers, as a later one may refer to a quoted one.
        for turn in dict.fromkeys(turns):
            parts += [text for opening, text in written if opening == turn]
            parts += [quote(turn)] if turn in quoted else []
        return " ".join(parts) or NOTHING_KNOWN, sentences

    def _write(self, passage: Passage) -> tuple[Word, ...] | None:
        if not fits(passage, self._vocabulary):
            return None
        prompt = passage.prompt()
        decoding = self._read([*self._vocabulary.encode(prompt), END])
        grounding: Grounding
        if passage.task == RETELL:
            grounding = Retelling(passage, self._lexicon)
        else:
            facts = facts_by_token(prompt, self._vocabulary, self._lexicon)
            grounding = Summary(passage, self._lexicon, worth_by_fact(facts, decoding.worth))
        sentence = search(decoding, grounding, self._vocabulary)
        if sentence is None:
            return None
        doubt = sentence.log_probability < _LEAST_LOG_PROBABILITY
        return None if doubt and passage.task == RETELL else sentence.words

    def _overruled(self, scene: Scene, heard: Sequence[Heard]) -> Scene:
        """The scene without what an answer denied."""
        if any(h.reading.nobody for h in heard):
            return replace(scene, start=Moment(), end=Moment())
        denied = {self._lexicon.lemma(text) for h in heard for text in h.denied}
        if scene.room and self._lexicon.lemma(scene.room.split()[0]) in denied:
            scene = replace(scene, room=None)
        shown = content(split_words(seen_sentence(scene, with_room=False)))
        if scene.last_seen.people and not denied.isdisjoint(map(self._lexicon.lemma, shown)):
            present = Moment(scene.last_seen.people)
            scene = Scene(present, present, scene.room)
        return scene

    def _relations(
        self, sentences: Iterable[Sequence[Word]], source: Literal["seen", "told"]
    ) -> tuple[Relation, ...]:
        return tuple(
            Relation(_phrase(a.who), a.verb, _phrase(a.object), _phrase(a.place), source)
            for words in sentences
            for a in parse(words, self._lexicon)
        )


def _phrase(words: Sequence[Word]) -> str | None:
    typed = (
        word.text if word.text in ("in", "someone", "nobody") else word.typed for word in words
    )
    return " ".join(typed).replace(" 's", "'s") or None
