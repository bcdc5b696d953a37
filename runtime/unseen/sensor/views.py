"""Who is in a picture, and whether a burst of motion was theirs."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from unseen.scene.facts import Moment
from unseen.scene.label_map import LabelMap
from unseen.scene.reading import read_moment
from unseen.sensor.covering import is_blank, unreadable
from unseen.sensor.motion import Motion
from unseen.sensor.picture import GRID_HEIGHT, GRID_WIDTH, Mask, Picture, grown
from unseen.sensor.resize import resize_ids

Look = Callable[[Picture], LabelMap]

_EDGE = ~np.pad(np.ones((GRID_HEIGHT - 2, GRID_WIDTH - 2), bool), 1)
# A body is not cut off with up to this many cells on the picture's edge, times the square root of
# its area. So head and feet may touch the edge.
_WELL_INSIDE = 0.65
_FILLERS = ("otherstructure", "wall")  # labels that no scene fact is drawn from
_AROUND_FROM, _AROUND_TO = 1, 4  # cells from a body between which its surroundings lie

# A person's outline has shifted between two pictures only if all of these hold.
_SHIFTED_SHARE = 0.5  # more than this share of the two outlines is in only one of them
_SHIFT_CHANGED = 0.3  # the picture changed in more than this share of that part
_MOST_LIGHT_RATIO = 2  # the surroundings got less than this many times brighter or darker

# A body has stirred in place if all of these hold in enough pictures.
_FEWEST_ON_BODY = 2  # cells inside the body moved
_BODY_OVER_AROUND = 2  # the share that moved is at least this many times that of the surroundings
_MOST_AROUND_CHANGED = 0.5  # less than this share of the surroundings changed
_FEWEST_STIRS = 2  # pictures; a lamp or a key frame changes the picture only once


@dataclass(eq=False)
class View:
    """A picture that is segmented when something is first asked about it."""

    picture: Picture
    look: Look

    @cached_property
    def map(self) -> LabelMap:
        """Unreadable cells get a filler label, as the segmenter invents things there."""
        found = self.look(self.picture)
        if not (cells := unreadable(self.picture)).any():
            return found
        covered = resize_ids(cells.astype(np.uint8), *found.ids.shape[::-1]) > 0
        filler = next((found.names.index(name) for name in _FILLERS if name in found.names), 0)
        return LabelMap.simplified(np.where(covered, np.uint8(filler), found.ids), found.names)

    @cached_property
    def moment(self) -> Moment:
        return read_moment(self.map)

    @cached_property
    def people(self) -> Mask:
        person = self.map.mask("person") & (self.moment.people > 0)
        return resize_ids(person.astype(np.uint8), GRID_WIDTH, GRID_HEIGHT) > 0

    @property
    def someone(self) -> bool | None:
        """None if the picture shows nothing at all."""
        return True if self.people.any() else None if is_blank(self.picture) else False

    def bodies_at(self, cells: Mask) -> Mask:
        parts = cv2.connectedComponents(self.people.astype(np.uint8))[1]
        return np.isin(parts, parts[self.people & cells])


@dataclass(frozen=True)
class PersonView:
    """A view that shows whoever moved."""

    view: View
    cut_off: float
    """How much of them the picture's edge hides; 0 if they are well inside."""

    @classmethod
    def of(cls, view: View, moved: Mask) -> "PersonView | None":
        body = view.bodies_at(moved)
        if not body.any():
            return None
        return cls(view, max(0, (body & _EDGE).sum() / np.sqrt(body.sum()) - _WELL_INSIDE))


class MotionBurst:
    """A short stretch of motion, and the one picture of it that is best to segment."""

    def __init__(self, earlier: View, started: float) -> None:
        self.earlier = self.best = earlier
        self.started = self.last = started
        self.strength = np.zeros((GRID_HEIGHT, GRID_WIDTH), np.float32)
        self.moved: Mask = np.zeros((GRID_HEIGHT, GRID_WIDTH), bool)
        self._steps: list[Motion] = []
        self._best_score, self._differing = -1.0, np.zeros_like(self.moved)

    def add(self, view: View, motion: Motion, counted: Mask, differing: Mask) -> None:
        """The best picture has most `counted` cells in `differing`, the change from `earlier`."""
        self.last = view.picture.at
        if not motion.is_relit:
            self._steps.append(motion)
        self.moved |= motion.cells
        np.maximum(self.strength, motion.strength, out=self.strength)
        arrived = counted & differing  # where something is now, not where it has been
        score = arrived.sum() / (1 + (arrived & _EDGE).sum())
        if score >= self._best_score:
            self.best, self._best_score, self._differing = view, score, differing

    def is_someones(self) -> bool:
        return self._someone_shifted() or self._someone_stirred()

    def _someone_shifted(self) -> bool:
        """An outline came, went or changed, and not because the segmenter wavered."""
        before, now = self.earlier.bodies_at(self.moved), self.best.bodies_at(self.moved)
        shift, around = before ^ now, _around(before | now) & ~self.best.picture.hidden
        if shift.sum() <= _SHIFTED_SHARE * (before | now).sum() or not around.any():
            return False
        # Someone who shows up only because a lamp came on has not just come in.
        light = [np.median(view.picture.grid[around]) + 1 for view in (self.earlier, self.best)]
        changed = self._differing & self.moved
        is_there = _share(changed, shift) > max(_SHIFT_CHANGED, _share(changed, around))
        return bool(is_there and max(light) < _MOST_LIGHT_RATIO * min(light))

    def _someone_stirred(self) -> bool:
        """A body moved but its surroundings did not, which rules out a curtain or a lamp."""
        body = self.best.bodies_at(self.moved)
        core, around = ~grown(~body, 1), _around(body)
        stirs = sum(
            (step.cells & core).sum() >= _FEWEST_ON_BODY
            and _share(step.cells, core) >= _BODY_OVER_AROUND * _share(step.cells, around)
            and _share(step.changed, around) < _MOST_AROUND_CHANGED
            for step in self._steps
        )
        return bool(stirs >= _FEWEST_STIRS)


def _share(cells: Mask, of: Mask) -> float:
    return float(cells[of].mean()) if of.any() else 0.0


def _around(body: Mask) -> Mask:
    return grown(body, _AROUND_TO) & ~grown(body, _AROUND_FROM)
