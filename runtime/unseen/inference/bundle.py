"""A bundle: a folder of models, with a manifest that vouches for each file."""

import hashlib
import json
import os
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

from pydantic import BaseModel, Field, PositiveInt, StringConstraints, ValidationError

from unseen.errors import UnseenError, first_problem

DEFAULT_BUNDLE = Path(__file__).parents[1] / "models"
MANIFEST = "manifest.json"
FORMAT_VERSION = 2
"""The newest. Only a bundle of the paper's Q-BOT needs it; the others are written as format 1."""

Graph = Literal["segmenter", "encoder", "decoder", "viewer", "reader", "thinker", "asker", "writer"]
Variant = Literal["int8", "float", "fp16", "qdq"]
Model = Literal["segmenter", "describer"]
MODELS: dict[Model, tuple[Graph, ...]] = {
    "segmenter": ("segmenter",),
    "describer": ("encoder", "decoder"),
}
WEIGHTS = {graph: f"{model}.safetensors" for model, graphs in MODELS.items() for graph in graphs}

BundlePath = str | os.PathLike[str] | None
Parsed = TypeVar("Parsed", bound=BaseModel)


class Part(BaseModel):
    network: dict[str, Any]
    """What PyTorch needs to build the model again."""
    training: dict[str, Any]
    parity: dict[str, float]
    """How closely each variant matched its reference at export."""
    calibration: dict[str, Any] = {}
    """What the graphs for TensorRT were calibrated on, and what came of it."""


class SegmenterPart(Part):
    labels: tuple[str, ...] = Field(min_length=1, max_length=256)
    width: PositiveInt
    height: PositiveInt


class DescriberPart(Part):
    tokens: PositiveInt
    written_tokens: PositiveInt
    layers: PositiveInt
    heads: PositiveInt
    head_channels: PositiveInt


class PaperPart(Part):
    """The paper's Q-BOT, in the describer's place."""

    graphs: tuple[Graph, ...]


class _Versioned(BaseModel):
    format_version: int


class Manifest(_Versioned):
    segmenter: SegmenterPart
    describer: DescriberPart | PaperPart
    sha256: dict[Annotated[str, StringConstraints(pattern=r"^\w[\w.-]*$")], str]
    seal: str = ""
    """The SHA-256 of the rest, as a wrong label or shape would give wrong results silently."""


def seal_of(manifest_json: str | bytes) -> str:
    contents = json.loads(manifest_json) | {"seal": ""}
    return hashlib.sha256(json.dumps(contents, sort_keys=True).encode()).hexdigest()


def graph_file(graph: Graph, variant: Variant) -> str:
    return f"{graph}.{variant}.onnx"


def weights_file(graph: Graph) -> str:
    return WEIGHTS.get(graph, WEIGHTS["encoder"])


def stored_variant(graph: Graph, variant: Variant) -> Variant:
    """The paper's graphs have no 8-bit form, so that they write the sentences that PyTorch does."""
    nearest: dict[Variant, Variant] = {"int8": "float", "qdq": "fp16"}
    return variant if graph in WEIGHTS else nearest.get(variant, variant)


def file_sha256(path: Path) -> str:
    digest = hashlib.sha256()
    with path.open("rb") as file:
        while block := file.read(1 << 20):
            digest.update(block)
    return digest.hexdigest()


class Bundle:
    def __init__(self, folder: BundlePath = None) -> None:
        self.folder = DEFAULT_BUNDLE if folder is None else Path(folder).absolute()
        self._verified: set[str] = set()
        path = self.folder / MANIFEST
        if not path.is_file():
            raise UnseenError(
                f"{self.folder} is not a bundle: it has no {MANIFEST}; "
                "name a folder that `unseen export` wrote"
            )
        version = self._parse(_Versioned, path).format_version
        if not 1 <= version <= FORMAT_VERSION:
            raise UnseenError(
                f"the bundle {self.folder} has format {version}, but this version of unseen reads "
                f"formats 1 to {FORMAT_VERSION}; upgrade unseen"
            )
        self.manifest = self._parse(Manifest, path)
        if self.manifest.seal != seal_of(path.read_bytes()):
            raise self.damaged(f"{MANIFEST} was changed after export")

    def file(self, name: str) -> Path:
        """The path of a file that matches its checksum."""
        path = self.folder / name
        if name not in self._verified:
            if not path.is_file():
                raise self.damaged(f"{name} is missing")
            if file_sha256(path) != self.manifest.sha256.get(name):
                raise self.damaged(f"{name} does not match its checksum")
            self._verified.add(name)
        return path

    def graphs(self, model: Model) -> tuple[Graph, ...]:
        part = getattr(self.manifest, model)
        return part.graphs if isinstance(part, PaperPart) else MODELS[model]

    def graph(self, graph: Graph, variant: Variant) -> Path:
        self.file(weights_file(graph))
        return self.file(graph_file(graph, stored_variant(graph, variant)))

    def read(self, kind: type[Parsed], name: str) -> Parsed:
        return self._parse(kind, self.file(name))

    def check_complete(self) -> None:
        """Catch a half-copied folder, whichever files this process goes on to read."""
        for name in self.manifest.sha256:
            self.file(name)

    def damaged(self, reason: str) -> UnseenError:
        fix = "reinstall unseen" if self.folder == DEFAULT_BUNDLE else "copy or export it again"
        return UnseenError(f"the bundle {self.folder} is damaged: {reason}; {fix}")

    def _parse(self, kind: type[Parsed], path: Path) -> Parsed:
        try:
            return kind.model_validate_json(path.read_bytes())
        except ValidationError as error:
            raise self.damaged(f"{path.name}: {first_problem(error)}") from None
