"""The only ways by which the hub sends anything unasked. None exists unless the config names it."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:
    from unseen.hub.serving import Hub


class Outlet(Protocol):
    @property
    def problem(self) -> str:
        """For the owner; empty when all is well."""

    async def keep(self) -> None: ...

    def close(self) -> None: ...


def outlets(hub: "Hub") -> Iterator[Outlet]:
    if settings := hub.config.mqtt:
        from unseen.smart_home.bridge import Bridge

        yield Bridge(hub, hub.file.with_password(settings, "mqtt"))
    if nudge := hub.config.nudge:
        from unseen.smart_home.nudging import Nudger

        yield Nudger(hub, hub.file.with_password(nudge, "nudge"))
    if metrics := hub.config.metrics:
        from unseen.smart_home.metrics import Exporter

        yield Exporter(hub, metrics)
