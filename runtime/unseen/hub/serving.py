"""`serve`: put the hub together, keep it running, and take it apart."""

import asyncio
import signal
from collections.abc import Awaitable, Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack, closing
from functools import partial
from importlib.metadata import version

from unseen.config.reading import ConfigFile
from unseen.errors import UnseenError, one_line
from unseen.hub.cameras import Cameras
from unseen.hub.children.qbot import QBotProcess
from unseen.hub.children.qbot_supervisor import QBotSupervisor
from unseen.hub.children.sensor import SensorProcess
from unseen.hub.children.supervisor import Supervisor
from unseen.hub.clock import Clock, system_clock
from unseen.hub.dialogs import Dialogs
from unseen.hub.intake import Intake
from unseen.hub.integration import HomeAccess, Integration
from unseen.hub.problem import Problem
from unseen.hub.service import Home
from unseen.hub.store.database import Database
from unseen.hub.store.diary import Diary
from unseen.hub.store.erasing import apply_retention, wipe
from unseen.hub.store.feed import Feed
from unseen.hub.store.lock import alone_in
from unseen.inference.bundle import Bundle
from unseen.inference.model_process import ModelProcess
from unseen.inference.plan import Plan
from unseen.v1 import home_pb2 as api

_TICK_SECONDS, _HOUSEKEEPING_SECONDS = 0.5, 60
_THREADS = 8

Integrations = Callable[[HomeAccess], Iterable[Integration]]


class Hub:
    """All the parts of a running home."""

    def __init__(self, file: ConfigFile, plan: Plan, clock: Clock, stack: AsyncExitStack) -> None:
        self._file, self._stack, self.config = file, stack, file.config
        self.plan, self._clock = plan, clock
        settings, bundle = file.sensor_settings(), Bundle(self.config.bundle)
        self.database = stack.enter_context(closing(Database(self.config.data_dir)))
        stack.enter_context(alone_in(self.config.data_dir))
        # On the way out: close the children, wait for the threads, then close the database.
        stack.push_async_callback(asyncio.get_running_loop().shutdown_default_executor)
        self.feed, diary = Feed(self.database), Diary(self.database)
        changed = self.feed.changed
        self._qbot = QBotSupervisor(
            partial(QBotProcess, bundle, style=self.config.asking.style), plan, changed
        )
        stack.callback(lambda: self._qbot.child.close())
        self._sensor = Supervisor(partial(SensorProcess, bundle), plan, changed)
        stack.callback(lambda: self._sensor.child.close())
        self._dialogs = Dialogs(diary, self._qbot.step, self.config.asking, clock, changed)
        stack.callback(self._dialogs.close)
        labels = bundle.manifest.segmenter.labels
        self._intake = Intake(self.config, labels, diary, self._dialogs, changed)
        self._cameras = Cameras(
            self._sensor, settings, self.database, clock, self._intake.take, changed
        )
        self._home = Home(
            self.database, self._dialogs, self._cameras, self.feed, self.status, self.config, clock
        )
        self._core = self._sensor, self._qbot, self._intake
        self._version, self._isolation = version("unseen"), ""
        self._upkeep = Problem(changed, "Upkeep works again.")
        self._integrations: list[Integration] = []
        self._seen_version = None

    def status(self) -> api.HomeStatus:
        problems = [part.problem for part in self._core] + [
            one.problem for one in self._integrations
        ]
        return api.HomeStatus(
            cameras=self._cameras.states.values(),
            problems=filter(None, [*problems, self._upkeep.text]),
            version=self._version,
            isolation=self._isolation,
            backends=[_backend_of(part.child) for part in (self._sensor, self._qbot)],
        )

    async def run(
        self, integrations: Integrations, started: Callable[["Hub"], Awaitable[None]]
    ) -> None:
        """Until it is cancelled, or a part of it fails."""
        from unseen.hub.api.listeners import (
            Listeners,  # slow to import, so the children start first
        )

        self._listeners = Listeners(self._file, self._home, self.database, self._clock)
        parts = self._home, self.database, self.feed, self._cameras
        access = HomeAccess(self._file, self._clock, self.status, self._listeners.page_link, *parts)
        self._integrations = [self._stack.enter_context(closing(i)) for i in integrations(access)]
        await self._qbot.loaded()
        await self._sensor.loaded()
        self._isolation = self._qbot.child.ready.isolation
        jobs = [
            self._qbot.keep(self._qbot.until_it_fails),
            self._cameras.keep(),
            self._intake.keep(),
            *(integration.keep() for integration in self._integrations),
            _every(_TICK_SECONDS, self._tick),
            _every(_TICK_SECONDS, self._dialogs.catch_up),
            _every(_HOUSEKEEPING_SECONDS, self._keep_house),
        ]
        tasks = [asyncio.create_task(job) for job in jobs]
        self._stack.push_async_callback(_cancel, tasks)
        self._stack.push_async_callback(self._intake.drain)
        await self._listeners.start()
        self._stack.push_async_callback(self._listeners.stop)
        self._stack.callback(self.feed.close)
        tasks.append(asyncio.create_task(started(self)))  # type: ignore[arg-type]
        done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_EXCEPTION)
        for task in done:
            task.result()

    async def _tick(self) -> None:
        self._qbot.check()
        await self._listeners.set_healthy(not any(part.problem for part in self._core))
        # `forget` and `phones --revoke` write from another process.
        if (now := self.database.value("PRAGMA data_version")) != self._seen_version:
            self._seen_version = now
            self.feed.changed()

    async def _keep_house(self) -> None:
        retention, problems = self.config.retention, []
        for chore in (
            lambda: asyncio.to_thread(apply_retention, self.database, retention, self._clock()),
            lambda: asyncio.to_thread(wipe, self.database),
            self._listeners.renew_certificate,
        ):
            try:
                await chore()
            except (UnseenError, OSError) as error:
                problems.append(f"Upkeep failed: {one_line(error)}.")
        self._upkeep.report(" ".join(problems))


async def serve(
    file: ConfigFile,
    plan: Plan,
    integrations: Integrations,
    started: Callable[[Hub], Awaitable[None]],
    clock: Clock = system_clock,
) -> None:
    """Until SIGTERM, SIGHUP or Ctrl-C. `started` runs beside the hub once it listens."""
    loop, stop = asyncio.get_running_loop(), asyncio.Event()
    loop.set_default_executor(ThreadPoolExecutor(_THREADS))
    for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
        if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:  # as under nohup
            loop.add_signal_handler(number, stop.set)
    async with AsyncExitStack() as stack:
        running = asyncio.create_task(Hub(file, plan, clock, stack).run(integrations, started))
        running.add_done_callback(lambda _: stop.set())
        await stop.wait()
        await _cancel([running])
        if not running.cancelled():
            running.result()


def _backend_of(child: ModelProcess) -> str:
    return f"{child.name}: {child.plan}. {child.plan.reason or ''}".strip()


async def _every(seconds: float, work: Callable[[], Awaitable[None]]) -> None:
    while True:
        await work()
        await asyncio.sleep(seconds)


async def _cancel(tasks: list["asyncio.Task[None]"]) -> None:
    # Repeat until all have ended: before Python 3.12, `wait_for` can swallow a cancellation.
    while waiting := [task for task in tasks if task.cancel()]:
        await asyncio.wait(waiting, timeout=0.1)
