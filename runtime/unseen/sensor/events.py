"""From pictures and loud sounds to events. A state machine: time comes with its input.

Motion is gathered into short bursts, and one picture of each is segmented. A burst that proves
to be someone's opens an event, or keeps it open. Motion that never turns out to be a person
is ignored after a while.
"""

import math
from dataclasses import dataclass

import numpy as np

from unseen.config.cameras import Camera
from unseen.scene.label_map import LabelMap
from unseen.sensor.motion import Motion, MotionDetector
from unseen.sensor.picture import Picture
from unseen.sensor.views import Look, MotionBurst, PersonView, View

# Seconds that a burst lasts outside an event, by the misses in a row before it. A miss is a
# burst that was not a person.
_BURSTS = (0.7, 1.0, 1.0, 2.0, 2.0, 4.0)
_EARLY_BURST, _LATER_BURST = 1.0, 2.0  # seconds, in an event: while someone comes in, and after
_COMING_IN = 4.0  # seconds from an event's start in which a better first picture may be taken
_MISSES_FORGOTTEN = 10.0  # seconds after the last miss at which the count starts again
_MISSES_ALLOWED = 2  # in a row; after more, motion in a new place starts to be ignored
_RECENT_LOOK = 2 * _LATER_BURST  # seconds for which a segmented picture can serve as "before"
_LAST_LOOK_AHEAD = 1.0  # seconds before an event ends at which its last picture is segmented


@dataclass(frozen=True)
class Event:
    """A finished stretch of activity, with its first and last map. Times are monotonic seconds."""

    started: float
    ended: float
    cause: str
    start: LabelMap
    end: LabelMap
    someone_before: bool | None
    someone_after: bool | None


@dataclass(frozen=True)
class Trigger:
    """A report from another system, such as Frigate, that activity has started or stopped."""

    at: float
    active: bool


class _OpenEvent:
    def __init__(self, cause: str, before: View, started: float) -> None:
        self.cause, self.before = cause, before
        # Frigate speaks up only once someone is in view, so what came before is unknown.
        self.someone_before = None if cause == "frigate" else before.someone
        self.started = self.last_active = started
        self.trail = np.zeros_like(before.people)
        self.first: PersonView | None = None
        self.last: PersonView | None = None
        self.after: View | None = None

    def extend(self, burst: MotionBurst) -> None:
        self.last_active = max(self.last_active, burst.last)
        for view in (burst.best,) if self.first else (burst.earlier, burst.best):
            if person := PersonView.of(view, burst.moved):
                if self._is_better_first(person):
                    self.first = person
                if self.last is None or person.cut_off <= self.last.cut_off:
                    self.last = person

    def _is_better_first(self, person: PersonView) -> bool:
        if self.first is None:
            return True
        if person.view.picture.at - self.started > _COMING_IN:
            return False
        postures = self.first.view.moment.posture, person.view.moment.posture
        # Head and shoulders that come in at the bottom look like someone on the floor.
        if postures == ("low", "upright") and self.someone_before is False:
            return True
        return person.cut_off < self.first.cut_off and postures != ("upright", "low")

    def close(self, after: View, ended: float) -> Event:
        start = self.first.view if self.first else self.before
        has_left = self.last is not None and not after.bodies_at(self.trail).any()
        end = self.last.view if self.last and has_left else after
        return Event(
            self.started, ended, self.cause, start.map, end.map, self.someone_before, after.someone
        )


