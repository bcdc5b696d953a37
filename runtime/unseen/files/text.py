"""Text files that people write."""

import json
import re
from pathlib import Path

from unseen.errors import UnseenError

LARGEST_FILE = 1_000_000  # bytes


def read_lines(path: Path, advice: str, largest: int = LARGEST_FILE) -> list[str]:
    """UTF-8 or UTF-16, with any line ending."""
    with path.open("rb") as file:
        data = file.read(largest + 1)
    if len(data) > largest:
        raise UnseenError(f"{path} is above {largest:,} bytes; {advice}")
    try:
        text = data.decode(json.detect_encoding(data))
    except UnicodeDecodeError:
        raise UnseenError(f"{path} is not Unicode text; save it as UTF-8") from None
    if "\0" in text:
        raise UnseenError(f"{path} is not a text file; {advice}")
    lines = re.split(r"\r*\n|\r", text.removesuffix("\x1a"))
    return lines if lines[-1] else lines[:-1]
