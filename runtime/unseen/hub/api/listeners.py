"""The hub's two ports, and the certificate that they share."""

import asyncio
import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from unseen.client.link import with_port
from unseen.config.reading import ConfigFile
from unseen.errors import Refusal, UnseenError, one_line
from unseen.hub.api.grpc_server import GrpcServer
from unseen.hub.api.web_app import WebApp
from unseen.hub.api.web_server import WebServer
from unseen.hub.auth.addresses import own_names, page_link
from unseen.hub.auth.certificates import authority, current_certificate
from unseen.hub.clock import Reading
from unseen.hub.service import Home
from unseen.hub.store.database import Database

_log = logging.getLogger(__name__)


class Listeners:
    """Starts and stops the web and gRPC servers together, and renews their certificate."""

    def __init__(
        self, file: ConfigFile, home: Home, database: Database, reading: Callable[[], Reading]
    ) -> None:
        self._reading = reading
        self._file, self._database, self._config = file, database, file.config
        self._home, listen = home, self._config.listen
        try:
            self._certificate = current_certificate(self._config, reading())
        except (UnseenError, OSError) as error:
            keys = ("listen", "certificate") if listen.certificate else ("data_dir",)
            raise file.error(keys, one_line(error)) from None
        app = WebApp(home, own_names(listen), database.setting("identity"), authority(self._config))
        with self._binding("web_port"):
            self._web = WebServer(app, listen.host, listen.web_port, self._certificate)
        with self._binding("grpc_port"):
            self._grpc = GrpcServer(home, listen.host, listen.grpc_port, self._certificate)

    async def start(self) -> None:
        with suppress(Refusal), self._database.writing():  # a full disk must not stop the hub
            self._database.put_setting("web_port", self._web.port)
            self._database.put_setting("grpc_port", self._grpc.port)
        await self._web.start()
        await self._grpc.start()
        service = with_port(own_names(self._config.listen)[0], self._grpc.port)
        _log.info("listening: the phone page at %s, gRPC at %s", self.page_link, service)

    @property
    def page_link(self) -> str:
        return page_link(self._config.listen, self._web.port)

    async def stop(self) -> None:
        await asyncio.gather(self._web.stop(), self._grpc.stop())

    async def set_healthy(self, healthy: bool) -> None:
        await self._grpc.set_healthy(healthy)

    async def renew_certificate(self) -> None:
        """Also takes up one that the owner has replaced."""
        certificate = await asyncio.to_thread(current_certificate, self._config, self._reading())
        if certificate != self._certificate:
            self._web.use(certificate)
            # A new server, as swapping a running one's credentials can crash it in a handshake.
            await self._grpc.stop()
            host, port = self._config.listen.host, self._grpc.port
            self._grpc = GrpcServer(self._home, host, port, certificate)
            await self._grpc.start()
            self._certificate = certificate
            _log.info("now using a new certificate")

    @contextmanager
    def _binding(self, key: str) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            address = with_port(self._config.listen.host, getattr(self._config.listen, key))
            cause = (error.strerror or str(error)).partition(" (")[0]
            reason = f"cannot listen on {address} ({cause}); change the port or listen.host"
            raise self._file.error(("listen", key), reason) from None
