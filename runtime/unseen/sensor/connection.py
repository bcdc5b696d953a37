"""One stretch of watching a camera, from opening it until it ends, fails or is paused."""

import math
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from unseen.config.cameras import Camera
from unseen.sensor.backlog import Backlog
from unseen.sensor.covering import Covering
from unseen.sensor.events import Event, EventFinder
from unseen.sensor.microphone import Microphone
from unseen.sensor.picture import Picture
from unseen.sensor.reporting import Reporter
from unseen.sensor.shared_segmenter import SharedSegmenter
from unseen.sensor.sources import pictures
from unseen.sensor.sources.leash import Leash
from unseen.v1.home_pb2 import CameraStatus

_SHOWS_NOTHING = "it shows nothing: the lens is covered or the room is dark"


class Connection:
    """The caller's thread decodes. Another finds events, and only that waits for the segmenter."""

    def __init__(
        self, camera: Camera, segmenter: SharedSegmenter, reporter: Reporter, stop: threading.Event
    ) -> None:
        self._camera, self._segmenter = camera, segmenter
        self._reporter, self._stop = reporter, stop
        self._leash = Leash(stop)
        self._backlog = Backlog(segmenter.size)
        self._microphone = Microphone(camera.sound, self._backlog.put) if camera.sound else None

    def run(self) -> None:
        """Returns at a file's end. However it ends, the camera and microphone are closed."""
        with ThreadPoolExecutor(1, "events") as thread:
            finding = thread.submit(self._find_events)
            try:
                with closing(pictures(self._camera, self._leash)) as source:
                    for picture in source:
                        if finding.done():
                            break
                        self._backlog.put(picture)
                        if self._microphone:
                            self._microphone.open()
            finally:
                self._backlog.close()
                if self._microphone:
                    self._microphone.close()
            finding.result()

    def _find_events(self) -> None:
        finder, covering = EventFinder(self._camera, self._segmenter.look), Covering()
        while not self._stop.is_set():
            wait = finder.due - time.monotonic()
            try:
                item = self._backlog.take(wait if wait < math.inf else None)
            except EOFError:
                now = time.monotonic()
                if not self._stop.is_set():
                    self._report(finder.wait(now) + finder.finish(now))
                return
            if isinstance(item, Picture):
                covering.see(item)
                self._report(finder.see(item))
            else:
                self._report(finder.wait(time.monotonic()) if item is None else finder.hear(item))
            self._leash.is_alert = finder.is_alert
            self._report_state(finder, covering)

    def _report(self, events: list[Event]) -> None:
        for event in events:
            if not self._stop.is_set():
                self._reporter.event(event)

    def _report_state(self, finder: EventFinder, covering: Covering) -> None:
        if covering.is_covered and not finder.is_active:
            self._reporter.state(CameraStatus.COVERED, _SHOWS_NOTHING)
        else:
            state = CameraStatus.ACTIVE if finder.is_active else CameraStatus.WATCHING
            self._reporter.state(state, self._microphone.problem if self._microphone else "")
