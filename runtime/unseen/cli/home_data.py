"""Opening a home's config and diary, for the commands that work on them."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from unseen.config.reading import ConfigFile
from unseen.config.schema import Config
from unseen.files.ownership import as_owner_of
from unseen.hub.store.database import Database


@contextmanager
def opened(path: Path, must_exist: bool = False) -> Iterator[tuple[Config, Database]]:

    config = ConfigFile(path).config
    with as_owner_of(config.data_dir), closing(Database(config.data_dir, must_exist)) as database:
        yield config, database
