"""Read scene facts off label maps. The names cover NYUv2's label set and ADE20K's."""

import numpy as np
from numpy.typing import NDArray

from unseen.scene.facts import Moment, Posture, Scene
from unseen.scene.label_map import LabelMap
from unseen.scene.regions import find_regions, grow

Mask = NDArray[np.bool_]

_SURFACES = {
    "floor": ("floor", "floor mat", "rug"),
    "bed": ("bed",),
    "sofa": ("sofa",),
}
FURNITURE = ("bed", "sofa", "table", "desk", "chair", "counter", "sink", "refrigerator", "door")
# Only what is rarely found in another room names one, and only with this share of the map.
_ROOM_SIGNS = {
    "bathroom": (("toilet", "bathtub", "shower curtain", "shower"), 0.03),
    "bedroom": (("bed",), 0.04),
    "kitchen": (("refrigerator", "stove", "oven", "kitchen island"), 0.04),
    "living room": (("sofa",), 0.06),
}
ROOMS = tuple(_ROOM_SIGNS)

_SMALLEST_UPRIGHT, _SMALLEST_FLAT = 0.004, 0.008  # of the map
_SMALLEST_COMPANION = 0.2  # of the largest body
_SMALLEST_FURNITURE = 0.015
_TALL, _FLAT = 1.5, 0.7  # a body's spread in height over its spread in width


def read_scene(start: LabelMap, end: LabelMap) -> Scene:
    return Scene(read_moment(start, end), read_moment(end, start), _room(start, end))


def read_moment(label_map: LabelMap, other: LabelMap | None = None) -> Moment:
    """The `other` map of the same view may show what a body hides in this one."""
    bodies = _bodies(label_map.mask("person"))
    if not bodies:
        return Moment()
    if other and other.ids.shape != label_map.ids.shape:
        other = None
    postures = [_posture(body, label_map, other) for body in bodies]
    chosen = postures.index("low") if "low" in postures else 0
    body, posture = bodies[chosen], postures[chosen]
    on = _lying_on(body, label_map, other) if posture == "low" else None
    near = None if on in FURNITURE else _nearest_furniture(body, label_map)
    return Moment(len(bodies), posture, on, near)


def _bodies(person: Mask) -> list[Mask]:
    """One mask for each person, largest first. Furniture may cut a body into parts."""
    regions = find_regions(person)
    bodies: list[Mask] = []
    found = np.flatnonzero(np.bincount(regions[person]))  # `np.unique` would import `numpy.ma`
    for part in sorted((regions == r for r in found), key=lambda m: -m.sum()):
        for body in bodies:
            if _is_part_of(part, body):
                body |= part
                break
        else:
            bodies.append(part)
    largest = max((body.mean() for body in bodies), default=0)
    return [body for body in bodies if body.mean() >= _least_share(body, largest)]


def _least_share(body: Mask, largest: float) -> float:
    """Small flat scraps are far more often slippers or a fold in a rug than someone lying down."""
    alone = _SMALLEST_UPRIGHT if _slenderness(body) > 1 else _SMALLEST_FLAT
    return max(alone, _SMALLEST_COMPANION * largest)


def _is_part_of(part: Mask, body: Mask) -> bool:
    reach = max(2, round(0.5 * np.sqrt(body.sum())))
    if not (grow(part, reach) & body).any():
        return False
    columns = part.any(0)
    stacked = (columns & body.any(0)).sum() > 0.5 * columns.sum()
    return bool(stacked or part.sum() < 0.35 * body.sum() or _slenderness(body) < _FLAT)


def _slenderness(body: Mask) -> float:
    rows, columns = np.nonzero(body)
    return float((rows.std() + 0.5) / (columns.std() + 0.5))


def _posture(body: Mask, label_map: LabelMap, other: LabelMap | None) -> Posture:
    """Shape decides where it is clear; a compact body is low if the floor is all around it."""
    slenderness = _slenderness(body)
    if slenderness >= _TALL:
        return "upright"
    around = grow(body, 3) & ~body
    shares = _surface_shares((label_map, around), (other, around))
    if slenderness <= _FLAT:
        # Head and shoulders above a table are flat too, but rest on nothing one lies on.
        return "low" if sum(shares.values()) >= 0.3 else "upright"
    return "low" if shares["floor"] >= 0.5 else "upright"


def _lying_on(body: Mask, label_map: LabelMap, other: LabelMap | None) -> str | None:
    """Nothing, rather than a guess: a fall must never read as a rest on the bed."""
    # What is behind a body shows above it; what carries it shows below.
    below = grow(body, 3) & ~body & np.logical_or.accumulate(body, axis=0)
    lower_half = body & (np.indices(body.shape)[0] >= np.nonzero(body)[0].mean())
    shares = _surface_shares((label_map, below), (other, lower_half | below))
    return next(
        (name for name, share in shares.items() if share >= (0.5 if name == "floor" else 0.75)),
        None,
    )


def _surface_shares(*places: tuple[LabelMap | None, Mask]) -> dict[str, float]:
    """Pooled over both maps: beside someone lying down, the segmenter takes a rug for a bed."""
    views = [(view, where & ~view.mask("person")) for view, where in places if view]
    visible = max(1, sum(where.sum() for _, where in views))
    return {
        name: sum((view.mask(*classes) & where).sum() for view, where in views) / visible
        for name, classes in _SURFACES.items()
    }


def _nearest_furniture(body: Mask, label_map: LabelMap) -> str | None:
    rows = np.flatnonzero(body.any(1))
    around = grow(body, 4) & ~body
    contact = {}
    for name in FURNITURE:
        piece = label_map.mask(name)
        if piece.mean() < _SMALLEST_FURNITURE:
            continue
        # A piece that ends far above the feet stands behind the person, not beside them.
        gap = rows[-1] - np.flatnonzero(piece.any(1))[-1]
        if gap <= 0.25 * max(len(rows), body.any(0).sum()):
            contact[name] = _share(piece, around)
    best = max(contact, key=contact.__getitem__, default=None)
    return best if best and contact[best] >= 0.1 else None


def _room(start: LabelMap, end: LabelMap) -> str | None:
    """The one room that both maps show signs of, if there is exactly one."""
    rooms = [
        room
        for room, (signs, share) in _ROOM_SIGNS.items()
        if min(start.mask(*signs).mean(), end.mask(*signs).mean()) >= share
    ]
    return rooms[0] if len(rooms) == 1 else None


def _share(mask: Mask, of: Mask) -> float:
    return float((mask & of).sum() / max(1, of.sum()))
