"""Render the synthetic sample clip: a figure walks across a bedroom and ends up on the floor.

A small ray tracer over boxes and spheres. Nothing that it draws is used in training.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise

import av
import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

from unseen.sample import SAMPLE_CLIP

Array = NDArray[np.float64]
Paint = Callable[[Array], Array]

WIDTH, HEIGHT, RATE, SECONDS = 640, 480, 10, 5
# Metres: x to the right, y up, z away from the camera.
EYE, LAMP = np.array([0.9, 1.75, -0.6]), np.array([0.3, 2.45, 1.0])
PITCH, YAW = 0.27, -0.2

SKIN, HAIR, SHIRT, JEANS = (
    (0.8, 0.56, 0.44),
    (0.16, 0.1, 0.06),
    (0.62, 0.12, 0.1),
    (0.13, 0.2, 0.36),
)


@dataclass(frozen=True)
class Solid:
    """A box between two corners, grown by `radius`; with equal corners, a sphere."""

    low: ArrayLike
    high: ArrayLike
    paint: Paint
    radius: float = 0.0


def flat(colour: ArrayLike) -> Paint:
    return lambda points: np.broadcast_to(np.asarray(colour, float), points.shape)


def planks(points: Array) -> Array:
    x, _, z = points.T
    board = np.floor(x / 0.13)
    tone = 0.85 + 0.15 * np.sin(board * 12.9 + np.floor(z + board * 0.37) * 7.1)
    tone *= 1 + 0.05 * np.sin(x * 260 + 3 * np.sin(z * 5 + board))
    return np.outer(tone * np.where(x / 0.13 - board < 0.04, 0.6, 1), (0.62, 0.42, 0.25))


def quilt(points: Array) -> Array:
    x, y, z = points.T
    folds = 0.9 + 0.1 * np.sin(9 * x + 2 * np.sin(7 * z) + 14 * y)
    checks = (np.sin(22 * x) > 0.8) | (np.sin(22 * (z + y)) > 0.8)
    return folds[:, None] * np.where(checks[:, None], (0.8, 0.84, 0.9), (0.36, 0.52, 0.68))


def pleats(points: Array) -> Array:
    return np.outer(0.8 + 0.2 * np.sin(points[:, 0] * 60), (0.72, 0.62, 0.4))


def landscape(points: Array) -> Array:
    x, y, _ = points.T
    return np.where((y < 1.68 + 0.06 * np.sin(x * 11))[:, None], (0.2, 0.45, 0.2), (0.5, 0.7, 0.9))


def room() -> list[Solid]:
    wall, white, wood = flat((0.84, 0.8, 0.72)), flat((0.93, 0.93, 0.9)), flat((0.36, 0.22, 0.12))
    return [
        Solid((-3, -0.1, -1), (3, 0, 4.1), planks),
        Solid((-3, 0, 4), (3, 3, 4.1), wall),
        Solid((-2.3, 0, -1), (-2.2, 3, 4), wall),
        Solid((2.0, 0, -1), (2.1, 3, 4), wall),
        Solid((-2.2, 0, 3.98), (2, 0.1, 4), white),
        Solid((-1.75, 0, 3.9), (-0.15, 1.1, 3.97), wood, 0.02),  # headboard
        Solid((-1.72, 0.08, 2.05), (-0.18, 0.26, 3.9), wood, 0.02),
        Solid((-1.68, 0.3, 2.1), (-0.22, 0.46, 3.35), quilt, 0.11),
        Solid((-1.66, 0.34, 3.3), (-0.24, 0.46, 3.8), white, 0.09),
        Solid((-1.56, 0.64, 3.62), (-1.12, 0.7, 3.78), white, 0.1),  # pillows
        Solid((-0.78, 0.64, 3.62), (-0.34, 0.7, 3.78), white, 0.1),
        Solid((0.0, 0, 3.55), (0.45, 0.52, 3.97), wood, 0.01),  # night stand
        Solid((0.22, 0.53, 3.75), (0.22, 0.75, 3.75), white, 0.025),
        Solid((0.15, 0.8, 3.68), (0.29, 0.94, 3.82), flat((1, 0.92, 0.7)), 0.04),
        Solid((-1.35, 1.4, 3.97), (-0.55, 1.95, 4), wood),  # picture
        Solid((-1.3, 1.45, 3.96), (-0.6, 1.9, 4), landscape),
        Solid((0.75, 0.95, 3.98), (1.65, 2.1, 4), flat((1.3, 1.45, 1.6))),  # window
        Solid((1.18, 0.95, 3.96), (1.22, 2.1, 4), white),
        Solid((0.75, 1.5, 3.96), (1.65, 1.54, 4), white),
        Solid((0.58, 0.6, 3.9), (0.86, 2.2, 3.95), pleats),
        Solid((1.54, 0.6, 3.9), (1.85, 2.2, 3.95), pleats),
    ]


def figure(seconds: float) -> Iterator[Solid]:
    """It walks for three seconds, sinks sideways for one, and lies still."""
    walked = min(seconds, 3) / 3
    tilt = np.pi / 2 * np.clip(seconds - 3, 0, 1) ** 2
    swing = 0.2 * np.cos(seconds * 5) * (1 - walked**4)
    feet = np.array([0.9 + 0.35 * walked, 0.14 * np.sin(tilt), 2.9 - 1.05 * walked])
    turn = np.array([[np.cos(tilt), -np.sin(tilt), 0], [np.sin(tilt), np.cos(tilt), 0], [0, 0, 1]])

    def limb(colour: ArrayLike, *joints: tuple[float, float, float, float]) -> Iterator[Solid]:
        """Overlapping spheres through joints of (x, y, z, radius)."""
        for start, end in pairwise(np.array([*joints, joints[-1]])):
            for *point, radius in np.linspace(
                start, end, 1 + int(np.ptp([start, end], 0).max() / 0.02)
            ):
                centre = feet + turn @ point
                yield Solid(centre, centre, flat(colour), radius)

    yield from limb(SKIN, (0, 1.42, 0, 0.05), (0, 1.53, 0, 0.05))
    yield from limb(SKIN, (0, 1.57, -0.02, 0.07), (0, 1.63, -0.01, 0.092))
    yield from limb(SKIN, (0, 1.6, -0.1, 0.016))
    yield from limb(HAIR, (0, 1.66, 0.015, 0.1))
    yield from limb((0.5, 0.2, 0.2), (-0.02, 1.56, -0.085, 0.008), (0.02, 1.56, -0.085, 0.008))
    for side in (-1, 1):
        step = side * swing
        yield from limb(HAIR, (side * 0.034, 1.635, -0.088, 0.012))
        yield from limb(SHIRT, (side * 0.06, 0.98, 0, 0.11), (side * 0.08, 1.35, 0, 0.115))
        shoulder, elbow = (side * 0.19, 1.39, 0, 0.06), (side * 0.25, 1.14, -step / 2, 0.048)
        yield from limb(SHIRT, shoulder, elbow)
        yield from limb(
            SKIN,
            (*elbow[:3], 0.04),
            (side * 0.27, 0.88, -step, 0.028),
            (side * 0.27, 0.8, -step, 0.036),
        )
        knee, ankle = (side * 0.11, 0.5, step / 2 - 0.03, 0.066), (side * 0.13, 0.1, step, 0.05)
        yield from limb(JEANS, (side * 0.08, 0.9, 0, 0.1), knee, ankle)
        yield from limb(
            HAIR, (side * 0.13, 0.045, step, 0.046), (side * 0.16, 0.04, step - 0.15, 0.04)
        )


def hit(solid: Solid, origins: Array, rays: Array) -> Array:
    """The distance along each ray, or infinity."""
    low, high = np.asarray(solid.low, float), np.asarray(solid.high, float)
    sides = (np.stack([low - solid.radius, high + solid.radius])[:, None] - origins) / rays
    enter, leave = sides.min(0).max(1), sides.max(0).min(1)
    distances = np.where((enter < leave) & (enter > 0), enter, np.inf)
    if solid.radius:  # march from the bounding box to the rounded surface
        near = np.flatnonzero(np.isfinite(distances))
        along, starts = distances[near], np.broadcast_to(origins, rays.shape)[near]
        for _ in range(16):
            points = starts + along[:, None] * rays[near]
            gaps = np.linalg.norm(points - np.clip(points, low, high), axis=1) - solid.radius
            along = along + gaps
        distances[near] = np.where(gaps < 0.004, along, np.inf)
    return distances


def unit(vectors: Array) -> Array:
    return np.asarray(vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-12))


def camera_rays() -> Array:
    across, down = np.meshgrid(np.arange(WIDTH) - WIDTH / 2, np.arange(HEIGHT) - HEIGHT / 2)
    rays = np.stack([across + 0.3, 0.3 - down, np.full_like(across, 0.85 * WIDTH)], -1)
    rotation = cv2.Rodrigues(np.array([0, YAW, 0]))[0] @ cv2.Rodrigues(np.array([PITCH, 0, 0]))[0]
    return unit(rays.reshape(-1, 3) @ rotation.T)


def draw(solids: list[Solid], rays: Array, depth: Array, colours: Array) -> None:
    """Paint the solids over whatever is farther away."""
    for solid in solids:
        low, high = np.asarray(solid.low, float), np.asarray(solid.high, float)
        # Only rays that pass through the solid's bounding sphere can hit it.
        centre, reach = (low + high) / 2 - EYE, np.linalg.norm(high - low) / 2 + solid.radius
        aimed = np.flatnonzero(centre @ centre - (rays @ centre) ** 2 <= reach**2)
        distances = hit(solid, EYE, rays[aimed])
        closer = distances < depth[aimed]
        shown = aimed[closer]
        depth[shown] = distances[closer]
        points = EYE + (depth[shown, None] - 1e-4) * rays[shown]
        normals = unit(points - np.clip(points, low, high))
        facing = (normals * unit(LAMP - points)).sum(1).clip(0)
        falloff = 1.15 - 0.07 * np.linalg.norm(LAMP - points, axis=1)
        colours[shown] = solid.paint(points) * ((0.5 + 0.6 * facing) * falloff)[:, None]


def shadow(solids: list[Solid], points: Array) -> Array:
    """How much light reaches each pixel, worked out at a quarter of the size and blurred."""
    coarse = points.reshape(HEIGHT, WIDTH, 3)[::4, ::4].reshape(-1, 3)
    towards = unit(LAMP - coarse)
    reach = np.linalg.norm(LAMP - coarse, axis=1)
    dark = np.any([hit(solid, coarse + 0.03 * towards, towards) < reach for solid in solids], 0)
    soft = cv2.GaussianBlur(dark.reshape(HEIGHT // 4, -1).astype(float), (0, 0), 1.5)
    return np.asarray(1 - 0.35 * cv2.resize(soft, (WIDTH, HEIGHT)).reshape(-1, 1))


def frames(times: Array) -> Iterator[NDArray[np.uint8]]:
    rays = camera_rays()
    room_depth, room_colours = np.full(len(rays), 99.0), np.zeros_like(rays)
    draw(room(), rays, room_depth, room_colours)
    room_points = EYE + room_depth[:, None] * rays
    room_colours *= shadow(room(), room_points)
    for seconds in times:
        body = list(figure(seconds))
        depth, colours = room_depth.copy(), room_colours * shadow(body[::5], room_points)
        draw(body, rays, depth, colours)
        image = (255 * colours.clip(0, 1) ** 0.85).astype(np.uint8).reshape(HEIGHT, WIDTH, 3)
        soft = cv2.GaussianBlur(image, (0, 0), 0.7)
        cv2.putText(soft, "SYNTHETIC", (8, 20), cv2.FONT_HERSHEY_SIMPLEX, 0.5, (40, 40, 40))
        yield np.asarray(soft)


def main() -> None:
    with av.open(SAMPLE_CLIP, "w", options={"movflags": "faststart"}) as container:
        container.metadata["title"] = "Synthetic sample: no real room or person"
        stream = container.add_stream("libx264", RATE, options={"crf": "22"})
        stream.width, stream.height, stream.pix_fmt = WIDTH, HEIGHT, "yuv420p"
        for image in frames(np.arange(RATE * SECONDS) / RATE):
            container.mux(stream.encode(av.VideoFrame.from_ndarray(image, format="rgb24")))
        container.mux(stream.encode(None))


if __name__ == "__main__":
    main()
