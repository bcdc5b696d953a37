"""`unseen events` and `unseen forget`."""

import io
import sys
from datetime import datetime
from typing import Annotated

import typer

from unseen.cli.home_data import opened
from unseen.cli.options import DEFAULT_CONFIG, ConfigOption
from unseen.cli.resident import say
from unseen.config.integrations import Mqtt
from unseen.config.reading import ConfigFile
from unseen.dialog.messages import checked_text, printable
from unseen.errors import UnseenError, one_line
from unseen.hub.limits import check_search
from unseen.hub.store import erasing, exporting
from unseen.hub.store.data_folder import SET_ASIDE
from unseen.hub.store.diary import Diary
from unseen.hub.store.digest import digest_of
from unseen.hub.store.lock import is_served
from unseen.hub.store.rescue import rescued
from unseen.v1.home_pb2 import DigestRequest

CameraOption = Annotated[str | None, typer.Option(help="Only this camera's events.")]


def events(
    config: ConfigOption = DEFAULT_CONFIG,
    search: Annotated[str, typer.Option(help="Only events with all of these words.")] = "",
    camera: CameraOption = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print a JSON list.")] = False,
    as_csv: Annotated[bool, typer.Option("--csv", help="Print CSV for a spreadsheet.")] = False,
) -> None:
    if as_json and as_csv:
        raise UnseenError("choose --json or --csv, not both")
    check_search(checked_text(search, "the search"))
    write = exporting.write_json if as_json else exporting.write_lines
    if as_csv:
        write = exporting.write_csv
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8", newline="")
    with opened(config) as (home, database):
        write(
            rescued(database, search, checked_text(camera or "", "the camera")),
            home.time_zone,
            sys.stdout,
        )
    if lost := len(database.damaged_events):
        say(f"unseen: damaged events that were left out: {lost}; see `unseen doctor`")
        raise typer.Exit(1)


def digest(
    day: Annotated[str, typer.Argument(help="Such as 2027-03-28; today if left out.")] = "",
    config: ConfigOption = DEFAULT_CONFIG,
) -> None:
    request = DigestRequest(day=day.encode(errors="replace").decode())
    with opened(config) as (home, database):
        found = digest_of(Diary(database), request, home.time_zone)
    print(printable(f"{found.day}  {found.text}"))


def forget(
    ids: Annotated[
        list[int] | None, typer.Argument(min=1, max=2**32, help="As `unseen events` shows them.")
    ] = None,
    config: ConfigOption = DEFAULT_CONFIG,
    camera: CameraOption = None,
    before: Annotated[
        datetime | None,
        typer.Option(formats=["%Y-%m-%d", "%Y-%m-%d %H:%M"], help="Only events before this."),
    ] = None,
    everything: Annotated[bool, typer.Option("--all", help="The whole diary.")] = False,
) -> None:
    if everything == bool(ids or camera is not None or before):
        raise UnseenError("say what to erase: event ids, --camera or --before; or else --all alone")
    with opened(config, must_exist=True) as (home, database):
        moment = before.replace(tzinfo=home.time_zone).timestamp() if before else None
        count = erasing.forget(database, ids or (), camera, moment)
        identity = database.setting("identity")
    if not count and (ids or camera is not None):
        raise UnseenError("no event matches, so nothing was erased; `unseen events` lists them")
    say(f"Erased {count} event{'' if count == 1 else 's'}.")
    if (aside := home.data_dir / SET_ASIDE).exists():
        say(f"Earlier diaries in {aside} were not searched; delete them, or use --all.")
    if home.mqtt and not is_served(home.data_dir):
        _clear_broker(ConfigFile(config), home.mqtt, identity)


def _clear_broker(file: ConfigFile, settings: Mqtt, identity: str) -> None:
    from unseen.integrations.mqtt.withdrawing import withdraw_sentences  # few homes need it

    try:
        withdraw_sentences(file.with_password(settings, "mqtt"), identity, file.config.cameras)
    except (UnseenError, OSError) as error:
        say("The MQTT broker keeps each camera's last sentence until `unseen serve` reaches it.")
        say(one_line(error))
    else:
        say("The sentences that the MQTT broker had retained are cleared too.")
