"""Keep a child process running."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from typing import Generic, TypeVar

from unseen.errors import ChildDied, UnseenError
from unseen.inference.model_process import ModelProcess
from unseen.inference.plan import Plan
from unseen.ipc.child import Child

Kind = TypeVar("Kind", bound=ModelProcess)
Result = TypeVar("Result")

_log = logging.getLogger(__name__)
_LOADING_SECONDS = 120  # for a child to load its models, before it counts as dead
_FIRST_WAIT, _LONGEST_WAIT = 0.25, 30.0  # seconds before a restart; it doubles each time
_STEADY_SECONDS = 60  # a child that lasts longer sets the wait back to the first


async def in_time(child: Child, seconds: float, work: Callable[[], Result]) -> Result:
    """A child that hangs counts as dead."""
    try:
        running = asyncio.get_running_loop().run_in_executor(None, work)
        return await asyncio.wait_for(running, seconds)
    except asyncio.TimeoutError:
        raise ChildDied(f"the {child.name} was silent for {seconds:.0f} s") from None


class Supervisor(Generic[Kind]):
    """Starts a new child whenever one dies, ever more slowly while they keep dying."""

    def __init__(
        self, start: Callable[[Plan], Kind], plan: Plan, changed: Callable[[], None]
    ) -> None:
        self._start, self._changed = start, changed
        self.child = start(plan)
        self.problem = ""
        """Why the child is not running, if it is not."""

    async def loaded(self) -> None:
        await in_time(self.child, _LOADING_SECONDS, lambda: self.child.ready)

    async def keep(self, use: Callable[[Kind], Awaitable[None]]) -> None:
        """Run `use` for ever, on a new child whenever it ends."""
        wait, began = _FIRST_WAIT, time.monotonic()
        while True:
            try:
                if self.problem:
                    self.child = self._start(self.child.plan)
                await self.loaded()
                self._report("")
                await use(self.child)
            except (ChildDied, UnseenError, OSError) as error:
                _log.error("%s; restarting the %s", error, self.child.name)
                self.child.leave_the_gpu(error)
            self.child.close()
            self._report(f"The {self.child.name} stopped, and is being restarted.")
            if time.monotonic() - began > _STEADY_SECONDS:
                wait = _FIRST_WAIT
            await asyncio.sleep(wait)
            wait, began = min(2 * wait, _LONGEST_WAIT), time.monotonic()

    def _report(self, problem: str) -> None:
        self.problem = problem
        self._changed()
