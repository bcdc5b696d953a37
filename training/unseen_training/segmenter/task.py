"""Train the segmenter's last blocks and head on cached features of the frozen ones."""

import hashlib
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import torch
from accelerate import Accelerator
from pydantic import Field, PositiveFloat, PositiveInt
from torch import Tensor, nn
from torch.nn import functional as F

from unseen.errors import UnseenError
from unseen.scene.label_map import MODEL_HEIGHT, MODEL_WIDTH
from unseen.sensor.resize import resize_ids, stretch
from unseen_export.pixels import PixelsToIds, at_map_size
from unseen_training.config import LoopConfig
from unseen_training.data.pictures import (
    Pixels,
    class_names,
    pictures_in,
    tuning_split,
)
from unseen_training.evaluation.confusion import Confusion
from unseen_training.loop import save, with_progress
from unseen_training.segmenter.augment import NOT_PERSON, Views
from unseen_training.segmenter.network import PATCH, SegmenterNetwork, from_dinov2

_SHARD = 50  # views in one cache file


class SegmenterConfig(LoopConfig):
    width: int = Field(gt=0, multiple_of=PATCH)
    height: int = Field(gt=0, multiple_of=PATCH)
    trained_blocks: int = Field(ge=0)
    head_channels: PositiveInt
    block_learning_rate: PositiveFloat
    views: PositiveInt
    held_out: PositiveInt
    rare_class_boost: float = Field(ge=0, le=1)


class Objective(nn.Module):
    class_weights: Tensor

    def __init__(self, network: SegmenterNetwork, class_weights: Tensor, person: int) -> None:
        super().__init__()
        self.network, self.person = network, person
        self.register_buffer("class_weights", class_weights)

    def forward(self, features: Tensor, masks: Tensor) -> Tensor:
        log_p = at_map_size(self.network.classify(features.float())).log_softmax(1)
        known = F.nll_loss(
            log_p, masks.long(), self.class_weights, ignore_index=NOT_PERSON, reduction="sum"
        )
        person = log_p[:, self.person].exp().clamp(max=1 - 1e-4)
        not_person = -(torch.log1p(-person) * (masks == NOT_PERSON)).sum()
        return (known + not_person) / masks.numel()


class SegmenterTask:
    def __init__(
        self, config: SegmenterConfig, data: Path, out: Path, accelerator: Accelerator
    ) -> None:
        self._config, self._accelerator = config, accelerator
        self._names = class_names(data)
        if "person" not in self._names:
            raise UnseenError(f"{data / 'nyuv2' / 'classes.txt'} needs a line that says person")
        rooms, tuning = tuning_split(data, config.held_out)
        size = (config.width, config.height)
        self._network = from_dinov2(
            config.pretrained, len(self._names), *size, config.trained_blocks, config.head_channels
        )
        self._pixels = PixelsToIds(self._network, self._network.mean, self._network.std)
        self._pixels.to(accelerator.device)
        views = Views(rooms, pictures_in(data / "people"), self._names, *size)
        self._features, self._masks = self._cached_views(views, data, out)
        self._tuning = [
            (self._frozen([stretch(image, *size)]), resize_ids(mask, MODEL_WIDTH, MODEL_HEIGHT))
            for image, mask in (picture.read_room(self._names) for picture in tuning)
        ]
        self.objective: nn.Module = Objective(
            self._network, self._class_weights(), self._names.index("person")
        )

    def parameter_groups(self) -> list[dict[str, Any]]:
        trained = [(n, p) for n, p in self._network.named_parameters() if p.requires_grad]
        blocks = [parameter for name, parameter in trained if name.startswith("blocks.")]
        head = [parameter for name, parameter in trained if not name.startswith("blocks.")]
        return [{"params": head}, {"params": blocks, "lr": self._config.block_learning_rate}]

    def batch(self, rng: np.random.Generator) -> tuple[Tensor, ...]:
        chosen = rng.integers(len(self._masks), size=self._config.batch_size).tolist()
        return torch.stack([self._features[index] for index in chosen]), self._masks[chosen]

    def validate(self) -> float:
        confusion = Confusion(len(self._names))
        for features, mask in self._tuning:
            logits = self._network.classify(features.to(self._accelerator.device).float())
            confusion.add(mask, at_map_size(logits).argmax(1)[0].byte().cpu().numpy())
        return confusion.mean_iou()

    def snapshot(self) -> dict[str, Any]:
        return {
            "shape": asdict(self._network.shape),
            "labels": self._names,
            "weights": self._network.state_dict(),
        }

    def _frozen(self, images: Sequence[Pixels]) -> Tensor:
        frames = torch.from_numpy(np.stack(images)).to(self._accelerator.device)
        with torch.no_grad(), self._accelerator.autocast():
            return self._network.frozen_features(self._pixels.normalise(frames)).half().cpu()

    def _cached_views(self, views: Views, data: Path, out: Path) -> tuple[list[Tensor], Tensor]:
        """The frozen blocks are most of the cost, so each view passes through them once."""
        config, accelerator = self._config, self._accelerator
        keys = {"seed", "pretrained", "width", "height", "trained_blocks", "held_out"}
        recipe = f"{data.resolve()} {config.model_dump_json(include=keys)}"
        folder = out / f"views-{hashlib.sha256(recipe.encode()).hexdigest()[:8]}"
        folder.mkdir(exist_ok=True)
        shards = {
            folder / f"{span.start}-{span.stop}.pt": span
            for start in range(0, config.views, _SHARD)
            for span in [range(start, min(start + _SHARD, config.views))]
        }
        mine = list(shards)[accelerator.process_index :: accelerator.num_processes]
        missing = [path for path in mine if not path.exists()]
        for path in with_progress(missing, "Augmenting", accelerator.is_main_process):
            drawn = [views.draw(i, np.random.default_rng([config.seed, i])) for i in shards[path]]
            features = torch.cat([self._frozen([image]) for image, _ in drawn])
            masks = torch.from_numpy(np.stack([mask for _, mask in drawn]))
            save((features, masks), path)
        accelerator.wait_for_everyone()
        loaded = [torch.load(path, weights_only=True, mmap=True) for path in shards]
        return [view for part, _ in loaded for view in part], torch.cat([m for _, m in loaded])

    def _class_weights(self) -> Tensor:
        """Rare classes count for more, because mIoU counts every class alike."""
        counts = torch.bincount(self._masks.flatten())[: len(self._names)]
        shares = F.pad(counts, (0, len(self._names) - len(counts))).clamp(min=1) / counts.sum()
        weights = shares**-self._config.rare_class_boost
        weights /= (weights * shares).sum()
        # A person who is not there is worse than a slim outline.
        weights[self._names.index("person")] = weights.min()
        return weights
