"""The parent's end of a child process."""

import os
import signal
import sys
import threading
from collections import deque
from contextlib import suppress

from google.protobuf.message import Message

from unseen.errors import ChildDied, UnseenError
from unseen.ipc.launching import launch
from unseen.ipc.pipes import Pipe
from unseen.v1 import processes_pb2 as pb

_LAST_WORDS_SECONDS = 1  # to wait for a dead child's last line of standard error


class Child:
    """A child process, started at once. `name` is what error messages call it."""

    def __init__(self, name: str, module: str, largest_reply: int) -> None:
        self.name, self._module, self._largest_reply = name, module, largest_reply
        self.is_killed = False
        self._start()

    @property
    def pid(self) -> int:
        return self._process.pid

    def send(self, message: Message) -> None:
        with suppress(BrokenPipeError):  # `receive` then reports how the child died
            self._pipe.send(message)

    def receive(self) -> pb.Reply:
        reply = self._pipe.receive(pb.Reply)
        if reply is None:
            raise self.death()
        if reply.HasField("error"):
            raise UnseenError(reply.error)
        return reply

    def has_stopped(self) -> bool:
        return self._process.poll() is not None

    def death(self) -> ChildDied:
        status = self._process.wait()
        self._listener.join(_LAST_WORDS_SECONDS)
        how = f"({signal.strsignal(-status)})" if status < 0 else f"with status {status}"
        said = b"".join(self._last_words).decode(errors="replace").strip()
        return ChildDied(f"the {self.name} stopped {how}" + (f". {said}" if said else ""))

    def kill(self) -> None:
        """With any decoder that it started."""
        self.is_killed = True
        if sys.platform != "win32" and self._process.returncode is None:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._process.pid, signal.SIGKILL)
        self._process.kill()

    def close(self) -> None:
        """Children keep no state, so there is nothing to wait for."""
        self.kill()
        self._release()

    def _start(self) -> None:
        self._process = launch(self._module)
        assert self._process.stdin and self._process.stdout and self._process.stderr
        self._pipe = Pipe(self._process.stdout, self._process.stdin, self._largest_reply)
        self._last_words: deque[bytes] = deque(maxlen=1)
        self._listener = threading.Thread(
            target=self._last_words.extend, args=[self._process.stderr], daemon=True
        )
        self._listener.start()

    def _release(self) -> None:
        self._listener.join()
        with suppress(BrokenPipeError), self._process:
            pass
