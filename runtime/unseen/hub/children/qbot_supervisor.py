"""The Q-BOT worker as the hub's dialogs use it: one step at a time, across restarts."""

import asyncio
from collections.abc import Callable
from functools import partial

from unseen.errors import ChildDied, Refusal, UnseenError
from unseen.hub.children.qbot import QBotProcess
from unseen.hub.children.supervisor import Supervisor, in_time
from unseen.inference.plan import Plan
from unseen.v1 import processes_pb2 as pb

_LONGEST_STEP = 120  # seconds, after which the worker counts as dead
_LONGEST_QUEUE = 1000  # waiting steps, beyond which more are refused


class WorkerFailed(Refusal):
    """The worker died during a step or refused it, so the step itself may be the cause."""

    def __init__(self) -> None:
        super().__init__("unavailable", "Q-BOT failed and is restarting; try again in a moment")


class QBotSupervisor(Supervisor[QBotProcess]):
    """Queues the dialogs' steps for the worker, and restarts it when one fails."""

    def __init__(
        self, start: Callable[[Plan], QBotProcess], plan: Plan, changed: Callable[[], None]
    ) -> None:
        super().__init__(start, plan, changed)
        self._turn, self._waiting = asyncio.Lock(), 0
        self._failures: asyncio.Queue[Exception] = asyncio.Queue()

    async def step(self, step: pb.Step) -> pb.Outcome:
        if self._waiting > _LONGEST_QUEUE:
            raise _not_ready()
        self.check()
        self._waiting += 1
        try:
            async with self._turn:
                return await self._take(step)
        finally:
            self._waiting -= 1

    def check(self) -> None:
        """Notice a death between steps, so that no step is blamed for it."""
        if self._is_up() and not self._waiting and self.child.has_stopped():
            self._failures.put_nowait(self.child.death())

    async def until_it_fails(self, _: QBotProcess) -> None:
        """For `keep`."""
        raise await self._failures.get()

    def _is_up(self) -> bool:
        return not self.problem and self._failures.empty()

    async def _take(self, step: pb.Step) -> pb.Outcome:
        if not self._is_up():
            raise _not_ready()
        try:
            return await in_time(self.child, _LONGEST_STEP, partial(self.child.step, step))
        except (ChildDied, UnseenError) as error:
            self._failures.put_nowait(error)
            raise WorkerFailed() from None
        except asyncio.CancelledError:  # its reply must not go to the next step
            self._failures.put_nowait(ChildDied(f"a job of the {self.child.name} was broken off"))
            raise


def _not_ready() -> Refusal:
    return Refusal("unavailable", "Q-BOT is restarting or busy; try again in a moment")
