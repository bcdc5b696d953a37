"""What each process can open, and what those of a running hub have open."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path

from unseen.diagnostics.audit.findings import Finding
from unseen.hub.children.qbot import QBotProcess
from unseen.hub.children.sensor import SensorProcess
from unseen.hub.store.data_folder import DIARY
from unseen.inference.bundle import Bundle
from unseen.ipc.launching import WORKER
from unseen.v1 import processes_pb2 as pb

_DECODERS = re.compile(r"libavcodec|/cv2|libgst|libportaudio")


def tried(bundle: Bundle) -> Iterator[Finding]:
    """Start each child as `serve` does, and have it try to open files, cameras and sockets."""
    with closing(QBotProcess(bundle)) as worker, closing(SensorProcess(bundle)) as sensor:
        qbot, pixels = (child.call(pb.Request(probe=True)).lock for child in (worker, sensor))
    yield Finding("Q-BOT worker", _worded(qbot), not qbot.can)
    yield Finding("sensor", _worded(pixels), "write to a file" in pixels.cannot)
    yield Finding("hub", "has no lock; it keeps the diary and listens for phones")


def running(hub: int, data: Path) -> Iterator[Finding]:
    """Read from /proc, which these processes cannot fake."""
    process = Path(f"/proc/{hub}")
    yield Finding("running hub", _holdings(process))
    yield _without_decoder("running hub", process)
    for child in _children(hub):
        with suppress(FileNotFoundError, ProcessLookupError):  # it is being restarted
            if WORKER in (child / "cmdline").read_text():
                yield from _worker(child)
            else:
                yield from _sensor(child, data)


def _worker(process: Path) -> Iterator[Finding]:
    name = "running Q-BOT worker"
    threads = [_field(thread, "Seccomp") == "2" for thread in (process / "task").iterdir()]
    yield Finding(name, f"seccomp is on in {sum(threads)} of {len(threads)} threads", all(threads))
    # Pipes, and what a GPU driver holds open.
    is_harmless = re.compile(r"pipe:|anon_inode:|/dev/(nv|dri/|host1x)|/dmabuf:").match
    yield Finding(name, _holdings(process), all(map(is_harmless, _open(process))))
    yield _without_decoder(name, process)


def _sensor(process: Path, data: Path) -> Iterator[Finding]:
    name, limits = "running sensor", (process / "limits").read_text()
    for kind in ("file size", "core file size"):
        limit = re.findall(rf"Max {kind} +\w+ +(\w+)", limits)[0]
        yield Finding(name, f"the limit on {kind} is {limit}", limit == "0")
    try:
        in_diary = str(data.resolve() / DIARY) in _open(process)
        yield Finding(name, _holdings(process), not in_diary)
    except PermissionError:
        yield Finding(name, "only root may look into it, as it holds pixels")


def _without_decoder(name: str, process: Path) -> Finding:
    found = sorted(set(_DECODERS.findall((process / "maps").read_text())))
    fact = f"has loaded {', '.join(found)}" if found else "has loaded no picture or sound library"
    return Finding(name, fact, not found)


def _holdings(process: Path) -> str:
    kinds = Counter(re.sub(r":.*", "", target) for target in _open(process))
    listed = (kind if kind.startswith("/") else f"{kind} x{kinds[kind]}" for kind in sorted(kinds))
    return f"has open: {', '.join(listed)}"


def _open(process: Path) -> list[str]:
    targets = []
    for descriptor in (process / "fd").iterdir():
        with suppress(FileNotFoundError):
            targets.append(str(descriptor.readlink()))
    return targets


def _children(parent: int) -> Iterator[Path]:
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            if _field(process, "PPid") == str(parent):
                yield process


def _field(process: Path, key: str) -> str:
    return (process / "status").read_text().partition(f"\n{key}:")[2].split()[0]


def _worded(probe: pb.LockProbe) -> str:
    parts = (("can", probe.can), ("cannot", probe.cannot))
    return "; ".join(f"{verb} {', '.join(things)}" for verb, things in parts if things)
