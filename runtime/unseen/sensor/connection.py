"""One stretch of watching a camera, from opening it until it ends, fails or is paused."""

import math
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from unseen.config.cameras import Camera
from unseen.sensor.backlog import Backlog
from unseen.sensor.covering import Covering, is_blank
from unseen.sensor.events import Event, EventFinder, Trigger
from unseen.sensor.microphone import Microphone
from unseen.sensor.picture import Picture
from unseen.sensor.reporting import Reporter
from unseen.sensor.shared_segmenter import SharedSegmenter
from unseen.sensor.sources import pictures
from unseen.sensor.sources.control import ReadControl
from unseen.sensor.views import View
from unseen.v1.home_pb2 import CameraStatus

_SHOWS_NOTHING = "it shows nothing: the lens is covered or the room is dark"


class Connection:
    """The caller's thread decodes. Another finds events, and only that waits for the segmenter."""

    def __init__(
        self,
        camera: Camera,
        segmenter: SharedSegmenter,
        reporter: Reporter,
        stop: threading.Event,
        wants_view: threading.Event,
    ) -> None:
        self._camera, self._segmenter = camera, segmenter
        self._reporter, self._stop = reporter, stop
        self._wants_view = wants_view
        self._someone_at_first: bool | None = None
        self._control = ReadControl(stop)
        self._backlog = Backlog(segmenter.size)
        self._microphone = Microphone(camera.sound, self._backlog.put) if camera.sound else None

    def run(self) -> None:
        """Returns at a file's end. However it ends, the camera and microphone are closed."""
        with ThreadPoolExecutor(1, "events") as thread:
            finding = thread.submit(self._find_events)
            try:
                with closing(pictures(self._camera, self._control)) as source:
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

    def trigger(self, active: bool) -> None:
        self._backlog.put(Trigger(time.monotonic(), active))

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
                self._look_if_needed(item, finder)
            elif isinstance(item, Trigger):
                self._report(finder.obey(item))
            else:
                self._report(finder.wait(time.monotonic()) if item is None else finder.hear(item))
            self._control.is_alert = finder.is_alert
            self._report_state(finder, covering)

    def _look_if_needed(self, picture: Picture, finder: EventFinder) -> None:
        view = View(picture, self._segmenter.look)
        if self._wants_view.is_set():
            self._wants_view.clear()
            self._reporter.view(view.map)
        # Segment one picture even without motion, so that someone who sits still is noticed.
        if self._someone_at_first is None and not (finder.last_look or is_blank(picture)):
            self._someone_at_first = view.someone

    def _report(self, events: list[Event]) -> None:
        for event in events:
            if not self._stop.is_set():
                self._reporter.event(event)

    def _report_state(self, finder: EventFinder, covering: Covering) -> None:
        if covering.is_covered and not finder.is_active:
            self._reporter.state(CameraStatus.COVERED, _SHOWS_NOTHING)
        else:
            state = CameraStatus.ACTIVE if finder.is_active else CameraStatus.WATCHING
            detail = self._microphone.problem if self._microphone else ""
            someone = finder.last_look.someone if finder.last_look else self._someone_at_first
            self._reporter.state(state, detail, someone)
