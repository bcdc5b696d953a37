"""The hub's one source of the time of day, and how far a reading of it can be believed."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timezone
from typing import Literal

Clock = Callable[[], float]
"""Seconds since 1970. Waits and time limits use the monotonic clock instead."""

system_clock: Clock = time.time

EARLIEST = datetime(2026, 1, 1, tzinfo=timezone.utc).timestamp()  # unseen is not older than this
# How far from the last known time a clock may be, in seconds. A device may have been switched off.
_MOST_BEHIND, _MOST_AHEAD = 86400, 90 * 86400

Doubt = Literal["", "behind", "ahead"]


@dataclass(frozen=True)
class Reading:
    """What the clock says, beside the last time that was believed, if there is one."""

    now: float
    known: float | None = None

    @property
    def doubt(self) -> Doubt:
        if self.now < EARLIEST or (self.known and self.now < self.known - _MOST_BEHIND):
            return "behind"
        return "ahead" if self.known and self.now > self.known + _MOST_AHEAD else ""

    @property
    def knows_the_hour(self) -> bool:
        """A clock that is ahead is more often right, after a long time switched off."""
        return self.doubt != "behind"

    @property
    def believed(self) -> float:
        return (self.known or EARLIEST) if self.doubt else self.now

    @property
    def complaint(self) -> str:
        """For the owner, as a cause and its fix; empty if there is no doubt."""
        now, known = (time.strftime("%Y-%m-%d", time.gmtime(t)) for t in (self.now, self.believed))
        before = f", but it was last {known}" if self.known else ""
        return {
            "": "",
            "behind": f"The device's clock is wrong: it says {now}{before}; set it, or let the "
            "device reach a time server. Events will then get their right dates.",
            "ahead": f"The device's clock may be wrong: it says {now}{before}; if so, set it. "
            "If it is right, this message goes within a week.",
        }[self.doubt]
