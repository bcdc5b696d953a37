"""The commands of `unseen`, and how their errors end it."""

import gc
import io
import os
import sys
from importlib import import_module
from typing import Annotated

import typer

from unseen.errors import UnseenError, one_line
from unseen.hub.launching import LEAN_LIBRARIES, ChildDied

_MODULES = {
    "demo": "serve",
    "init": "init",
    "serve": "serve",
    "pair": "pairing",
    "phones": "pairing",
    "answer": "answer",
    "events": "diary",
    "digest": "diary",
    "forget": "diary",
    "nudge": "nudge",
    "doctor": "doctor",
    "bench": "bench",
    "audit": "audit",
    "build-engines": "build_engines",
    "describe": "describe",
    "segment": "segment",
}


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"unseen {version('unseen')}")
        raise typer.Exit


def _options(
    show_version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Print the version.")
    ] = False,
) -> None:
    """A smart-home camera runtime that keeps no pictures."""


def _add_commands(app: typer.Typer, asked: str) -> None:
    """A built-in command loads no other, so that it starts sooner."""
    for name in [asked] if asked in _MODULES else _MODULES:
        module = import_module(f"unseen.cli.{_MODULES[name]}")
        app.command(name)(getattr(module, name.replace("-", "_")))
    if asked in _MODULES:
        return
    from importlib.metadata import entry_points

    for entry in entry_points(group="unseen.commands"):
        command = entry.load()
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=entry.name)
        else:
            app.command(entry.name)(command)


def run(asked: str) -> None:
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
    if asked in _MODULES:  # training may want the threads
        os.environ.update(LEAN_LIBRARIES)
    _add_commands(app, asked)
    gc.freeze()  # modules are never garbage, and searching them would hold up the exit
    try:
        app(prog_name="unseen")
    except (UnseenError, OSError) as error:
        print(f"unseen: {one_line(error)}", file=sys.stderr)
        sys.exit(2)
    except ChildDied as error:
        sys.exit(f"unseen: {error}")
