"""JSON that unseen writes for itself, to and from dataclasses."""

from functools import cache
from typing import Any, TypeVar

from pydantic import TypeAdapter

Record = TypeVar("Record")

_adapter: Any = cache(TypeAdapter)


def to_json(record: object, indent: int | None = None) -> bytes:
    return _adapter(type(record)).dump_json(record, indent=indent)


def from_json(kind: type[Record], text: bytes | str) -> Record:
    """Raises pydantic's `ValidationError`, which names the key."""
    return _adapter(kind).validate_json(text)
