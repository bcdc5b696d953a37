"""The Q-BOT worker as the hub's dialogs use it: one job at a time, across restarts."""

import asyncio
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

from unseen.errors import UnseenError
from unseen.hub.child import ChildDied
from unseen.hub.qbot_client import QBotClient
from unseen.hub.supervision import Supervisor, in_time
from unseen.refusal import Refusal

Result = TypeVar("Result")
Job = tuple[Callable[[QBotClient], Any], "asyncio.Future[Any]"]

_LONGEST_JOB = 120  # seconds
_LONGEST_QUEUE = 1000


class WorkerFailed(Refusal):
    """It had the job, and died or refused it. The job may be the cause."""

    def __init__(self) -> None:
        super().__init__("unavailable", "Q-BOT failed and is restarting; try again in a moment")


class Worker:
    def __init__(self, supervisor: Supervisor[QBotClient]) -> None:
        self._supervisor = supervisor
        self._jobs: asyncio.Queue[Job | None] = asyncio.Queue()

    async def run(self, job: Callable[[QBotClient], Result]) -> Result:
        if self._supervisor.problem or self._jobs.qsize() > _LONGEST_QUEUE:
            raise _not_ready()
        result: asyncio.Future[Result] = asyncio.get_running_loop().create_future()
        self._jobs.put_nowait((job, result))
        return await result

    async def keep(self) -> None:
        await self._supervisor.keep(self._use)

    def check(self) -> None:
        """Notice a death now rather than at the next job."""
        if not self._supervisor.problem and self._supervisor.child.has_stopped():
            self._jobs.put_nowait(None)

    async def _use(self, client: QBotClient) -> None:
        try:
            while True:
                job = await self._jobs.get()
                if client.has_stopped():
                    self._jobs.put_nowait(job)
                    raise client.death()
                if job:
                    await _carry_out(client, *job)
        finally:
            while not self._jobs.empty():
                if (job := self._jobs.get_nowait()) and not job[1].done():
                    job[1].set_exception(_not_ready())


async def _carry_out(
    client: QBotClient, job: Callable[[QBotClient], Result], result: "asyncio.Future[Result]"
) -> None:
    try:
        value = await in_time(client, _LONGEST_JOB, partial(job, client))
    except (ChildDied, UnseenError):
        if not result.done():
            result.set_exception(WorkerFailed())
        raise
    if not result.done():
        result.set_result(value)


def _not_ready() -> Refusal:
    return Refusal("unavailable", "Q-BOT is restarting or busy; try again in a moment")
