"""Bring a picture to the segmenter's input size, the same way in training and on the device."""

import cv2
import numpy as np
from numpy.typing import NDArray


def stretch(image: NDArray[np.uint8], width: int, height: int) -> NDArray[np.uint8]:
    """Resize without keeping the aspect, so that no part of the frame is cropped away."""
    # Area averaging is fast only at whole ratios, so halve first and let bilinear finish.
    while image.shape[1] >= 2 * width and image.shape[0] >= 2 * height:
        even = image[: image.shape[0] // 2 * 2, : image.shape[1] // 2 * 2]
        image = np.asarray(cv2.resize(even, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA))
    return np.asarray(cv2.resize(image, (width, height), interpolation=cv2.INTER_LINEAR))


def resize_ids(ids: NDArray[np.uint8], width: int, height: int) -> NDArray[np.uint8]:
    return np.asarray(cv2.resize(ids, (width, height), interpolation=cv2.INTER_NEAREST_EXACT))
