"""A smart-home camera runtime that keeps no pictures."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from unseen.client.grpc_client import Client
    from unseen.dialog.messages import Description, Question
    from unseen.dialog.state_machine import Dialog
    from unseen.errors import Refusal, UnseenError
    from unseen.qbot.bot import QBot
    from unseen.scene.label_map import LabelMap
    from unseen.sensor.segmenter import Segmenter

__all__ = [
    "Client",
    "Description",
    "Dialog",
    "LabelMap",
    "QBot",
    "Question",
    "Refusal",
    "Segmenter",
    "UnseenError",
]

_MODULES = {
    "Client": "client.grpc_client",
    "Description": "dialog.messages",
    "Dialog": "dialog.state_machine",
    "LabelMap": "scene.label_map",
    "QBot": "qbot.bot",
    "Question": "dialog.messages",
    "Refusal": "errors",
    "Segmenter": "sensor.segmenter",
    "UnseenError": "errors",
}


def __getattr__(name: str) -> Any:
    # Imported on first use, so that the hub and Q-BOT never load an image library.
    if name not in _MODULES:
        raise AttributeError(f"module 'unseen' has no attribute {name!r}")
    return getattr(import_module(f"unseen.{_MODULES[name]}"), name)
