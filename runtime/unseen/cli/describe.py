"""`unseen describe`: the hub for one clip, with the terminal as the resident's phone."""

import json
from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer
from pydantic import ValidationError

from unseen import wire
from unseen.cli import resident
from unseen.cli.options import BundleOption, JsonOption
from unseen.device.profiles import profile_for
from unseen.errors import UnseenError, first_problem
from unseen.hub.exporting import dialog_record
from unseen.hub.qbot_client import QBotClient
from unseen.hub.sensor_client import SensorClient
from unseen.inference.backends import InferenceSettings, Plan, prepare
from unseen.inference.bundle import WEIGHTS, Bundle
from unseen.qbot.dialog import Dialog
from unseen.qbot.messages import DEFAULT_QUESTIONS, MAX_QUESTIONS
from unseen.qbot.sandbox import SECCOMP


def describe(
    clip: Annotated[Path, typer.Argument(help="A video file.")],
    questions: Annotated[
        int, typer.Option(min=0, max=MAX_QUESTIONS, help="Ask this many at most.")
    ] = DEFAULT_QUESTIONS,
    answers: Annotated[
        Path | None, typer.Option(help="Take one answer a line from this file; an empty one skips.")
    ] = None,
    review: Annotated[
        bool, typer.Option("--review", help="Ask to confirm or correct the sentence.")
    ] = False,
    bundle: BundleOption = None,
    backend: Annotated[str, typer.Option(help="auto, cpu or tensorrt.")] = "auto",
    as_json: JsonOption = False,
) -> None:
    """Look at a clip's first and last frame, ask about it, and print what happened."""
    clip.stat()
    prepared = resident.read_answers(answers) if answers else None
    models = Bundle(bundle)
    plan = _plan(backend, models)
    with closing(QBotClient(models, plan)) as worker:
        with closing(SensorClient(models, plan)) as sensor:
            # A half-copied bundle is caught here. The weights are checked by whoever loads them.
            for name in sorted(models.manifest.sha256.keys() - WEIGHTS.values()):
                models.file(name)
            seen = sensor.read_clip(clip)
        if plan.reason:
            resident.say(plan.reason)
        if seen.cut_off:
            where = f"{seen.end_seconds:.1f} s"
            resident.say(f"{clip} is cut off; using its last frame that decodes, at {where}.")
        isolation = worker.ready.isolation
        if isolation != SECCOMP:
            resident.say("Isolation: Q-BOT has its own process, but no lock; seccomp needs Linux.")
        # Answers that are already written should not be lost to an early stop.
        fewest = min(len(prepared), questions) if prepared else 1
        mind = worker.mind(wire.from_maps(seen.start, seen.end), seen.start.names)
        dialog = Dialog(mind, questions, fewest)
        if prepared is None:
            resident.answer_in_terminal(dialog)
        else:
            resident.answer_from(prepared, dialog)
        if review:
            resident.review_in_terminal(dialog)
        description = dialog.describe()
    run = {"cut_off": seen.cut_off, "isolation": isolation}
    whole = dialog_record(description, dialog.turns) | run
    print(json.dumps(whole) if as_json else description.text)


def _plan(backend: str, models: Bundle) -> Plan:
    try:
        asked = InferenceSettings.model_validate({} if backend == "auto" else {"backend": backend})
    except ValidationError as error:
        raise UnseenError(first_problem(error)) from None
    return prepare(profile_for("auto").fill(asked), models, resident.say)
