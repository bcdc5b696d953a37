"""HTTPS for the web app, in the hub's own event loop."""

import asyncio
import socket
from contextlib import nullcontext

import uvicorn

from unseen.hub.api.web_app import HEADERS, WebApp
from unseen.hub.auth.certificates import Certificate
from unseen.hub.limits import CONNECTIONS

_GRACE_SECONDS = 2  # for requests under way to end when the server stops


class WebServer:
    """Uvicorn on the web port. Its certificate can be replaced while it runs."""

    def __init__(self, app: WebApp, host: str, port: int, certificate: Certificate) -> None:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        self._socket = socket.create_server(
            (host, port), family=family, dualstack_ipv6=host == "::"
        )
        # Connections inherit these: answer at once, and notice a phone that has left the house.
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._socket.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
        self.port: int = self._socket.getsockname()[1]
        self._config = uvicorn.Config(
            app,
            interface="asgi3",
            http="h11",
            ws="none",
            lifespan="off",
            log_config=None,
            log_level="error",
            access_log=False,
            proxy_headers=False,
            server_header=False,
            headers=HEADERS,
            limit_concurrency=CONNECTIONS,
            timeout_keep_alive=60,
            timeout_graceful_shutdown=_GRACE_SECONDS,
            ssl_certfile=certificate.chain_file,
            ssl_keyfile=certificate.key_file,
            ssl_ciphers="ECDHE+AESGCM:ECDHE+CHACHA20",
        )
        self._server = uvicorn.Server(self._config)
        self._server.capture_signals = nullcontext  # type: ignore[assignment,method-assign]

    async def start(self) -> None:
        self._serving = asyncio.create_task(self._server.serve([self._socket]))

    async def stop(self) -> None:
        self._server.should_exit = True
        await self._serving

    def use(self, certificate: Certificate) -> None:
        if self._config.ssl:
            certificate.load_into(self._config.ssl)
