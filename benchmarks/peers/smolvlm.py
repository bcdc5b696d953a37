"""SmolVLM2 on three raw frames, in transformers: what a user would run instead.

Each frame is one 512x512 tile, as in the model's video mode; tiling them would cost far more.
Run as a module on a clip, it describes the clip once and waits, so that its memory can be read.
"""

import sys
from collections.abc import Sequence
from pathlib import Path

import av
import cv2
import numpy as np
import torch
from numpy.typing import NDArray
from transformers import AutoModelForImageTextToText, AutoTokenizer

MODEL = "HuggingFaceTB/SmolVLM2-256M-Video-Instruct"
SIDE, TOKENS_PER_FRAME = 512, 64
WRITTEN_TOKENS = 24  # about as many as Q-BOT's sentence
REQUEST = "Describe in one sentence what the person does."

Frames = Sequence[NDArray[np.uint8]]


def three_frames(clip: Path) -> Frames:
    """The first, the middle and the last, in BGR."""
    with av.open(clip) as container:
        last = container.streams.video[0].frames - 1
        return [
            np.asarray(frame.to_ndarray(format="bgr24"), np.uint8)
            for index, frame in enumerate(container.decode(video=0))
            if index in (0, last // 2, last)
        ]


def pixel_values(frames: Frames) -> NDArray[np.float32]:
    """[frame, 3, side, side]. The model's own video processor needs torchvision."""
    return np.asarray(
        cv2.dnn.blobFromImages(frames, 1 / 127.5, (SIDE, SIDE), (127.5,) * 3, swapRB=True)
    )


def prompt(frames: int) -> str:
    edge = "<fake_token_around_image>"
    tile = f"{edge}<global-img>{'<image>' * TOKENS_PER_FRAME}{edge}"
    return f"<|im_start|>User:{tile * frames}{REQUEST}<end_of_utterance>\nAssistant:"


class InTransformers:
    def __init__(self, dtype: torch.dtype = torch.float32) -> None:
        self.tokenizer = AutoTokenizer.from_pretrained(MODEL)
        self.model = AutoModelForImageTextToText.from_pretrained(MODEL, dtype=dtype)

    def describe(self, frames: Frames) -> str:
        inputs = self.tokenizer(prompt(len(frames)), return_tensors="pt")
        tokens = self.model.generate(
            **inputs,
            pixel_values=torch.from_numpy(pixel_values(frames))[None].to(self.model.dtype),
            do_sample=False,
            use_cache=True,
            max_new_tokens=WRITTEN_TOKENS,
        )
        return str(self.tokenizer.decode(tokens[0, inputs["input_ids"].shape[1] :]))


if __name__ == "__main__":
    peer = InTransformers()
    print(repr(peer.describe(three_frames(Path(sys.argv[1])))), flush=True)
    sys.stdin.read()
