"""From a clip, or from a microphone's samples, to the features of section IV-B2."""

from collections.abc import Callable, Collection, Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from unseen.errors import UnseenError
from unseen.sensor.resize import stretch
from unseen.sensor.segmenter import Segmenter
from unseen_training.paper.features.clips import Image, end_frames, four_frames, sound_track
from unseen_training.paper.features.loading import published
from unseen_training.paper.features.palette import ADE20K_LABELS
from unseen_training.paper.features.pictures import (
    FRAME_SIDE,
    MapEncoder,
    picture_backbone,
    regions,
)
from unseen_training.paper.features.pspnet import PSPNET_SIDE, PSPNet
from unseen_training.paper.features.sound import SoundEncoder, sound_encoder
from unseen_training.paper.features.sources import KINDS_MADE_BY, Kind, Sources
from unseen_training.paper.features.store import Features, silence


class Extractor:
    """Loads each network when it is first needed."""

    def __init__(self, sources: Sources) -> None:
        self.sources = sources
        self._device = torch.device("cuda" if torch.cuda.is_available() else "cpu")

    def load(self, kinds: Collection[Kind]) -> None:
        """Load now what these kinds need, so that bad weights are not blamed on a clip."""
        networks = {"segmenter": "_segmenter", "pictures": "_backbone", "sound": "_listener"}
        for role, made in KINDS_MADE_BY.items():
            if made.intersection(kinds):
                getattr(self, networks[role])

    @torch.no_grad()
    def clip(self, path: Path, kinds: Collection[Kind]) -> Features:
        """Only the named kinds. `all_maps` takes the place of `maps`."""
        images = four_frames(path) if "frames" in kinds or "all_maps" in kinds else []
        maps = frames = None
        if "all_maps" in kinds:
            maps = self._maps(images)
        elif "maps" in kinds:
            maps = self._maps([images[0], images[-1]] if images else end_frames(path))
        if "frames" in kinds:
            frames = regions(self._backbone(self._planes(images, FRAME_SIDE))).cpu()
        return Features(maps, frames, self.sound(sound_track(path)) if "sound" in kinds else None)

    @torch.no_grad()
    def sound(self, samples_16khz: NDArray[np.float32] | Tensor) -> Tensor:
        """From mono samples between -1 and 1, to [rows, channels]."""
        samples = torch.as_tensor(samples_16khz)
        if samples.ndim != 1 or not samples.is_floating_point():
            raise UnseenError(
                "sound must be one channel of floats from -1 to 1, "
                f"not {samples.dtype} of shape {list(samples.shape)}"
            )
        if not len(samples):
            return silence(self._listener.channels)
        return self._listener(samples.to(self._device, torch.float32)).cpu()

    def _maps(self, images: Sequence[Image]) -> Tensor:
        segment, labels = self._segmenter
        ids = torch.stack([segment(image) for image in images]).long()  # [n, height, width]
        return MapEncoder(self._backbone, labels).to(self._device)(ids.to(self._device)).cpu()

    def _planes(self, images: Sequence[Image], side: int) -> Tensor:
        """BGR bytes as RGB from 0 to 1, [n, 3, side, side]."""
        squares = torch.from_numpy(np.stack([stretch(image, side, side) for image in images]))
        return squares.to(self._device).permute(0, 3, 1, 2).flip(1) / 255

    @cached_property
    def _segmenter(self) -> tuple[Callable[[Image], Tensor], Sequence[str]]:
        """What gives a frame's label ids, and the labels."""
        source = self.sources.segmenter
        if source.substitute:
            bundled = Segmenter.load(source.weights)
            return lambda image: torch.tensor(bundled.segment(image).ids), bundled.names
        pspnet = published(PSPNet(), source).to(self._device)
        return lambda image: pspnet(self._planes([image], PSPNET_SIDE))[0], ADE20K_LABELS

    @cached_property
    def _backbone(self) -> nn.Module:
        return picture_backbone(self.sources.pictures).to(self._device)

    @cached_property
    def _listener(self) -> SoundEncoder:
        return sound_encoder(self.sources.sound).to(self._device)
