"""Where the `unseen` command starts."""

import sys
from contextlib import nullcontext

from unseen.ipc.launching import launched_ahead


def main() -> None:
    asked = next((word for word in sys.argv[1:] if not word.startswith("-")), "")
    # Before any other import, so that the children load their code meanwhile.
    with launched_ahead() if asked == "describe" else nullcontext():
        from unseen.cli.app import run

        run(asked)
