"""The `unseen` command."""

import io
import os
import sys
from collections.abc import Callable
from importlib.metadata import entry_points, version
from typing import Annotated

import typer

from unseen.cli.answer import answer
from unseen.cli.audit import audit
from unseen.cli.bench import bench
from unseen.cli.build_engines import build_engines
from unseen.cli.describe import describe
from unseen.cli.diary import digest, events, forget
from unseen.cli.doctor import doctor
from unseen.cli.init import init
from unseen.cli.nudge import nudge
from unseen.cli.pairing import pair, phones
from unseen.cli.segment import segment
from unseen.cli.serve import demo, serve
from unseen.errors import UnseenError, one_line
from unseen.hub.child import ChildDied

_COMMANDS: list[Callable[..., None]] = [
    *(demo, init, serve, pair, phones, answer, events, digest, forget, nudge),
    *(doctor, bench, audit, build_engines, describe, segment),
]


def _show_version(asked: bool) -> None:
    if asked:
        print(f"unseen {version('unseen')}")
        raise typer.Exit


def _options(
    show_version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Print the version.")
    ] = False,
) -> None:
    """A smart-home camera runtime that keeps no pictures."""


def main() -> None:
    # gRPC reads these as it loads. It would log each failed handshake, and each child that starts.
    os.environ.setdefault("GRPC_VERBOSITY", "NONE")
    os.environ.setdefault("GRPC_ENABLE_FORK_SUPPORT", "0")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    # A traceback with local variables could show pixels or answers.
    app = typer.Typer(
        callback=_options,
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    for built_in in _COMMANDS:
        app.command()(built_in)
    for entry in entry_points(group="unseen.commands"):
        command = entry.load()
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=entry.name)
        else:
            app.command(entry.name)(command)
    try:
        app(prog_name="unseen")
    except (UnseenError, OSError) as error:
        print(f"unseen: {one_line(error)}", file=sys.stderr)
        sys.exit(2)
    except ChildDied as error:
        sys.exit(f"unseen: {error}")
