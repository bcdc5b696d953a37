"""The hub's side of the Q-BOT worker."""

from collections.abc import Sequence
from dataclasses import dataclass

from unseen import wire
from unseen.hub.child import Child
from unseen.hub.launching import WORKER
from unseen.inference.bundle import Bundle
from unseen.inference.plan import Plan
from unseen.qbot.dialog import Mind
from unseen.qbot.messages import Description, Question, Turn
from unseen.v1 import processes_pb2 as pb
from unseen.v1 import scene_pb2

_LARGEST_REPLY = 1 << 20


class QBotClient(Child):
    def __init__(self, bundle: Bundle, plan: Plan | None = None) -> None:
        super().__init__("Q-BOT worker", WORKER, bundle.folder, _LARGEST_REPLY, plan)

    def mind(self, maps: scene_pb2.Maps, labels: Sequence[str]) -> Mind:
        return _RemoteEvent(self, maps, labels)


@dataclass(frozen=True)
class _RemoteEvent:
    worker: Child
    maps: scene_pb2.Maps
    labels: Sequence[str]

    def ask(self, turns: Sequence[Turn], may_stop: bool) -> Question | None:
        ask = pb.Ask(
            maps=self.maps, labels=self.labels, turns=wire.from_turns(turns), may_stop=may_stop
        )
        reply = self.worker.call(pb.Request(ask=ask))
        return wire.to_question(reply.question) if reply.HasField("question") else None

    def describe(self, turns: Sequence[Turn], correction: str | None) -> Description:
        order = pb.Describe(
            maps=self.maps, labels=self.labels, turns=wire.from_turns(turns), correction=correction
        )
        return wire.to_description(self.worker.call(pb.Request(describe=order)).description)
