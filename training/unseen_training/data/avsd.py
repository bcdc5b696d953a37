"""Dialogs in AVSD's official format."""

from pathlib import Path

from pydantic import BaseModel, ValidationError

from unseen.errors import UnseenError, first_problem


class Round(BaseModel):
    question: str
    answer: str


class Recording(BaseModel):
    image_id: str
    dialog: list[Round]
    caption: str = ""
    summary: str = ""


class _File(BaseModel):
    dialogs: list[Recording]


def load_dialogs(data: Path, split: str, summarised_only: bool = True) -> list[Recording]:
    """The dialogs of `avsd/<split>.json`."""
    path = data / "avsd" / f"{split}.json"
    try:
        dialogs = _File.model_validate_json(path.read_text(encoding="utf-8-sig")).dialogs
    except ValidationError as error:
        raise UnseenError(f"{path} is not in AVSD's format: {first_problem(error)}") from None
    if not (usable := [dialog for dialog in dialogs if dialog.summary.strip() and dialog.dialog]):
        raise UnseenError(f"{path} has no dialog with a summary")
    return usable if summarised_only else [dialog for dialog in dialogs if dialog.dialog]
