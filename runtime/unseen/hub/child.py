"""A child process that starts by fresh exec and holds nothing of the hub's but its pipes."""

import os
import signal
import subprocess
import sys
import threading
from collections import deque
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from unseen.errors import UnseenError
from unseen.pipes import Pipe
from unseen.v1 import processes_pb2 as pb

_INHERITED = ("PATH", "PYTHON", "LD_", "LANG", "LC_", "HOME", "SYSTEMROOT", "OPENBLAS_")
_LAST_WORDS_SECONDS = 1


class ChildDied(RuntimeError):
    """Not the user's mistake: a fault, or the system killed the process."""


class Child:
    """Starts at once and loads in the background; the first call waits for it."""

    def __init__(self, name: str, module: str, bundle: Path, largest_reply: int) -> None:
        self.name = name
        inherited = {key: value for key, value in os.environ.items() if key.startswith(_INHERITED)}
        self._process = subprocess.Popen(
            [sys.executable, "-m", module, str(bundle)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            # `-m` imports from the working folder, which must not be the user's.
            cwd=Path(__file__).parents[2],
            env=inherited | {"OPENBLAS_NUM_THREADS": "1"},
            start_new_session=True,  # Ctrl-C is for the hub, which then stops its children
        )
        assert self._process.stdin and self._process.stdout and self._process.stderr
        self._pipe = Pipe(self._process.stdout, self._process.stdin, largest_reply)
        self._last_words: deque[bytes] = deque(maxlen=1)
        self._listener = threading.Thread(
            target=self._last_words.extend, args=[self._process.stderr], daemon=True
        )
        self._listener.start()

    @cached_property
    def ready(self) -> pb.Ready:
        return self.receive().ready

    def call(self, request: pb.Request) -> pb.Reply:
        self.send(request)
        return self.receive()

    def send(self, request: pb.Request) -> None:
        _ = self.ready
        with suppress(BrokenPipeError):  # the missing reply tells more
            self._pipe.send(request)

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
        said = b"".join(self._last_words).decode(errors="replace").strip()
        return ChildDied(f"the {self.name} stopped with status {status}. {said}".strip())

    def kill(self) -> None:
        """With any decoder that it started."""
        if sys.platform != "win32" and self._process.returncode is None:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._process.pid, signal.SIGKILL)
        self._process.kill()

    def close(self) -> None:
        """Children keep no state, so there is nothing to wait for."""
        self.kill()
        self._listener.join()
        with suppress(BrokenPipeError), self._process:
            pass
