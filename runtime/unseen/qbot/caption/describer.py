"""From a scene and a dialog to a summary."""

from collections.abc import Callable, Container, Sequence

from unseen.dialog.messages import Turn
from unseen.qbot.caption.evidence import Listener, content
from unseen.qbot.caption.importance import facts_by_token, importance_by_fact
from unseen.qbot.caption.passages import Passage, fits, pack
from unseen.qbot.caption.search import Decoding, search
from unseen.qbot.caption.summary import Summary
from unseen.qbot.caption.vocabulary import END, Vocabulary
from unseen.qbot.words import join_words, split_words
from unseen.scene.facts import Scene
from unseen.scene.wording import seen_sentence


class Describer:
    """Runs the caption model over what the answers assert, one passage at a time."""

    def __init__(
        self, read: Callable[[list[int]], Decoding], vocabulary: Vocabulary, listener: Listener
    ) -> None:
        self._read, self._vocabulary = read, vocabulary
        self._listener, self._lexicon = listener, listener.lexicon

    def summarise(self, scene: Scene | None, turns: Sequence[Turn], unsure: Container[str]) -> str:
        """Empty if the answers assert nothing that it can write. `unsure` verbs are not used."""
        scene = scene if scene and not self._is_denied(scene, turns) else None
        passages = pack(self._listener.statements(turns), scene, self._vocabulary)
        return " ".join(filter(None, (self._write(passage, unsure) for passage in passages)))

    def _write(self, passage: Passage, unsure: Container[str]) -> str:
        if not fits(passage, self._vocabulary):
            return ""
        prompt = passage.prompt()
        decoding = self._read([*self._vocabulary.encode(prompt), END])
        facts = facts_by_token(prompt, self._vocabulary, self._lexicon)
        summary = Summary(
            passage, self._lexicon, importance_by_fact(facts, decoding.importance), unsure
        )
        return join_words(word.typed for word in search(decoding, summary, self._vocabulary))

    def _is_denied(self, scene: Scene, turns: Sequence[Turn]) -> bool:
        denied = {
            self._lexicon.lemma(t) for turn in turns for t in self._listener.hear(turn).denied
        }
        shown = content(split_words(seen_sentence(scene)))
        return not denied.isdisjoint(map(self._lexicon.lemma, shown))
