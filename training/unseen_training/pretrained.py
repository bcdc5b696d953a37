"""Files of a pretrained model, from a folder or the Hugging Face hub."""

from pathlib import Path

from huggingface_hub import hf_hub_download
from huggingface_hub.errors import EntryNotFoundError

from unseen.errors import UnseenError


def pretrained_file(model: str, filename: str) -> Path:
    if Path(model).is_dir():
        return Path(model) / filename
    try:
        return Path(hf_hub_download(model, filename))
    except (OSError, ValueError, EntryNotFoundError) as error:
        reason = str(error).splitlines()[0]
        raise UnseenError(f"cannot get {filename} of {model}: {reason}") from None
