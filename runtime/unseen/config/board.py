"""What this machine is, as the kernel and JetPack tell it."""

import re
from dataclasses import dataclass
from pathlib import Path

ROOT = Path("/")


@dataclass(frozen=True)
class Board:
    """The hardware that this runs on, from which a profile is chosen."""

    model: str
    """From the device tree, so empty on a PC."""
    compatible: tuple[str, ...]
    """The carrier, the module and the chip, such as "nvidia,p3767-0005" and "nvidia,tegra234"."""
    memory_mb: int | None
    jetson_linux: str | None
    """The release, such as "36.4.3"."""

    @property
    def is_jetson(self) -> bool:
        return any(name.startswith("nvidia,tegra") for name in self.compatible)


def this_board() -> Board:
    memory = re.search(r"MemTotal:\s*(\d+) kB", _text("proc/meminfo"))
    release = re.search(r"R(\d+) .*REVISION: ([\d.]+)", _text("etc/nv_tegra_release"))
    return Board(
        model=_device_tree("model").strip("\0\n "),
        compatible=tuple(filter(None, _device_tree("compatible").split("\0"))),
        memory_mb=int(memory[1]) // 1024 if memory else None,
        jetson_linux=".".join(release.groups()) if release else None,
    )


def _device_tree(name: str) -> str:
    return _text(f"proc/device-tree/{name}")


def _text(path: str) -> str:
    try:
        return (ROOT / path).read_text(encoding="utf-8", errors="replace")
    except OSError:
        return ""
