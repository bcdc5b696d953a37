"""A smart-home camera runtime that keeps no pictures."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from unseen.client import Client
    from unseen.errors import UnseenError
    from unseen.qbot.bot import QBot
    from unseen.qbot.dialog import Dialog
    from unseen.qbot.messages import Description, Question
    from unseen.refusal import Refusal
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
    "Client": "client",
    "Description": "qbot.messages",
    "Dialog": "qbot.dialog",
    "LabelMap": "scene.label_map",
    "QBot": "qbot.bot",
    "Question": "qbot.messages",
    "Refusal": "refusal",
    "Segmenter": "sensor.segmenter",
    "UnseenError": "errors",
}


def __getattr__(name: str) -> Any:
    # Imported on first use, so that the hub and Q-BOT never load an image library.
    if name not in _MODULES:
        raise AttributeError(f"module 'unseen' has no attribute {name!r}")
    return getattr(import_module(f"unseen.{_MODULES[name]}"), name)
