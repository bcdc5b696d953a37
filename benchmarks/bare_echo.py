"""grpcio with nothing behind it: the hub's kind of server, TLS certificate and messages.

`Answer` returns the reply that is read from standard input, and `Skip` an empty one.
"""

import asyncio
import sys
from pathlib import Path

import grpc

from unseen.v1 import home_pb2 as api


def replying(reply):
    async def handle(request, context):
        return reply

    return grpc.unary_unary_rpc_method_handler(
        handle, api.AnswerRequest.FromString, api.AnswerResponse.SerializeToString
    )


async def main(certificate):
    reply = api.AnswerResponse.FromString(sys.stdin.buffer.read())
    handlers = {"Answer": replying(reply), "Skip": replying(api.AnswerResponse())}
    server = grpc.aio.server(
        handlers=[grpc.method_handlers_generic_handler("unseen.v1.Home", handlers)]
    )
    port = server.add_secure_port("127.0.0.1:0", grpc.ssl_server_credentials([(certificate,) * 2]))
    await server.start()
    print(port, flush=True)
    await server.wait_for_termination()


if __name__ == "__main__":
    asyncio.run(main(Path(sys.argv[1]).read_bytes()))
