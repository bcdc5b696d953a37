"""Which networks made a set of features, in enough detail to load them again."""

from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict

Kind = Literal["maps", "all_maps", "frames", "sound"]


class Source(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    name: str
    """The paper's network, `bundle`, or a Hugging Face model's name or folder."""
    substitute: bool = False
    weights: Path | None = None
    """The published file, or the folder of a bundle other than the default."""


class Sources(BaseModel):
    """The defaults are the paper's networks, as behind the official feature files."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    segmenter: Source = Source(name="PSPNet-ResNet50")
    pictures: Source = Source(name="VGG19")
    """Reads A-BOT's frames and Q-BOT's coloured maps."""
    sound: Source = Source(name="VGGish")
    labels: tuple[str, ...] = ()
    """The segmenter's classes, by id. Empty where no record came with the features."""
