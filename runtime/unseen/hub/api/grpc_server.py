"""The Home service over gRPC, with health checks and reflection."""

from collections.abc import AsyncIterator
from contextlib import aclosing, asynccontextmanager
from functools import partial
from typing import Any

import grpc
from google.protobuf.message import DecodeError, Message
from google.protobuf.message_factory import GetMessageClass
from grpc_health.v1 import health, health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection, reflection_pb2_grpc

from unseen.client.link import with_port
from unseen.errors import UnseenError, code_of
from unseen.hub import limits
from unseen.hub.auth.certificates import Certificate
from unseen.hub.service import SERVICE, Caller, Home, bearer_token
from unseen.v1 import home_pb2 as api

Context = grpc.aio.ServicerContext[Any, Any]

_OPTIONS = (
    ("grpc.so_reuseport", 0),  # or a second hub would share the port in silence
    ("grpc.max_receive_message_length", limits.LARGEST_REQUEST),
    ("grpc.max_allowed_incoming_connections", limits.CONNECTIONS),
    ("grpc.max_concurrent_streams", 2 * limits.STREAMS_IN_ALL),
    # Pings find a phone that left the house without closing its connection.
    ("grpc.keepalive_time_ms", 60_000),
    ("grpc.keepalive_permit_without_calls", 1),
    ("grpc.http2.min_ping_interval_without_data_ms", 5_000),
)
_GRACE_SECONDS = 2  # for calls under way to end when the server stops


class GrpcServer:
    """The TLS port for gRPC clients. It passes each call on to `Home`."""

    def __init__(self, home: Home, host: str, port: int, certificate: Certificate) -> None:
        self._home = home
        self._server = grpc.aio.server(options=_OPTIONS)
        self._health = health.aio.HealthServicer()
        self._healthy: bool | None = None
        handlers: dict[str, grpc.RpcMethodHandler[Any, Any]] = {
            method.name: grpc.unary_stream_rpc_method_handler(self._watch, None, _serialized)
            if method.server_streaming
            else grpc.unary_unary_rpc_method_handler(
                partial(self._call, method.name), None, _serialized
            )
            for method in SERVICE.methods
        }
        self._server.add_generic_rpc_handlers(
            [grpc.method_handlers_generic_handler(SERVICE.full_name, handlers)]
        )
        health_pb2_grpc.add_HealthServicer_to_server(self._health, self._server)
        reflection_pb2_grpc.add_ServerReflectionServicer_to_server(_Reflection(home), self._server)
        credentials = grpc.ssl_server_credentials([(certificate.key, certificate.chain)])
        try:
            self.port = self._server.add_secure_port(with_port(host, port), credentials)
        except RuntimeError:
            raise OSError("it is in use or not allowed") from None

    async def start(self) -> None:
        await self._server.start()

    async def stop(self) -> None:
        await self._health.enter_graceful_shutdown()
        await self._server.stop(_GRACE_SECONDS)

    async def set_healthy(self, healthy: bool) -> None:
        if healthy != self._healthy:
            self._healthy = healthy
            states = health_pb2.HealthCheckResponse
            for service in ("", SERVICE.full_name):
                await self._health.set(service, states.SERVING if healthy else states.NOT_SERVING)

    async def _call(self, method: str, data: bytes, context: Context) -> Message:
        kind = GetMessageClass(SERVICE.methods_by_name[method].input_type)
        async with _refusing(context):
            return await self._home.call(method, kind.FromString(data), _caller(context))

    async def _watch(self, data: bytes, context: Context) -> None:
        async with _refusing(context):
            cursor = api.WatchRequest.FromString(data).cursor
            async with aclosing(self._home.watch(cursor, _caller(context))) as updates:
                async for update in updates:
                    try:
                        await context.write(update)
                    except grpc.aio.InternalError:  # the client has hung up
                        return
        await context.abort(grpc.StatusCode.UNAVAILABLE, "the hub is stopping")


class _Reflection(reflection.aio.ReflectionServicer):  # type: ignore[misc]
    def __init__(self, home: Home) -> None:
        super().__init__([SERVICE.full_name, health.SERVICE_NAME, reflection.SERVICE_NAME])
        self._home = home

    async def ServerReflectionInfo(self, request_iterator: Any, context: Any) -> AsyncIterator[Any]:
        async with _refusing(context):
            self._home.admit(_caller(context))
        async for response in super().ServerReflectionInfo(request_iterator, context):
            yield response


@asynccontextmanager
async def _refusing(context: Context) -> AsyncIterator[None]:
    try:
        yield
    except UnseenError as error:
        await context.abort(grpc.StatusCode[code_of(error).upper()], str(error))
    except DecodeError:
        await context.abort(grpc.StatusCode.INVALID_ARGUMENT, "the request is malformed")


def _caller(context: Context) -> Caller:
    metadata = {key: str(value) for key, value in context.invocation_metadata() or ()}
    return Caller(
        bearer_token(metadata.get("authorization", "")), context.peer().rpartition(":")[0]
    )


def _serialized(message: Message) -> bytes:
    return message.SerializeToString()
