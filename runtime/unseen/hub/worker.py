"""The Q-BOT worker as the hub's dialogs use it: one job at a time, across restarts."""

import asyncio
from collections.abc import Callable
from functools import partial
from typing import TypeVar

from unseen.errors import UnseenError
from unseen.hub.launching import ChildDied
from unseen.hub.qbot_client import QBotClient
from unseen.hub.supervision import Supervisor, in_time
from unseen.refusal import Refusal

Result = TypeVar("Result")

_LONGEST_JOB = 120  # seconds
_LONGEST_QUEUE = 1000


class WorkerFailed(Refusal):
    """It had the job, and died or refused it. The job may be the cause."""

    def __init__(self) -> None:
        super().__init__("unavailable", "Q-BOT failed and is restarting; try again in a moment")


class Worker:
    def __init__(self, supervisor: Supervisor[QBotClient]) -> None:
        self._supervisor = supervisor
        self._turn, self._jobs = asyncio.Lock(), 0
        self._failures: asyncio.Queue[Exception] = asyncio.Queue()

    async def run(self, job: Callable[[QBotClient], Result]) -> Result:
        if self._jobs > _LONGEST_QUEUE:
            raise _not_ready()
        self.check()
        self._jobs += 1
        try:
            async with self._turn:
                return await self._carry_out(job)
        finally:
            self._jobs -= 1

    async def keep(self) -> None:
        await self._supervisor.keep(self._until_it_fails)

    def check(self) -> None:
        """Notice a death between jobs, so that no job is blamed for it."""
        client = self._supervisor.child
        if self._is_up() and not self._jobs and client.has_stopped():
            self._failures.put_nowait(client.death())

    def _is_up(self) -> bool:
        return not self._supervisor.problem and self._failures.empty()

    async def _until_it_fails(self, _: QBotClient) -> None:
        raise await self._failures.get()

    async def _carry_out(self, job: Callable[[QBotClient], Result]) -> Result:
        if not self._is_up():
            raise _not_ready()
        client = self._supervisor.child
        try:
            return await in_time(client, _LONGEST_JOB, partial(job, client))
        except (ChildDied, UnseenError) as error:
            self._failures.put_nowait(error)
            raise WorkerFailed() from None
        except asyncio.CancelledError:  # its reply must not go to the next job
            self._failures.put_nowait(ChildDied(f"a job of the {client.name} was broken off"))
            raise


def _not_ready() -> Refusal:
    return Refusal("unavailable", "Q-BOT is restarting or busy; try again in a moment")
