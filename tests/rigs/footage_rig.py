"""Footage for the event finder, played without waiting: time comes from the frames."""

import threading

import av
import cv2
import numpy as np

from unseen.config.cameras import Camera
from unseen.scene.reading import read_scene
from unseen.sensor.decoding import Shape, demux, open_video
from unseen.sensor.events import EventFinder
from unseen.sensor.picture import Picture
from unseen.sensor.sources.control import ALERT_INTERVAL as INTERVAL
from unseen.sensor.sources.control import ReadControl
from unseen.sensor.sources.sampling import CpuDecoder, sampled, stream_time


def picture(image, at=0.0, regions=()):
    frame = av.VideoFrame.from_ndarray(image, format="bgr24").reformat(format="yuv420p")
    return Picture(at, frame, Shape(0, 1.0), regions)


class Replay:
    def __init__(self, segmenter, **settings):
        self.looks, self.events, self.now = [], [], 0.0
        self._segmenter = segmenter
        self._camera = Camera(source="0", **settings)
        self.finder = EventFinder(self._camera, self._look)
        self._control, self._shown = ReadControl(threading.Event()), -1.0

    def play(self, images):
        """Images that are `INTERVAL` apart, with noise added. Like a camera, it skips some."""
        for image in noisy(images):
            self.now += INTERVAL
            if self.now - self._shown >= self._control.interval:
                self._show(picture(image, self.now, self._camera.privacy_regions))
        return self

    def play_file(self, clip):
        with open_video(clip) as (container, stream):
            packets = ((stream_time(p) or 0, p) for p in demux(container) if p.stream is stream)
            for at, frame, shape in sampled(packets, CpuDecoder(stream), self._control):
                self._show(Picture(at, frame, shape))
        return self

    def hear(self):
        self.events += self.finder.hear(self.now)
        return self

    def finish(self):
        self.events += self.finder.finish(self.now)
        return self.events

    def _show(self, shown):
        self.now = shown.at
        self.events += self.finder.see(shown)
        self._control.is_alert, self._shown = self.finder.is_alert, shown.at

    def _look(self, shown):
        self.looks.append((self.now, shown, self._segmenter.segment(shown.image())))
        return self.looks[-1][-1]


def scene_of(event):
    return read_scene(event.start, event.end)


def frames_of(clip, start, end=None):
    """BGR images, 320 wide and as far apart as the sensor's, from `start` to `end` in seconds."""
    images = []
    with av.open(clip) as container:
        for frame in container.decode(video=0):
            if frame.time >= start + len(images) * INTERVAL - 1e-3:
                height = 320 * frame.height // frame.width // 2 * 2
                images.append(frame.to_ndarray(format="bgr24", width=320, height=height))
                if frame.time >= (end or start):
                    break
    return images


def held(image, seconds):
    return [image] * round(seconds / INTERVAL)


def noisy(images, spread=3):
    """With a sensor's noise."""
    cv2.setRNGSeed(0)
    for image in images:
        noise = cv2.randn(np.empty(image.shape[:2], np.int16), 0, spread)
        yield cv2.add(image, cv2.merge([noise] * 3), dtype=cv2.CV_8U)


# What follows is simulated: no clip shows a lamp, an infrared switch or a curtain in the wind.


def lit(image, gain):
    return np.clip(image * np.atleast_3d(np.float32(gain)), 0, 255).astype(np.uint8)


def pool_of_light(image, x, y, radius):
    rows, columns = np.indices(image.shape[:2]) / np.reshape(image.shape[:2], (2, 1, 1))
    return np.exp(-((columns - x) ** 2 + (rows - y) ** 2) / radius**2)


def infrared(image):
    """Grey, lit from the lens, and with dyes as pale as they are in infrared."""
    grey = 255 * (image.max(2, keepdims=True) / 255) ** 0.6
    return lit(grey.repeat(3, 2), 0.45 + 0.55 * pool_of_light(image, 0.5, 0.5, 0.5))


def with_curtain(images, box, in_front=None):
    """What is in the box (left, top, right, bottom) sways in gusts, behind the mask `in_front`."""
    for index, image in enumerate(images):
        height, width = image.shape[:2]
        left, top, right, bottom = (np.array(box) * (width, height, width, height)).astype(int)
        rows, columns = np.indices((bottom - top, right - left), np.float32)
        seconds = index * INTERVAL
        reach = 0.02 * width * (1 + 0.5 * np.sin(seconds / 2.3)) * rows / (bottom - top)
        columns += reach * np.sin(2.5 * seconds + columns / 20)
        cloth = image[top:bottom, left:right]
        if in_front is not None:
            cloth = cv2.inpaint(cloth, np.uint8(in_front[top:bottom, left:right]), 1, 0)
        swayed = image.copy()
        swayed[top:bottom, left:right] = cv2.remap(
            cloth, columns, rows, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REFLECT
        )
        yield swayed if in_front is None else np.where(in_front[..., None], image, swayed)
