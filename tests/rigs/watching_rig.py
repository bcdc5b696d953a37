"""Clients that follow a hub's updates in threads, over gRPC or as the phone page does."""

import http.client
import json
import ssl
import threading
import time
from contextlib import ExitStack, closing, contextmanager
from urllib.parse import urlsplit

from hub_rig import eventually
from unseen.v1 import home_pb2 as api


def over_grpc(hub, client, cursor):
    """Yields each update's cursor, and its event's id, camera, state and question id."""
    with closing(client.watch(cursor)) as updates:
        for update in updates:
            event = update.event
            yield update.cursor, event.id, event.camera, event.state, event.question_id


def over_the_pages_stream(hub, client, cursor):
    trusted = ssl.create_default_context(cadata=client.pairing.authority)
    with closing(http.client.HTTPSConnection(urlsplit(hub.url).netloc, context=trusted)) as server:
        headers = {"authorization": f"Bearer {client.pairing.token}", "last-event-id": cursor}
        server.request("GET", "/unseen.v1.Home/Watch", headers=headers)
        for line in server.getresponse():
            if line.startswith(b"data: "):
                update = json.loads(line[6:])
                event = update.get("event", {})
                state = api.Event.State.Value(event.get("state", "STATE_UNSPECIFIED"))
                about = event.get("id"), event.get("camera"), state, event.get("questionId")
                yield update.get("cursor", ""), *about


class Watcher:
    """A paired client that notes what it is sent."""

    def __init__(self, hub, transport=over_grpc, on_question=None):
        self.client, self.cursor = hub.client(), ""
        self.states, self.arrivals, self.updates = {}, {}, 0
        self.is_reading = threading.Event()
        self._hub, self._transport, self._on_question = hub, transport, on_question
        self._arrived = threading.Condition()
        self._is_cut = self._is_closed = False
        self.is_reading.set()
        threading.Thread(target=self._watch, daemon=True).start()

    def arrival_of(self, question_id):
        with self._arrived:
            assert self._arrived.wait_for(lambda: question_id in self.arrivals, 60)
        return self.arrivals[question_id]

    def cut(self):
        """It hangs up at its next update, and resumes from its cursor."""
        self._is_cut = True

    def close(self):
        self._is_closed = self._is_cut = True
        self.client.close()

    def _watch(self):
        while not self._is_closed:
            try:
                self._read()
            except (OSError, http.client.HTTPException):
                if not self._is_closed:
                    raise

    def _read(self):
        with closing(self._transport(self._hub, self.client, self.cursor)) as updates:
            for self.cursor, event_id, camera, state, question_id in updates:
                if event_id:
                    self._note(event_id, camera, state, question_id)
                self.is_reading.wait()
                if self._is_cut:
                    self._is_cut = False
                    return

    def _note(self, event_id, camera, state, question_id):
        with self._arrived:
            self.states[event_id] = state
            self.updates += 1
            if question_id:
                self.arrivals.setdefault(question_id, time.time())
                self._arrived.notify_all()
        if question_id and self._on_question:
            self._on_question(camera, api.Event(id=event_id, question_id=question_id))


@contextmanager
def watching(hub, transports, **options):
    """One watcher for each transport, all caught up."""
    with ExitStack() as stack:
        made = [stack.enter_context(closing(Watcher(hub, way, **options))) for way in transports]
        eventually(lambda: all(watcher.cursor for watcher in made))
        yield made
