"""`unseen answer --auto`: a trained A-BOT in the resident's place."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path

import torch

from unseen.cli.resident import say
from unseen.dialog.messages import Turn, checked_text
from unseen.errors import UnseenError
from unseen.ipc import wire
from unseen.qbot.paper.networks import rounds_of
from unseen.qbot.paper.words import DESCRIPTION_WORDS, QUESTION_WORDS
from unseen.v1.home_pb2 import Event
from unseen_training.paper.agents import Agents, load_agents
from unseen_training.paper.auto_microphone import recording
from unseen_training.paper.candidates import ANSWERS
from unseen_training.paper.cases import Witnessed, kinds_of
from unseen_training.paper.config import PaperConfig
from unseen_training.paper.deploying import training_pool
from unseen_training.paper.features.extractor import Extractor
from unseen_training.paper.features.store import Features
from unseen_training.paper.history import HistoryReader
from unseen_training.paper.play import rounds_in, voice


class Resident:
    @torch.no_grad()
    def __init__(self, agents: Agents, description: str, data: Path | None) -> None:
        self._agents, self._caption = agents, agents.words.encode(description, DESCRIPTION_WORDS)
        pool = training_pool(agents, data)
        self._voice = voice(agents, ANSWERS, pool, agents.config.clusters)
        self._typed = pool.texts[ANSWERS]

    @torch.no_grad()
    def answer(self, features: Features, turns: Sequence[Turn], question: str) -> str:
        agents, a_bot = self._agents, self._agents.a_bot
        rounds = rounds_of(agents.words, turns)
        thought = a_bot(
            a_bot.recall(Witnessed.of([self._caption], [features], agents.device)),
            HistoryReader(agents.history_encoder)([rounds]),
            rounds_in([rounds], agents.device),
            a_bot.question_encoder([agents.words.encode(question, QUESTION_WORDS)]).sentences[None],
        )
        (said,) = self._voice(thought.take(), [[answer for _, answer in rounds]], None)
        return self._typed.get(said) or agents.words.decode(said)


@contextmanager
def playing(
    run: Path, clip: Path | None, microphone: bool, description: str, data: Path | None
) -> Iterator[Callable[[Event], str]]:
    """What answers each event's open question."""
    description = checked_text(description, "the description")
    if clip and microphone:
        raise UnseenError("give --clip or --microphone, not both")
    if clip:
        clip.stat()
    agents = load_agents(run)
    _check_needs(run, agents.config, bool(clip), microphone)
    resident, extractor = Resident(agents, description, data), Extractor(agents.sources)
    for note in _notes(agents.config, bool(clip), microphone, bool(description)):
        say(f"This A-BOT was trained {note}.")
    kinds = [kind for kind in kinds_of(agents.config) if kind in ("frames", "sound")]
    extractor.load(kinds)

    def answer(event: Event, features: Features) -> str:
        return resident.answer(features, wire.to_turns(event.turns), event.question.text)

    if not (microphone and agents.config.sound):
        seen = extractor.clip(clip, kinds) if clip else Features()
        yield lambda event: answer(event, seen)
        return
    with recording() as between:

        @lru_cache(16)
        def heard(start_ms: int, end_ms: int) -> Features:
            if not len(samples := between(start_ms / 1000, end_ms / 1000)):
                say("The microphone has nothing of this event, so A-BOT takes it as silent.")
            return Features(sound=extractor.sound(samples))

        yield lambda e: answer(e, heard(e.started.ToMilliseconds(), e.ended.ToMilliseconds()))


def _check_needs(run: Path, config: PaperConfig, clip: bool, microphone: bool) -> None:
    if not config.cooperative:
        raise UnseenError(
            f"{run} has `setting: {config.setting}`, so no A-BOT that answers; "
            "use a generative or discriminative run"
        )
    if config.frames and not clip:
        raise UnseenError(f"the A-BOT of {run} was trained on frames; give --clip")
    if config.sound and not (clip or microphone):
        raise UnseenError(f"the A-BOT of {run} was trained on sound; give --clip or --microphone")


def _notes(config: PaperConfig, clip: bool, microphone: bool, described: bool) -> Iterator[str]:
    has_senses = config.frames or config.sound
    if clip and not has_senses:
        yield "without frames or sound, so it ignores the clip"
    elif clip and not (config.frames and config.sound):
        yield f"without {'sound' if config.frames else 'frames'}, so it ignores that of the clip"
    if microphone and not config.sound:
        yield "without sound, so the microphone stays closed"
    if described and not config.caption:
        yield "without descriptions, so it ignores this one"
    if config.caption and not described:
        result = "may answer worse" if has_senses else "can only guess"
        yield f"with descriptions, and {result} with no --description"
