"""Photo files in, label map files out."""

from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

from unseen.errors import UnseenError
from unseen.scene.label_map import MAX_HEIGHT, MAX_WIDTH, LabelMap
from unseen.sensor.limits import check_frame_size, too_large

_LARGEST_FILE = 300_000_000  # bytes; an uncompressed 8K frame at 16 bits is smaller


def read_photo(path: Path, flags: int = cv2.IMREAD_COLOR) -> NDArray[np.uint8]:
    """BGR bytes, turned as the EXIF data says, without any alpha channel."""
    image = None
    if 0 < path.stat().st_size <= _LARGEST_FILE:
        try:
            image = cv2.imdecode(np.fromfile(path, np.uint8), flags)
        except cv2.error as error:
            if "CV_IO_MAX_IMAGE" in str(error):
                raise too_large(str(path)) from None
    if image is None:
        raise UnseenError(f"{path} is not a whole picture; use JPEG, PNG, WebP, TIFF or BMP")
    check_frame_size(image.shape[1], image.shape[0], str(path))
    return np.asarray(image)


def write_map(label_map: LabelMap, path: Path) -> None:
    """A grey PNG whose values are the class ids. It replaces only an earlier map."""
    if path.exists() and not _is_map(path):
        raise UnseenError(f"{path} exists and is not a label map; choose another --out")
    path.write_bytes(cv2.imencode(".png", label_map.ids)[1].tobytes())


def _is_map(path: Path) -> bool:
    try:
        image = read_photo(path, cv2.IMREAD_UNCHANGED)
    except UnseenError:
        return False
    return image.ndim == 2 and image.shape[0] <= MAX_HEIGHT and image.shape[1] <= MAX_WIDTH
