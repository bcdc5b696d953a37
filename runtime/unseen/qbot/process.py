"""The Q-BOT worker: maps and history in, a question or a sentence out."""

from functools import lru_cache

import numpy as np

from unseen import wire
from unseen.abilities import abilities
from unseen.inference.bundle import Bundle
from unseen.inference.plan import Plan
from unseen.pipes import answer_requests, reporting_pipe, what_to_load
from unseen.qbot import sandbox
from unseen.qbot.bot import QBot
from unseen.qbot.dialog import Mind
from unseen.qbot.messages import Question, Style, Turn, checked_style
from unseen.scene.label_map import LabelMap
from unseen.v1 import processes_pb2 as pb


class Worker:
    def __init__(self, bundle: Bundle, plan: Plan, style: Style = "diary") -> None:
        self._style: Style = style
        self._qbot, self._labels = QBot(bundle, plan.backend()), bundle.manifest.segmenter.labels
        # The same maps come back with each question of a dialog.
        self._mind = lru_cache(64)(self._mind_of)

    def answer(self, request: pb.Request) -> pb.Reply:
        if request.probe:
            return pb.Reply(abilities=abilities())
        if request.HasField("ask"):
            ask = request.ask
            mind = self._mind(ask.seen.SerializeToString())
            question = mind.ask(wire.to_turns(ask.turns), ask.may_stop)
            return pb.Reply(question=wire.from_question(question) if question else None)
        if request.HasField("assess"):
            mind = self._mind(request.assess.seen.SerializeToString())
            return pb.Reply(concern=mind.concern(wire.to_turns(request.assess.turns)) or "")
        order = request.describe
        mind = self._mind(order.seen.SerializeToString())
        description = mind.describe(wire.to_turns(order.turns), order.correction or None)
        return pb.Reply(description=wire.from_description(description))

    def warm_up(self) -> None:
        """Run each path once while lazy imports can still open their files."""
        ids = np.zeros((8, 8), np.uint8)
        ids[:, :2] = self._labels.index("person") if "person" in self._labels else 0
        seen = wire.from_seen(*[LabelMap(ids, self._labels)] * 2)
        turns = wire.from_turns([Turn(Question("What happened?"), "I sat")])
        self.answer(pb.Request(ask=pb.Ask(turns=turns)))
        self.answer(pb.Request(describe=pb.Describe(seen=seen, turns=turns)))

    def _mind_of(self, serialised: bytes) -> Mind:
        if not serialised:
            return self._qbot.mind(None, None, self._style)
        seen = pb.Seen.FromString(serialised)
        ends = wire.to_maps(seen.maps, tuple(seen.labels)) if self._qbot.reads_maps else ()
        return self._qbot.mind_of(wire.to_scene(seen.scene), ends, self._style)


def main() -> None:
    with reporting_pipe() as pipe:
        bundle, plan, style = what_to_load(pipe)
        worker = Worker(bundle, plan, checked_style(style))
        worker.warm_up()
        isolation = sandbox.lock(sandbox.GPU_CALLS if plan.on_gpu else sandbox.ALLOWED_CALLS)
        if plan.on_gpu:
            worker.warm_up()  # whether the driver bears the lock
        pipe.send(pb.Reply(ready=pb.Ready(isolation=isolation)))
        answer_requests(pipe, worker.answer)


if __name__ == "__main__":
    main()
