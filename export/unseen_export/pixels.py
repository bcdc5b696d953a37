"""The steps around any segmentation network, kept inside its graph."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from unseen.scene.label_map import MODEL_HEIGHT, MODEL_WIDTH


class PixelsToIds(nn.Module):
    """BGR bytes [batch, height, width, 3] to class ids [batch, 72, 96]."""

    mean: Tensor
    std: Tensor

    def __init__(
        self, network: nn.Module, mean: Sequence[float], std: Sequence[float], bgr: bool = False
    ) -> None:
        super().__init__()
        self.network = network
        self._order = [0, 1, 2] if bgr else [2, 1, 0]
        self.register_buffer("mean", 255 * torch.tensor(mean).view(1, 3, 1, 1), persistent=False)
        self.register_buffer("std", 255 * torch.tensor(std).view(1, 3, 1, 1), persistent=False)

    def normalise(self, frames: Tensor) -> Tensor:
        # TensorRT takes uint8 only if the first operator is a cast.
        planes = frames.float().permute(0, 3, 1, 2)[:, self._order]
        return (planes - self.mean) / self.std

    def forward(self, frames: Tensor) -> Tensor:
        return at_map_size(self.network(self.normalise(frames))).argmax(1).int()


def at_map_size(logits: Tensor) -> Tensor:
    return F.interpolate(logits.float(), (MODEL_HEIGHT, MODEL_WIDTH), mode="bilinear")
