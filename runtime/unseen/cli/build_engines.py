"""`unseen build-engines`: compile the models for this machine's GPU ahead of the first start."""

from collections.abc import Mapping
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from pydantic import ValidationError

from unseen.cli.options import BundleOption
from unseen.cli.resident import say
from unseen.errors import UnseenError, first_problem

if TYPE_CHECKING:
    from unseen.inference.settings import InferenceSettings


def build_engines(
    config: Annotated[
        Path | None,
        typer.Option(envvar="UNSEEN_CONFIG", help="Build what this home would run."),
    ] = None,
    out: Annotated[
        Path | None, typer.Option(help="The engines' folder, in place of the cache.")
    ] = None,
    precision: Annotated[str | None, typer.Option(help="fp32, fp16 or int8.")] = None,
    workspace_mb: Annotated[
        int | None, typer.Option(help="The most scratch memory for one engine.")
    ] = None,
    bundle: BundleOption = None,
) -> None:
    """Build the TensorRT engines that are missing or stale, and compare them with the CPU."""
    from unseen.device.service_user import become_owner_of
    from unseen.inference.backends import GpuError, probe
    from unseen.inference.bundle import MODELS, Bundle
    from unseen.inference.engine_client import engines_from_child

    given = {"engine_cache": out, "precision": precision, "workspace_mb": workspace_mb}
    settings, home_bundle = _settings(config, given)
    source, obstacle = Bundle(bundle or home_bundle), None
    if config:
        # Under sudo, leave a cache that the service can still rebuild in.
        folder = settings.engine_folder()
        become_owner_of(next(path for path in (folder, *folder.parents) if path.exists()))
    try:
        probe()
    except GpuError as error:
        obstacle = error
    if obstacle and find_spec("tensorrt_rtx_bindings") is None:
        raise UnseenError(
            f"no engines can be built: {obstacle}; on a Jetson, install unseen with its jetson "
            "extra in an environment made with --system-site-packages"
        )
    try:
        engines = engines_from_child(settings, source, list(MODELS), say, build_only=bool(obstacle))
    except GpuError as error:
        raise UnseenError(str(error)) from None
    for graph, engine in engines.items():
        print(engine.path)
        if engine.disagreement is not None:
            say(f"The {graph} differs from the CPU's by {engine.disagreement:.2%}.")
    if obstacle:
        say(
            f"These engines were built with TensorRT-RTX, because {obstacle}. "
            "They were not run or checked, and unseen will not use them."
        )


def _settings(
    config: Path | None, given: Mapping[str, object]
) -> tuple["InferenceSettings", Path | None]:
    """The options, over the home's settings, over the board's; and the home's bundle."""
    from unseen.config.reading import ConfigFile
    from unseen.device.profiles import profile_for
    from unseen.inference.settings import InferenceSettings

    home = ConfigFile(config).config if config else None
    usual = home.inference() if home else profile_for("auto").fill(InferenceSettings())
    keys = usual.model_dump() | {key: value for key, value in given.items() if value is not None}
    try:
        return InferenceSettings.model_validate(keys), home.bundle if home else None
    except ValidationError as error:
        raise UnseenError(first_problem(error)) from None
