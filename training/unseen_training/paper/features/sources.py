"""Which networks made a set of features, in enough detail to load them again."""

from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict

Kind = Literal["maps", "all_maps", "frames", "sound"]
Role = Literal["segmenter", "pictures", "sound"]

KINDS_MADE_BY: dict[Role, frozenset[Kind]] = {
    "segmenter": frozenset({"maps", "all_maps"}),
    "pictures": frozenset({"maps", "all_maps", "frames"}),
    "sound": frozenset({"sound"}),
}
PICTURE_SUBSTITUTE, SOUND_SUBSTITUTE = "microsoft/resnet-50", "openai/whisper-tiny"
VGGISH_CHANNELS = 128


class Source(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    name: str
    """The paper's network, the bundle's segmenter, or a Hugging Face model's name or folder."""
    substitute: bool = False
    weights: Path | None = None
    """The published file, or the folder of a bundle other than the default."""
    sha256: str | None = None
    """Of the weights, which may move while a folder of features is being filled."""
    pca: Path | None = None
    """VGGish's second file, where its embeddings were whitened and rounded to bytes."""

    def agrees_with(self, recorded: "Source") -> bool:
        """Whether their features can share a folder. The official files record only a name."""
        return self.name == recorded.name and (
            recorded.sha256 is None
            or (self.sha256, bool(self.pca)) == (recorded.sha256, bool(recorded.pca))
        )


class Sources(BaseModel):
    """The defaults are the paper's networks, as behind the official feature files."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    segmenter: Source = Source(name="PSPNet-ResNet50")
    pictures: Source = Source(name="VGG19")
    """Reads A-BOT's frames and Q-BOT's coloured maps."""
    sound: Source = Source(name="VGGish")
    labels: tuple[str, ...] = ()
    """The segmenter's classes, by id. Empty where no record came with the features."""

    def of(self, role: Role) -> Source:
        return getattr(self, role)

    def substitutions(self) -> list[str]:
        """A sentence for each network that is not the paper's."""
        return [
            f"{self.of(role).name} is a substitute for the paper's {Sources().of(role).name}"
            for role in KINDS_MADE_BY
            if self.of(role).substitute
        ]
