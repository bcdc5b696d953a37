"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

BundleOption = Annotated[
    Path | None, typer.Option(help="A bundle folder, in place of the default models.")
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print the result as one JSON object.")]

DEFAULT_CONFIG = Path("/etc/unseen/home.yaml")
ConfigOption = Annotated[
    Path, typer.Option("--config", envvar="UNSEEN_CONFIG", help="The home's YAML config.")
]
