"""`unseen backup` and `unseen restore`."""

import tempfile
from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from unseen.cli.options import DEFAULT_CONFIG, ConfigOption
from unseen.cli.resident import say
from unseen.config.reading import ConfigFile
from unseen.files.ownership import as_owner_of
from unseen.files.writing import write_whole
from unseen.hub.auth.certificates import AUTHORITY, AUTHORITY_KEY, SERVER
from unseen.hub.store.backups import Restoration, back_up, open_backup
from unseen.hub.store.data_folder import CAMERAS
from unseen.hub.store.database import Database
from unseen.hub.store.lock import alone_in


def backup(
    file: Annotated[Path, typer.Argument(help="It may replace an earlier backup.")],
    config: ConfigOption = DEFAULT_CONFIG,
) -> None:
    folder = ConfigFile(config).config.data_dir
    with as_owner_of(folder):  # under sudo, the file itself is then written as root
        database = Database(folder, must_exist=True)
    with closing(database):
        kept = (folder / name for name in (AUTHORITY_KEY, CAMERAS))
        count = back_up(database, file, {p.name: p.read_bytes() for p in kept if p.exists()})
    say(f"Saved {count:,} events in {file}. It holds the device's key too, so keep it private.")


def restore(
    file: Annotated[Path, typer.Argument(help="From `unseen backup`, or a copy of diary.db.")],
    config: ConfigOption = DEFAULT_CONFIG,
) -> None:
    folder = ConfigFile(config).config.data_dir
    with (
        closing(open_backup(file)) as source,
        as_owner_of(folder),
        alone_in(folder),
        tempfile.TemporaryDirectory(prefix=".restore-", dir=folder) as staging,
    ):
        restoration = Restoration(source, Path(staging))
        aside = restoration.replace_diary_in(folder)
        _restore_files(restoration, folder)
    say(f"Restored {restoration.events:,} events.")
    if aside:
        say(f"The diary that was there is now in {aside}; delete it when you no longer need it.")
    if not restoration.keeps_phones:
        say("The phones are those of the backup; check them with `unseen phones`.")


def _restore_files(restoration: Restoration, folder: Path) -> None:
    files = restoration.files
    if CAMERAS in files and not (folder / CAMERAS).exists():
        write_whole(folder / CAMERAS, files[CAMERAS])
    # The backup's phones trust the backup's authority.
    is_wanted = not (restoration.keeps_phones and (folder / AUTHORITY_KEY).exists())
    if AUTHORITY_KEY in files and is_wanted:
        for made_from_it in (AUTHORITY, SERVER):
            (folder / made_from_it).unlink(missing_ok=True)
        write_whole(folder / AUTHORITY_KEY, files[AUTHORITY_KEY])
