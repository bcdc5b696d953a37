"""The hub's chores, and what they find wrong with the clock, the disk and the diary."""

import asyncio
from collections.abc import Awaitable, Callable

from unseen.config.schema import Retention
from unseen.errors import Refusal, UnseenError, one_line
from unseen.hub.problem import Problem
from unseen.hub.store import data_folder
from unseen.hub.store.database import Database
from unseen.hub.store.erasing import wipe
from unseen.hub.store.retention import retain_or_warn
from unseen.hub.store.rows import damage_report
from unseen.hub.timekeeper import Timekeeper


class Upkeep:
    """`look` is quick, and `keep_house` may be slow."""

    def __init__(
        self,
        database: Database,
        time: Timekeeper,
        retention: Retention,
        changed: Callable[[], None],
    ) -> None:
        self._database, self._time, self._retention = database, time, retention
        self._changed, self._seen_version, self._kept_at = changed, None, time.uptime()
        self.diary = Problem(changed, "The diary can be used again.")
        self._clock = Problem(changed, "The clock is believed again.")
        self._damage = Problem(changed, "The damaged events have been removed.")
        self._removal = Problem(changed, "Retention holds nothing back.")
        self._chores = Problem(changed, "Upkeep works again.")

    @property
    def problems(self) -> list[str]:
        parts = self.diary, self._clock, self._damage, self._removal, self._chores
        return [part.text for part in parts]

    def look(self) -> None:
        database = self._database
        self._clock.report(self._time.reading().complaint)
        try:
            # `forget` and `phones --revoke` write from another process.
            if (now := database.value("PRAGMA data_version")) != self._seen_version:
                self._seen_version = now
                self._changed()
            self._damage.report(damage_report(database))
            fault = database.write_fault
            if data_folder.is_full(database.path.parent):
                fault = "the disk is full; free some space, or erase events with `unseen forget`"
        except (Refusal, OSError) as error:
            fault = one_line(error)
            database.flush_log()  # so that a diary that has been moved lacks nothing
        self.diary.report(fault and f"Nothing can be written down, because {fault}.")

    async def try_writing(self) -> None:
        """Or a disk that has been mended would be reported until the next event."""
        if self._database.write_fault:
            await asyncio.to_thread(self._time.save)

    async def keep_house(self, renew_certificate: Callable[[], Awaitable[None]]) -> None:
        problems = []
        for chore in (
            self._apply_retention,
            lambda: asyncio.to_thread(wipe, self._database),
            lambda: asyncio.to_thread(data_folder.hold_reserve, self._database.path.parent),
            renew_certificate,
        ):
            try:
                self._database.check_in_place()  # or a folder that was moved would be made again
                await chore()
            except (UnseenError, OSError) as error:
                problems.append(f"Upkeep failed: {one_line(error)}.")
        self._chores.report(" ".join(dict.fromkeys(problems)))

    async def _apply_retention(self) -> None:
        time, reading = self._time, self._time.reading()
        now, has_leapt = None if reading.doubt else reading.now, time.has_leapt
        elapsed, self._kept_at = time.uptime() - self._kept_at, time.uptime()
        arguments = self._database, self._retention, now, has_leapt, elapsed
        self._removal.report(await asyncio.to_thread(retain_or_warn, *arguments))
        if has_leapt and now:
            time.forget_leap()
