"""Fill a folder with the features of many clips, from where an earlier run stopped."""

from collections.abc import Collection, Sequence
from pathlib import Path

from unseen.errors import UnseenError
from unseen.inference.bundle import WEIGHTS, Bundle, file_sha256
from unseen_training.paper.features.extractor import Extractor
from unseen_training.paper.features.palette import ADE20K_LABELS
from unseen_training.paper.features.sources import (
    KINDS_MADE_BY,
    PICTURE_SUBSTITUTE,
    SOUND_SUBSTITUTE,
    Kind,
    Role,
    Source,
    Sources,
)
from unseen_training.paper.features.store import FeatureFolder

_VIDEO_SUFFIXES = {".mp4", ".m4v", ".mkv", ".webm", ".mov", ".avi", ".mpg", ".ts", ".flv", ".gif"}


def choose_sources(
    *,
    pspnet: Path | None = None,
    vgg19: Path | None = None,
    vggish: Path | None = None,
    vggish_pca: Path | None = None,
    bundle: Path | None = None,
    resnet: str = PICTURE_SUBSTITUTE,
    whisper: str = SOUND_SUBSTITUTE,
) -> Sources:
    """The paper's network where its file is given, and a substitute where it is not."""
    if vggish_pca and not vggish:
        raise UnseenError("--vggish-pca only follows VGGish; give --vggish too")
    if pspnet:
        segmenter, labels = _from_file("segmenter", pspnet), ADE20K_LABELS
    else:
        manifest = Bundle(bundle).manifest
        labels = manifest.segmenter.labels
        segmenter = Source(
            name="the bundle's segmenter",
            substitute=True,
            weights=bundle and bundle.absolute(),
            sha256=manifest.sha256[WEIGHTS["segmenter"]],
        )
    return Sources(
        segmenter=segmenter,
        pictures=_from_file("pictures", vgg19) if vgg19 else _from_hub(resnet),
        sound=_from_file("sound", vggish, vggish_pca) if vggish else _from_hub(whisper),
        labels=labels,
    )


def joint_sources(folder: FeatureFolder, chosen: Sources, kinds: Collection[Kind]) -> Sources:
    """The folder's record once `chosen` has added `kinds`. One kind never has two makers."""
    recorded = folder.sources
    kept: dict[str, Source] = {}
    for role, made in KINDS_MADE_BY.items():
        if not any(map(folder.holds, made)):
            continue
        if not made.intersection(kinds):
            kept[role] = recorded.of(role)
        elif not chosen.of(role).agrees_with(recorded.of(role)):
            raise UnseenError(
                f"{folder.path} holds features from {recorded.of(role).name}, whose weights are "
                "not those chosen now; give the same weights, or choose another --out"
            )
    labels = recorded.labels if "segmenter" in kept else chosen.labels
    return chosen.model_copy(update={**kept, "labels": labels})


def clips_by_id(paths: Sequence[Path]) -> dict[str, Path]:
    """A folder stands for the videos in it. A clip's id is its name without the suffix."""
    clips: dict[str, Path] = {}
    for path in paths:
        found = [path]
        if path.is_dir():
            found = sorted(p for p in path.iterdir() if p.suffix.lower() in _VIDEO_SUFFIXES)
        if not found:
            raise UnseenError(f"{path} holds no video files; name a folder that does")
        for clip in found:
            if (other := clips.setdefault(clip.stem, clip)).resolve() != clip.resolve():
                raise UnseenError(f"{other} and {clip} would share the id {clip.stem}; rename one")
    return clips


def add_clip(
    folder: FeatureFolder, extractor: Extractor, path: Path, kinds: Collection[Kind]
) -> None:
    features = extractor.clip(path, kinds)
    tensors = {
        "maps": None if features.maps is None else features.maps[[0, -1]],
        "all_maps": features.maps,
        "frames": features.frames,
        "sound": features.sound,
    }
    for kind in kinds:
        tensor = tensors[kind]
        assert tensor is not None
        folder.write(path.stem, kind, tensor)


def _from_file(role: Role, weights: Path, pca: Path | None = None) -> Source:
    return Source(
        name=Sources().of(role).name,
        weights=weights.absolute(),
        sha256=file_sha256(weights),
        pca=pca and pca.absolute(),
    )


def _from_hub(name: str) -> Source:
    return Source(name=str(Path(name).absolute()) if Path(name).is_dir() else name, substitute=True)
