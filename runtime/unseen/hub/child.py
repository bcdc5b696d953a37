"""The hub's end of a child process."""

import logging
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from unseen import wire
from unseen.errors import UnseenError
from unseen.hub.launching import ChildDied, Process, launch
from unseen.inference.plan import Plan
from unseen.pipes import Pipe
from unseen.records import to_json
from unseen.v1 import processes_pb2 as pb

_log = logging.getLogger(__name__)
_LAST_WORDS_SECONDS = 1


class Child:
    """Starts at once and loads in the background; the first call waits for it.

    One that fails on the GPU is started again on the CPU, and given the same call.
    """

    def __init__(
        self,
        name: str,
        module: str,
        bundle: Path,
        largest_reply: int,
        plan: Plan | None,
        style: str = "",
    ) -> None:
        self.name, self.plan = name, plan or Plan()
        self._module, self._bundle, self._style = module, bundle, style
        self._largest_reply, self._is_killed = largest_reply, False
        self._ready: pb.Ready | None
        self._start(launch(module))

    @property
    def pid(self) -> int:
        return self._process.pid

    @property
    def ready(self) -> pb.Ready:
        if self._ready is None:
            self._ready = self._reply_or_retry(lambda: pb.Reply(ready=self.ready)).ready
        return self._ready

    def call(self, request: pb.Request) -> pb.Reply:
        self.send(request)
        return self._reply_or_retry(lambda: self.call(request))

    def leave_the_gpu(self, cause: Exception) -> None:
        """From its next start on."""
        if self.plan.on_gpu:
            self.plan = self.plan.cpu_only(f"Now on the CPU, because {cause}")
            _log.warning(self.plan.reason)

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
        self._is_killed = True
        if sys.platform != "win32" and self._process.returncode is None:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._process.pid, signal.SIGKILL)
        self._process.kill()

    def close(self) -> None:
        """Children keep no state, so there is nothing to wait for."""
        self.kill()
        self._release()

    def _start(self, process: Process) -> None:
        self._process = process
        assert self._process.stdin and self._process.stdout and self._process.stderr
        self._pipe = Pipe(self._process.stdout, self._process.stdin, self._largest_reply)
        self._ready = None
        self._last_words: deque[bytes] = deque(maxlen=1)
        self._listener = threading.Thread(
            target=self._last_words.extend, args=[self._process.stderr], daemon=True
        )
        self._listener.start()
        with suppress(BrokenPipeError):  # the missing reply tells more
            bundle, plan = wire.from_path(self._bundle), to_json(self.plan).decode()
            self._pipe.send(pb.Load(bundle=bundle, plan=plan, style=self._style))

    def _reply_or_retry(self, again: Callable[[], pb.Reply]) -> pb.Reply:
        try:
            return self.receive()
        except ChildDied as error:
            if self._is_killed or not self.plan.on_gpu:
                raise
            self.leave_the_gpu(error)
        self._release()
        self._start(launch(self._module))
        return again()

    def _release(self) -> None:
        self._listener.join()
        with suppress(BrokenPipeError), self._process:
            pass
