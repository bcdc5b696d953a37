"""The hub's side of the Q-BOT worker."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import cast

from unseen.dialog.messages import Concern, Description, Question, Style, Turn
from unseen.dialog.state_machine import Interviewer
from unseen.inference.bundle import Bundle
from unseen.inference.model_process import ModelProcess
from unseen.inference.plan import Plan
from unseen.ipc import wire
from unseen.ipc.launching import WORKER
from unseen.v1 import processes_pb2 as pb

_LARGEST_REPLY = 1 << 20


class QBotProcess(ModelProcess):
    """One request for each step of a dialog."""

    def __init__(self, bundle: Bundle, plan: Plan | None = None, style: Style = "diary") -> None:
        super().__init__("Q-BOT worker", WORKER, bundle.folder, _LARGEST_REPLY, plan, style)
        self._reads_maps = bundle.reads_maps

    def step(self, step: pb.Step) -> pb.Outcome:
        request = pb.Request(step=step)
        if not self._reads_maps:
            request.step.seen.ClearField("maps")
            request.step.seen.ClearField("labels")
        return self.call(request).outcome

    def interviewer(self, seen: pb.Seen) -> Interviewer:
        """For a `Dialog` that is held in memory, as `describe` holds it."""
        return _RemoteInterviewer(self, seen)


@dataclass(frozen=True)
class _RemoteInterviewer:
    worker: QBotProcess
    seen: pb.Seen

    def ask(self, turns: Sequence[Turn], may_stop: bool) -> Question | None:
        one_more = len(turns) + 1
        outcome = self._step(turns, most=one_more, fewest=0 if may_stop else one_more)
        return wire.to_question(outcome.question) if outcome.HasField("question") else None

    def concern(self, turns: Sequence[Turn]) -> Concern | None:
        return cast(Concern, self._step(turns).concern) or None

    def describe(self, turns: Sequence[Turn], correction: str | None) -> Description:
        return wire.to_description(self._step(turns, correction=correction).description)

    def _step(
        self, turns: Sequence[Turn], most: int = 0, fewest: int = 0, correction: str | None = None
    ) -> pb.Outcome:
        step = pb.Step(seen=self.seen, turns=wire.from_turns(turns), correction=correction)
        step.max_questions, step.min_questions = most, fewest
        return self.worker.step(step)
