"""Write a bundle: whole and checked, or not at all."""

import copy
import shutil
import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, get_args

import numpy as np
import onnx
import torch
from torch import nn

from unseen.errors import UnseenError
from unseen.inference.bundle import (
    FORMAT_VERSION,
    MANIFEST,
    WEIGHTS,
    Bundle,
    DescriberPart,
    Graph,
    Manifest,
    SegmenterPart,
    Variant,
    file_sha256,
    graph_file,
    seal_of,
)
from unseen.inference.onnx_runtime import OnnxRuntimeRunner
from unseen.inference.runner import Runner
from unseen.qbot.vocabulary import END, Vocabulary
from unseen.sample import SAMPLE_CLIP
from unseen.sensor.clip import first_frame, last_frame
from unseen.sensor.resize import stretch
from unseen_export.describer import trace_describer
from unseen_export.parity import pixel_disagreement, token_disagreement
from unseen_export.pixels import PixelsToIds
from unseen_export.tracing import trace
from unseen_export.variants import variant_of
from unseen_export.weights import load_weights, references, save_weights

# `float` is held against PyTorch with the same 8-bit weights, so only the graph can differ.
# `int8` is held against the weights as trained.
MOST_DISAGREEMENT: dict[Variant, float] = {"float": 0.002, "int8": 0.12}

# A loose summary leaves the model many choices, so small errors move probability.
_PROMPT = (
    "summary : | there is one man | he comes into the kitchen with a bag | he puts it on the "
    "table and opens the fridge | he drinks some milk | he seems tired and looks out the window"
)
_SENTENCES = (
    "a man comes into the kitchen and puts a bag on the table . he opens the fridge and drinks .",
    "a tired man is in a kitchen , he drinks milk from the fridge and then looks out a window .",
)


@contextmanager
def staged(out: Path) -> Iterator[Path]:
    """A folder to write in, which becomes `out` only if all goes well."""
    out = out.resolve()
    if out.exists():
        replaceable = {MANIFEST}
        if (out / MANIFEST).exists():
            replaceable |= set(Bundle(out).manifest.sha256)
        if others := {path.name for path in out.iterdir()} - replaceable:
            raise UnseenError(
                f"{out} holds {min(others)}, which is no bundle's; choose another --out"
            )
    out.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=out.parent, prefix=".export-") as temporary:
        folder = Path(temporary, "new")
        folder.mkdir()
        yield folder
        if out.exists():
            out.replace(Path(temporary, "old"))
        folder.replace(out)


def write_segmenter(folder: Path, module: PixelsToIds, part: SegmenterPart) -> SegmenterPart:
    images = first_frame(SAMPLE_CLIP).image, last_frame(SAMPLE_CLIP)[0].image
    frames = np.stack([stretch(image, part.width, part.height) for image in images])
    traced = trace(module, {"frame": torch.from_numpy(frames[:1])}, ["ids"])
    parity = _write_graphs(
        folder,
        module,
        module.network,
        {"segmenter": traced},
        lambda reference, runners: pixel_disagreement(reference, runners[0], frames),
    )
    return part.model_copy(update={"parity": parity})


def write_describer(
    folder: Path, network: Any, part: DescriberPart, files: Mapping[str, str]
) -> DescriberPart:
    """`network` is a module that is `DescriberLike`, and `files` are Q-BOT's text files."""
    for name, text in files.items():
        (folder / name).write_bytes(text.encode())
    vocabulary = Vocabulary(files["tokenizer.json"])
    prompt = [*vocabulary.encode(_PROMPT.split()), END]
    first, second = (vocabulary.encode(sentence.split()) for sentence in _SENTENCES)
    parity = _write_graphs(
        folder,
        network,
        network,
        trace_describer(network.eval(), part),
        lambda reference, runners: token_disagreement(
            reference, runners[0], runners[1], part, prompt, (first, second)
        ),
    )
    return part.model_copy(update={"parity": parity})


def copy_part(base: Bundle, folder: Path, segmenter: bool) -> None:
    """The segmenter's files, or all the others."""
    for name in base.manifest.sha256:
        if name.startswith("segmenter.") == segmenter:
            shutil.copyfile(base.file(name), folder / name)


def write_manifest(folder: Path, segmenter: SegmenterPart, describer: DescriberPart) -> None:
    manifest = Manifest(
        format_version=FORMAT_VERSION,
        segmenter=segmenter,
        describer=describer,
        sha256={path.name: file_sha256(path) for path in sorted(folder.iterdir())},
    )
    manifest.seal = seal_of(manifest.model_dump_json())
    (folder / MANIFEST).write_bytes(manifest.model_dump_json(indent=1).encode() + b"\n")


def _write_graphs(
    folder: Path,
    module: nn.Module,
    network: nn.Module,
    graphs: Mapping[Graph, onnx.ModelProto],
    disagreement: Callable[[Any, list[Runner]], float],
) -> dict[str, float]:
    """The weights of `network`, which is `module` or part of it, and each variant of each graph."""
    weights = folder / WEIGHTS[next(iter(graphs))]
    save_weights(network, weights)
    rounded, rounded_network = copy.deepcopy((module, network))
    rounded_network.load_state_dict(load_weights(weights))
    stored = references(weights)
    parity = {}
    for variant in get_args(Variant):
        runners: list[Runner] = []
        for graph, traced in graphs.items():
            path = folder / graph_file(graph, variant)
            path.write_bytes(variant_of(traced, stored, variant).SerializeToString())
            runners.append(OnnxRuntimeRunner(path))
        found = disagreement(rounded if variant == "float" else module, runners)
        if not found <= MOST_DISAGREEMENT[variant]:
            raise UnseenError(
                f"the {variant} {' and '.join(graphs)} differs from PyTorch by {found:.1%} "
                f"(the limit is {MOST_DISAGREEMENT[variant]:.1%}); nothing was written"
            )
        parity[variant] = round(found, 5)
    return parity
