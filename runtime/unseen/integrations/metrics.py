"""Prometheus metrics. Labels are camera names and fixed words, never anything that was said."""

from prometheus_client import (
    CollectorRegistry,
    Counter,
    Gauge,
    Histogram,
    ProcessCollector,
    start_http_server,
)

from unseen.config.integrations import Metrics
from unseen.hub.integration import HomeAccess
from unseen.integrations.mqtt.discovery import HEALTH, camera_state
from unseen.ipc.wire import seconds
from unseen.v1 import home_pb2 as api

_ENDINGS = (api.Event.ANSWERED, api.Event.UNANSWERED, api.Event.NOT_ASKED)


class Exporter:
    """Serves the metrics on a port of their own."""

    problem = ""

    def __init__(self, home: HomeAccess, settings: Metrics) -> None:
        self._home, self._changes = home, home.changes()
        ours = CollectorRegistry()
        ProcessCollector(registry=ours)
        self._events = Counter(
            "unseen_events", "Events written down", ["camera", "ending"], registry=ours
        )
        self._questions = Counter("unseen_questions", "Questions asked", ["camera"], registry=ours)
        self._delay = Histogram(
            "unseen_first_question_seconds", "From an event's end to its question", registry=ours
        )
        self._health = Gauge(
            "unseen_camera_health", "1 for the present state", ["camera", "state"], registry=ours
        )
        self._open = Gauge("unseen_open_dialogs", "Dialogs that wait", registry=ours)
        self._problems = Gauge("unseen_problems", "Faults that Status reports", registry=ours)
        self._bytes = Gauge("unseen_diary_bytes", "The diary's size", registry=ours)
        for camera in home.file.config.cameras:  # so that a rate has a zero to start from
            self._questions.labels(camera)
            for state in _ENDINGS:
                self._events.labels(camera, api.Event.State.Name(state).lower())
        try:
            self._server, _ = start_http_server(settings.port, settings.host, ours)
        except OSError as error:
            reason = f"cannot listen there ({error.strerror}); change the port or the host"
            raise home.file.error(("metrics", "port"), reason) from None

    async def keep(self) -> None:
        async for kind, event in self._changes.read():
            if kind == "closed":
                self._events.labels(event.camera, api.Event.State.Name(event.state).lower()).inc()
            if kind in ("asked", "followed_up"):
                self._questions.labels(event.camera).inc()
            if kind == "asked":
                self._delay.observe(max(0, self._home.time().now - seconds(event.ended)))
            if kind == "status":
                self._show(self._home.status())
            self._open.set(len(self._changes.open))
            self._bytes.set(self._home.diary_bytes())

    def _show(self, status: api.HomeStatus) -> None:
        self._problems.set(len(status.problems))
        for camera in status.cameras:
            health = camera_state(camera)["health"]
            for state in HEALTH:
                self._health.labels(camera.name, state).set(state == health)

    def close(self) -> None:
        self._server.shutdown()
        self._server.server_close()
