"""The phone page, and the Home service as protobuf JSON: browsers cannot speak gRPC."""

import asyncio
import json
from collections.abc import AsyncIterator, Collection
from contextlib import aclosing, suppress
from functools import lru_cache
from pathlib import Path
from urllib.parse import urlsplit

from google.protobuf import json_format
from google.protobuf.message import Message
from google.protobuf.message_factory import GetMessageClass
from starlette.applications import Starlette
from starlette.datastructures import Headers
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response, StreamingResponse
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import Receive, Scope, Send

from unseen.errors import Refusal, UnseenError, code_of
from unseen.hub.auth.addresses import is_address
from unseen.hub.limits import LARGEST_REQUEST
from unseen.hub.service import SERVICE, Caller, Home, bearer_token
from unseen.hub.store.feed import BATCH
from unseen.v1 import home_pb2 as api

PAGE = Path(__file__).parents[2] / "phone" / "static"
HEADERS = [
    (
        "content-security-policy",
        "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    ),
    ("x-content-type-options", "nosniff"),
    ("referrer-policy", "same-origin"),
    ("cross-origin-resource-policy", "same-origin"),
    ("cache-control", "no-store"),  # the diary must not outlive `forget` in a browser's cache
]
_STATUS = {
    "invalid_argument": 400,
    "unauthenticated": 401,
    "permission_denied": 403,
    "not_found": 404,
    "aborted": 409,
    "resource_exhausted": 429,
    "unavailable": 503,
}
_COOKIE_SECONDS = 400 * 86400  # the most that browsers allow
_BODY_SECONDS = 10  # for a request's body to arrive


class WebApp:
    """The ASGI app that serves the page's files and passes its calls on to `Home`."""

    def __init__(
        self, home: Home, names: Collection[str], identity: str, authority: bytes | None
    ) -> None:
        self._home, self._names = home, names
        # Cookies ignore the port, and one machine may run two hubs.
        self._cookie = f"__Host-unseen-{identity}"
        routes = [
            Route(f"/{SERVICE.full_name}/Watch", self._watch),
            Route(f"/{SERVICE.full_name}/{{method}}", self._call, methods=["POST"]),
            *(
                [Route("/ca.pem", Response(authority, media_type="text/plain"))]
                if authority
                else []
            ),
            Mount("/", StaticFiles(directory=PAGE, html=True)),
        ]
        self._routed = Starlette(routes=routes, exception_handlers={UnseenError: _refused})

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            self._check_source(Headers(scope=scope))
        except Refusal as error:
            await _error(error)(scope, receive, send)
        else:
            await self._routed(scope, receive, send)

    def _check_source(self, headers: Headers) -> None:
        """Another site must not reach the hub through the resident's browser."""
        host, name = headers.get("host", ""), ""
        with suppress(ValueError):
            name = (urlsplit(f"//{host}").hostname or "").removesuffix(".")
        # A name can be pointed at the hub by whoever owns it; an address cannot.
        if not (name in self._names or is_address(name)):
            raise Refusal("permission_denied", "unknown Host; add the name to listen.names")
        if headers.get("origin", f"https://{host}").lower() != f"https://{host}".lower():
            raise Refusal("permission_denied", "calls from another Origin are refused")

    def _caller(self, request: Request) -> Caller:
        token = bearer_token(request.headers.get("authorization", ""))
        address = request.client.host if request.client else ""
        return Caller(token or request.cookies.get(self._cookie, ""), address)

    async def _call(self, request: Request) -> Response:
        method = SERVICE.methods_by_name.get(request.path_params["method"])
        if method is None or method.server_streaming:
            raise Refusal("not_found", "no such method to POST to")
        message = await _read(request, GetMessageClass(method.input_type)())
        caller = self._caller(request)
        reply = await self._home.call(method.name, message, caller)
        token = request.cookies.get(self._cookie) if method.name == "Status" else None
        if isinstance(reply, api.PairResponse):
            token, reply.token = reply.token, ""  # out of reach of the page's scripts
        response = Response(_json(reply), media_type="application/json")
        if token:
            response.set_cookie(
                self._cookie, token, _COOKIE_SECONDS, secure=True, httponly=True, samesite="strict"
            )
        return response

    async def _watch(self, request: Request) -> Response:
        cursor = request.headers.get("last-event-id", request.query_params.get("cursor", ""))
        updates = self._home.watch(cursor, self._caller(request))
        first = await anext(updates, api.Update())  # a refusal still gets its status code

        async def events() -> AsyncIterator[bytes]:
            async with aclosing(updates):
                yield _event(first)
                with suppress(UnseenError):  # revoked; the page finds out when it reconnects
                    async for update in updates:
                        yield _event(update)

        return StreamingResponse(events(), media_type="text/event-stream")


async def _read(request: Request, message: Message) -> Message:
    # A plain form can be posted from any site, but cannot have this type.
    if request.headers.get("content-type", "").partition(";")[0].strip() != "application/json":
        raise UnseenError("send Content-Type: application/json")
    try:
        body = await asyncio.wait_for(_body(request), _BODY_SECONDS)
    except (asyncio.TimeoutError, ClientDisconnect):
        raise UnseenError(f"the request did not arrive within {_BODY_SECONDS} s") from None
    try:
        fields = json.loads(body or b"{}")
        if not isinstance(fields, dict):
            raise ValueError("it is not an object")
        # Encoding refuses half a surrogate pair, which protobuf does not survive in a key.
        return json_format.Parse(json.dumps(fields, ensure_ascii=False).encode(), message)
    except (json_format.ParseError, ValueError, RecursionError) as error:
        reason = str(error).partition("\n")[0][:200].encode(errors="replace").decode()
        raise UnseenError(f"the request is not a {message.DESCRIPTOR.name}: {reason}") from None


async def _body(request: Request) -> bytes:
    body = b""
    async for chunk in request.stream():
        body += chunk
        if len(body) > LARGEST_REQUEST:
            raise Refusal("resource_exhausted", f"a request has {LARGEST_REQUEST} bytes at most")
    return body


def _json(message: Message) -> str:
    return json_format.MessageToJson(message, indent=None)


def _event(update: api.Update) -> bytes:
    return _encoded(update.SerializeToString())


@lru_cache(BATCH)  # every open page is sent the same, and protobuf writes JSON slowly
def _encoded(serialized: bytes) -> bytes:
    update = api.Update.FromString(serialized)
    return f"id: {update.cursor}\ndata: {_json(update)}\n\n".encode()


def _error(error: UnseenError) -> Response:
    return JSONResponse({"code": code_of(error), "message": str(error)}, _STATUS[code_of(error)])


async def _refused(request: Request, error: Exception) -> Response:
    assert isinstance(error, UnseenError)
    return _error(error)
