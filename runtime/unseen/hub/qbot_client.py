"""The hub's side of the Q-BOT worker."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import cast

from unseen import wire
from unseen.hub.child import Child
from unseen.hub.launching import WORKER
from unseen.inference.bundle import Bundle
from unseen.inference.plan import Plan
from unseen.qbot.dialog import Mind
from unseen.qbot.messages import Concern, Description, Question, Style, Turn
from unseen.v1 import processes_pb2 as pb

_LARGEST_REPLY = 1 << 20


class QBotClient(Child):
    def __init__(self, bundle: Bundle, plan: Plan | None = None, style: Style = "diary") -> None:
        super().__init__("Q-BOT worker", WORKER, bundle.folder, _LARGEST_REPLY, plan, style)

    def mind(self, seen: pb.Seen) -> Mind:
        return _RemoteEvent(self, seen)


@dataclass(frozen=True)
class _RemoteEvent:
    worker: Child
    seen: pb.Seen

    def ask(self, turns: Sequence[Turn], may_stop: bool) -> Question | None:
        ask = pb.Ask(seen=self.seen, turns=wire.from_turns(turns), may_stop=may_stop)
        reply = self.worker.call(pb.Request(ask=ask))
        return wire.to_question(reply.question) if reply.HasField("question") else None

    def concern(self, turns: Sequence[Turn]) -> Concern | None:
        request = pb.Request(assess=pb.Ask(seen=self.seen, turns=wire.from_turns(turns)))
        return cast(Concern, self.worker.call(request).concern) or None

    def describe(self, turns: Sequence[Turn], correction: str | None) -> Description:
        order = pb.Describe(seen=self.seen, turns=wire.from_turns(turns), correction=correction)
        return wire.to_description(self.worker.call(pb.Request(describe=order)).description)
