"""A sensor and a worker for one clip."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from pydantic import ValidationError

from unseen import wire
from unseen.cli.resident import say
from unseen.device.profiles import profile_for
from unseen.errors import UnseenError, first_problem
from unseen.hub.qbot_client import QBotClient
from unseen.hub.sensor_client import SensorClient
from unseen.inference.backends import InferenceSettings, Plan, prepare
from unseen.inference.bundle import WEIGHTS, Bundle
from unseen.qbot.dialog import Mind
from unseen.qbot.messages import Style
from unseen.qbot.sandbox import SECCOMP


@contextmanager
def look_at(
    clip: Path, bundle: Path | None, backend: str, style: Style
) -> Iterator[tuple[Mind, dict[str, object]]]:
    """Q-BOT with the clip's maps before it, and what `--json` tells of the run."""
    models = Bundle(bundle)
    plan = _plan(backend, models, style)
    with closing(QBotClient(models, plan, style)) as worker:
        with closing(SensorClient(models, plan)) as sensor:
            # A half-copied bundle is caught here. The weights are checked by whoever loads them.
            for name in sorted(models.manifest.sha256.keys() - WEIGHTS.values()):
                models.file(name)
            seen = sensor.read_clip(clip)
        if plan.reason:
            say(plan.reason)
        if seen.cut_off:
            where = f"{seen.end_seconds:.1f} s"
            say(f"{clip} is cut off; using its last frame that decodes, at {where}.")
        isolation = worker.ready.isolation
        if isolation != SECCOMP:
            say("Isolation: Q-BOT has its own process, but no lock; seccomp needs Linux.")
        mind = worker.mind(wire.from_seen(seen.start, seen.end))
        yield mind, {"cut_off": seen.cut_off, "isolation": isolation}


def _plan(backend: str, models: Bundle, style: Style) -> Plan:
    try:
        asked = InferenceSettings.model_validate({} if backend == "auto" else {"backend": backend})
    except ValidationError as error:
        raise UnseenError(first_problem(error)) from None
    return prepare(profile_for("auto").fill(asked), models, say, models.models(style))
