"""JSON that unseen writes for itself.

Pydantic checks what people write. It is too slow to import for a child that reads only these.
"""

import os
from typing import TypeVar

import msgspec

Record = TypeVar("Record")


def to_json(record: object) -> bytes:
    return msgspec.json.encode(record, enc_hook=os.fspath)


def from_json(kind: type[Record], text: bytes | str) -> Record:
    """Raises `msgspec.DecodeError`, which names the key."""
    return msgspec.json.decode(text, type=kind, dec_hook=lambda path, name: path(name))
