"""The pairing link. Its secrets are in the fragment, which a browser sends to no server."""

import hashlib
from dataclasses import dataclass
from urllib.parse import parse_qsl, urlencode, urlsplit

from unseen.errors import UnseenError


def with_port(host: str, port: int) -> str:
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


def pin_of(authority_pem: bytes) -> str:
    return hashlib.sha256(authority_pem).hexdigest()[:32]


@dataclass(frozen=True)
class Link:
    """Where a hub listens, with a one-use code that pairs a phone or a client with it."""

    host: str
    web_port: int
    grpc_port: int
    code: str
    pin: str = ""
    """A hash of the device's own certificate authority. Empty with the owner's certificate."""

    def __str__(self) -> str:
        fields = {"code": self.code, "grpc": self.grpc_port, "pin": self.pin}
        fragment = urlencode({key: value for key, value in fields.items() if value})
        return f"https://{with_port(self.host, self.web_port)}/#{fragment}"

    @classmethod
    def parse(cls, text: str) -> "Link":
        try:
            url = urlsplit(text.strip())
            fields = dict(parse_qsl(url.fragment))
            ports = url.port or 443, int(fields["grpc"])
            if url.scheme == "https" and url.hostname:
                return cls(url.hostname, *ports, fields["code"], fields.get("pin", ""))
        except (ValueError, KeyError):
            pass
        raise UnseenError(
            "that is not a whole link from `unseen pair`; in a shell, put it in quotes"
        )
