"""What two label maps say about an event, as plain data."""

from dataclasses import dataclass
from typing import Literal

Posture = Literal["upright", "low"]
Change = Literal["nobody", "came", "left", "went_low", "got_up", "stayed_low", "stayed"]


@dataclass(frozen=True)
class Moment:
    """What one map shows. Of several people, it describes one who is low, or else the largest."""

    people: int = 0
    posture: Posture | None = None
    on: str | None = None
    near: str | None = None

    def place(self) -> str:
        """Such as "on the floor by the bed"; empty if the map does not show it."""
        parts = [f"on the {self.on}" if self.on else "", f"by the {self.near}" if self.near else ""]
        return " ".join(filter(None, parts))


@dataclass(frozen=True)
class Scene:
    """Who was where at an event's start and end, and in which room if that shows."""

    start: Moment
    end: Moment
    room: str | None = None
    someone_before: bool | None = None
    """A live camera also looks just before and after the event; a clip does not."""
    someone_after: bool | None = None

    @property
    def change(self) -> Change:
        if self.end.posture == "low":
            return "stayed_low" if self.start.posture == "low" else "went_low"
        if not (self.start.people or self.end.people):
            return "nobody"
        if not self.end.people or self.someone_after is False:
            return "left"
        # Someone low at the start did not walk in, though the look before may have missed them.
        if not self.start.people or (self.someone_before is False and self.start.posture != "low"):
            return "came"
        return "got_up" if self.start.posture == "low" else "stayed"

    @property
    def last_seen(self) -> Moment:
        return self.end if self.end.people else self.start
