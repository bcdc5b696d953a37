"""`unseen init`: from a camera's address to a config that works."""

import json
import shlex
import sys
from pathlib import Path
from typing import Annotated

import typer
from pydantic import ValidationError

from unseen.cli import resident
from unseen.cli.map_drawing import drawn
from unseen.cli.resident import say
from unseen.config.cameras import Camera
from unseen.diagnostics.camera_trial import view_from
from unseen.errors import UnseenError, first_problem
from unseen.files.writing import write_whole

_SOURCE = "Which camera? An rtsp:// or http:// address with its password, 0 for USB, or csi://0."
_TEMPLATE = """\
# docs/config.md explains every key.
data_dir: unseen-data  # beside this file
listen:
  host: {host}  # 127.0.0.1 is this device alone; 0.0.0.0 lets phones in
asking:
  quiet_hours: 22:00-07:00  # or off
cameras:
  {name}:
    source: {source}
"""


def init(
    config: Annotated[Path, typer.Option(envvar="UNSEEN_CONFIG", help="The file to write.")] = Path(
        "home.yaml"
    ),
    source: Annotated[str | None, typer.Option(help="The camera; asked for if left out.")] = None,
    name: Annotated[str | None, typer.Option(help="Its name, such as kitchen.")] = None,
    lan: Annotated[bool | None, typer.Option(help="Let phones on the network in.")] = None,
) -> None:
    if config.exists() or config.is_symlink():
        raise UnseenError(f"{config} exists; edit it, or name a new file with --config")
    cameras: list[Camera] = []
    if source is not None:
        cameras.append(_tried(source))
    elif not resident.prompt(_SOURCE, lambda typed: cameras.append(_tried(typed))):
        raise UnseenError("no camera was given, so nothing was written")
    names = [] if name is None else [_checked_name(name)]
    if not names:
        resident.prompt("Its name? [camera]", lambda typed: names.append(_checked_name(typed)))
    replies: list[str] = []
    if lan is None:
        resident.prompt("Let phones on this network connect? [y/N]", replies.append)
        lan = "".join(replies).strip().lower() in ("y", "yes")
    text = _TEMPLATE.format(
        host="0.0.0.0" if lan else "127.0.0.1",
        name=json.dumps(names[0] if names else "camera", ensure_ascii=False),
        source=json.dumps(cameras[0].source, ensure_ascii=False),
    )
    write_whole(config, text.encode())
    print(config)
    option = f"--config {shlex.quote(str(config))}"
    say(f"Next: `unseen serve {option}`, and in another terminal `unseen pair {option}`.")


def _checked_name(typed: str) -> str:
    name = typed.strip() or "camera"
    if len(name) > 64 or not name.isprintable() or name == "<<":
        raise UnseenError("a camera's name is up to 64 letters, digits, spaces and signs")
    return name


def _tried(typed: str) -> Camera:

    source = typed.strip()
    if source[:1] in ("'", '"') and source.endswith(source[0]):  # as pasted or dropped
        source = source[1:-1]
    if not source.isprintable():
        raise UnseenError("the camera's address has a character that cannot be printed")
    try:
        camera = Camera.model_validate({"source": source}).with_password()
    except ValidationError as error:
        raise UnseenError(first_problem(error).replace("Value error, ", "")) from None
    say("Trying it...")
    say(drawn(view_from(camera), sys.stderr.isatty()))
    say("This is all that unseen keeps of a picture.")
    return camera
