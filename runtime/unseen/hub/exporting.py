"""The diary as JSON, CSV or plain lines."""

import csv
import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from datetime import datetime, tzinfo
from typing import Any, TextIO

from google.protobuf.timestamp_pb2 import Timestamp

from unseen import wire
from unseen.hub.diary import seconds
from unseen.qbot.messages import Description, Turn, printable
from unseen.v1 import home_pb2 as api

Record = dict[str, Any]

_COLUMNS = "id camera started ended cause state not_asked description review seen dialog".split()
# Where the separator is a semicolon or a tab, a spreadsheet also starts a cell after one of those.
_FORMULA = re.compile(r"""(^|[;\t\r\n])(?=[\s"]*[=+\-@＝＋－＠])""")


def dialog_record(description: Description | None, turns: Sequence[Turn]) -> Record:
    """What `describe --json` and `events --json` have in common."""
    blank: Record = {"text": None, "seen": None, "told": [], "graph": [], "review": None}
    fields: Record = asdict(description) if description else blank
    dialog = [{"question": turn.question.text, "answer": turn.answer} for turn in turns]
    return {"description": fields.pop("text"), "dialog": dialog} | fields


def record(event: api.Event, zone: tzinfo | None) -> Record:
    description = wire.to_description(event.description) if event.description.text else None
    return {
        "id": event.id,
        "camera": event.camera,
        "started": _local(event.started, zone),
        "ended": _local(event.ended, zone),
        "cause": event.cause,
        "state": api.Event.State.Name(event.state).lower(),
        "not_asked": event.not_asked or None,
        "question": event.question.text or None,
        **dialog_record(description, wire.to_turns(event.turns)),
        "scene": asdict(wire.to_scene(event.scene)),
    }


def write_json(records: Iterable[Record], out: TextIO) -> None:
    out.write("[")
    for index, found in enumerate(records):
        out.write(f"{',' if index else ''}\n{json.dumps(found)}")
    out.write("]\n")


def write_csv(records: Iterable[Record], out: TextIO) -> None:
    out.write("\ufeff")  # or Excel takes UTF-8 for another encoding
    writer = csv.writer(out, quoting=csv.QUOTE_MINIMAL)
    writer.writerow(_COLUMNS)
    for found in records:
        turns = (f"Q: {t['question']}\nA: {t['answer'] or '(skipped)'}" for t in found["dialog"])
        cells = found | {"dialog": "\n".join(turns)}
        writer.writerow(_as_text(str(cells[key] or "")) for key in _COLUMNS)


def write_lines(records: Iterable[Record], out: TextIO) -> None:
    for found in records:
        when = found["started"][:16].replace("T", " ")
        text = found["description"] or found["question"] or ""
        mark = "" if found["state"] == "answered" else f" [{found['state'].replace('_', ' ')}]"
        out.write(printable(f"{found['id']}  {when}  {found['camera']}  {text}{mark}") + "\n")


def _as_text(cell: str) -> str:
    return _FORMULA.sub(r"\1'", cell.replace("\0", " "))


def _local(stamp: Timestamp, zone: tzinfo | None) -> str:
    return datetime.fromtimestamp(seconds(stamp)).astimezone(zone).isoformat(timespec="seconds")
