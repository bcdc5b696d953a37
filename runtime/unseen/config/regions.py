"""Privacy regions: parts of a camera's view that are never read."""

from typing import Annotated

from pydantic import AfterValidator, BeforeValidator

Corners = tuple[tuple[float, float], ...]

_HOW = (
    "write a rectangle as [left, top, right, bottom] or a polygon as [[x, y], [x, y], [x, y]], "
    "in fractions of the picture from 0 to 1"
)


def _as_corners(region: object) -> object:
    if not isinstance(region, list | tuple):
        raise ValueError(_HOW)
    if any(isinstance(part, list | tuple) for part in region):
        return region
    try:
        left, top, right, bottom = map(float, region)
    except (TypeError, ValueError):
        raise ValueError(_HOW) from None
    if left >= right or top >= bottom:
        raise ValueError(f"the rectangle is empty; {_HOW}")
    return (left, top), (right, top), (right, bottom), (left, bottom)


def _enclosing(corners: Corners) -> Corners:
    if len(corners) < 3 or not all(0 <= value <= 1 for corner in corners for value in corner):
        raise ValueError(_HOW)
    (x0, y0), *others = corners
    spans = (abs((x - x0) * (v - y0) - (u - x0) * (y - y0)) for x, y in others for u, v in others)
    if max(spans) < 1e-9:
        raise ValueError(f"the corners lie on one line; {_HOW}")
    return corners


Region = Annotated[Corners, BeforeValidator(_as_corners), AfterValidator(_enclosing)]
"""A polygon's corners as (x, y), from the top left of the upright picture."""