class EventFinder:
    """Decides when one camera's events start and end, and which pictures to segment."""

    def __init__(self, camera: Camera, look: Look) -> None:
        self._camera, self._look = camera, look
        self._detector = MotionDetector(camera.sensitivity)
        self._latest: View | None = None
        self._looked: View | None = None
        self._burst: MotionBurst | None = None
        self._event: _OpenEvent | None = None
        self._misses, self._last_miss = 0, -math.inf
        self._is_held = False

    @property
    def is_active(self) -> bool:
        return self._event is not None

    @property
    def last_look(self) -> View | None:
        return self._looked

    @property
    def is_alert(self) -> bool:
        """Whether pictures are wanted often."""
        return self._event is not None or self._burst is not None

    @property
    def due(self) -> float:
        """When `wait` next has something to do."""
        return min(self._burst_end(), self._last_look(), self._event_end())

    def see(self, picture: Picture) -> list[Event]:
        ended = self.wait(picture.at)
        view = View(picture, self._look)
        if motion := self._detector.compare(picture):
            self._gather(view, motion)
        self._latest = view
        return ended

    def hear(self, now: float) -> list[Event]:
        """A loud sound."""
        ended = self.wait(now)
        if self._event:
            self._event.last_active, self._event.after = now, None
        elif self._latest:
            before = self._burst.earlier if self._burst else self._latest
            self._event = _OpenEvent("sound", before, now)
        return ended

    def obey(self, trigger: Trigger) -> list[Event]:
        ended = self.wait(trigger.at)
        self._is_held = trigger.active
        if not trigger.active:
            return ended + self.finish(trigger.at)
        if self._event is None and self._latest:
            self._event, self._looked = (
                _OpenEvent("frigate", self._latest, trigger.at),
                self._latest,
            )
        return ended

    def wait(self, now: float) -> list[Event]:
        ended = []
        while (due := self.due) <= now:
            if self._burst:
                self._judge(self._burst)
            elif self._event and due < self._event_end():
                self._event.after = self._latest
                _ = self._latest and self._latest.people  # segment now, not at the event's end
            else:
                ended += self.finish(due)
        return ended

    def finish(self, now: float) -> list[Event]:
        """Ends what is under way."""
        if self._burst:
            self._judge(self._burst)
        event, self._event = self._event, None
        if event is None or self._latest is None:
            return []
        self._looked = event.after or self._latest
        return [event.close(self._looked, now)]

    def _gather(self, view: View, motion: Motion) -> None:
        if self._camera.frigate and self._event is None:
            return  # motion then only helps to choose an event's pictures
        cells = motion.cells if self._event else motion.unusual
        if self._latest is None or np.count_nonzero(cells) < self._detector.fewest_cells:
            return
        now = view.picture.at
        if self._burst is None:
            # Reuse a recently segmented picture as "before", to save segmenting another.
            looked = self._looked
            is_recent = looked and now - looked.picture.at <= _RECENT_LOOK
            self._burst = MotionBurst(looked if looked and is_recent else self._latest, now)
            if now - self._last_miss > _MISSES_FORGOTTEN:
                self._misses = 0
        differing = self._detector.differing(view.picture.grid, self._burst.earlier.picture.grid)
        self._burst.add(view, motion, cells, differing)
        if self._event:
            self._event.after = None

    def _judge(self, burst: MotionBurst) -> None:
        self._burst, self._looked = None, burst.best
        if burst.is_someones():
            self._misses = 0
            self._event = self._event or _OpenEvent("motion", burst.earlier, burst.started)
            self._event.extend(burst)
        elif self._event is None:
            self._misses, self._last_miss = self._misses + 1, burst.last
            # Motion in a new place is not ignored at once: it may be the shadow of someone coming.
            if self._misses > _MISSES_ALLOWED or self._detector.expects(burst.moved, burst.last):
                self._detector.get_used_to(burst.strength, burst.best.people, burst.last)
        if self._event:
            self._event.trail |= burst.moved

    def _burst_end(self) -> float:
        if self._burst is None:
            return math.inf
        if self._event is None:
            return self._burst.started + _BURSTS[min(self._misses, len(_BURSTS) - 1)]
        is_early = self._burst.started - self._event.started < _COMING_IN
        return self._burst.started + (_EARLY_BURST if is_early else _LATER_BURST)

    def _last_look(self) -> float:
        if self._event is None or self._event.after or self._burst:
            return math.inf
        return self._event_end() - min(_LAST_LOOK_AHEAD, self._camera.quiet_gap / 2)

    def _event_end(self) -> float:
        if self._event is None:
            return math.inf
        quiet = math.inf if self._is_held else self._event.last_active + self._camera.quiet_gap
        return min(quiet, self._event.started + self._camera.longest_event)
