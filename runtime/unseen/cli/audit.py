"""`unseen audit`: the guarantee, shown on this device."""

import json
import os
import sys
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from unseen.cli.home_data import opened
from unseen.cli.options import DEFAULT_CONFIG, JsonOption
from unseen.cli.resident import say
from unseen.diagnostics.audit import processes, storage
from unseen.errors import UnseenError
from unseen.hub.store.lock import hub_in
from unseen.inference.bundle import Bundle

if TYPE_CHECKING:
    from unseen.diagnostics.audit.faces import FaceAudit

_MARKS = {True: "ok", False: "FAIL", None: ""}


def audit(
    config: Annotated[
        Path | None, typer.Option(envvar="UNSEEN_CONFIG", help="Examine this home as well.")
    ] = None,
    faces: Annotated[
        Path | None, typer.Option(help="Measure face recognition with this folder of faces.")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    if sys.platform != "linux":
        raise UnseenError("the audit needs Linux, as does the lock that it examines")
    config = config or (DEFAULT_CONFIG if DEFAULT_CONFIG.exists() else None)
    bundle, of_home = None, []
    if config:
        with opened(config) as (home, database):
            bundle, kept = home.bundle, list(storage.stored(database))
        hub = hub_in(home.data_dir)
        of_home = [*(processes.running(hub, home.data_dir) if hub else ()), *kept]
    else:
        say("Add --config FILE to see what a home has stored.")
    findings = [*processes.tried(Bundle(bundle)), *of_home]
    rates = _face_rates(faces, bundle) if faces else None
    if as_json:
        listed = [asdict(finding) for finding in findings]
        print(json.dumps({"findings": listed, "faces": asdict(rates) if rates else None}))
    else:
        for finding in findings:
            print(f"{_MARKS[finding.holds]:<5}{finding.subject}: {finding.fact}")
        if rates:
            _print_rates(rates)
        else:
            say("Add --faces DIR to measure what label maps give away of a face.")
    if any(finding.holds is False for finding in findings):
        raise typer.Exit(1)


def _face_rates(folder: Path, bundle: Path | None) -> "FaceAudit":
    os.environ["OPENCV_LOG_LEVEL"] = "SILENT"
    from unseen.diagnostics.audit.faces import audit_faces
    from unseen.sensor.segmenter import Segmenter

    say("Segmenting the faces...")
    return audit_faces(folder, Segmenter.load(bundle))


def _print_rates(audit: "FaceAudit") -> None:
    print(f"\n{audit.held_out} faces of {audit.people} people; chance is {1 / audit.people:.1%}")
    print(f"{'':<12}{'face found':>12}{'stock recogniser':>18}{'fitted classifier':>19}")
    for name, rates in (("pictures", audit.pictures), ("label maps", audit.maps)):
        print(f"{name:<12}{rates.detected:>12.1%}{rates.stock:>18.1%}{rates.fitted:>19.1%}")
