"""What the commands that work on a home's data have in common."""

import os
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from unseen.errors import UnseenError

if TYPE_CHECKING:
    from unseen.client import Client
    from unseen.config.home import Config
    from unseen.hub.database import Database
    from unseen.link import Link


@contextmanager
def opened(path: Path) -> Iterator[tuple["Config", "Database"]]:
    from unseen.config.reading import ConfigFile
    from unseen.hub.database import Database

    config = ConfigFile(path).config
    with _as_owner_of(config.data_dir), closing(Database(config.data_dir)) as database:
        yield config, database


@contextmanager
def local_client(config: Path, authority: str | None) -> Iterator["Client"]:
    """Whoever can write the diary may pair. The token is not stored, and is revoked after."""
    from unseen.client import Client, Pairing
    from unseen.hub.addresses import local_host, own_names
    from unseen.hub.certificates import trusted_for
    from unseen.hub.invitation import ports
    from unseen.hub.phones import Phones
    from unseen.link import with_port

    with opened(config) as (home, database):
        address = with_port(local_host(home.listen), ports(home, database)[1])
        phones = Phones(database)
        pairing = Pairing(address=address, authority=authority or trusted_for(home))
        pairing.server_name = own_names(home.listen)[0] if home.listen.certificate else "localhost"
        pairing.phone_id, pairing.token = phones.pair(phones.new_code(), "terminal on the device")
        try:
            with Client(pairing, patience=3) as client:
                yield client
        finally:
            with suppress(UnseenError):
                phones.revoke(pairing.phone_id)


def show_link(link: "Link") -> None:
    """The link is the result; the QR code is for whoever is looking."""
    import io

    import segno

    code = io.StringIO()
    is_unicode = "utf" in (sys.stderr.encoding or "").lower()
    segno.make_qr(str(link), error="l").terminal(code, compact=is_unicode, border=2)
    # White on black, whatever the terminal's theme: some cameras cannot read an inverted code.
    paint = "\x1b[97;40m{}\x1b[0m" if sys.stderr.isatty() else "{}"
    print(*map(paint.format, code.getvalue().splitlines()), sep="\n", file=sys.stderr, flush=True)
    print(link, flush=True)


@contextmanager
def _as_owner_of(folder: Path) -> Iterator[None]:
    """Under sudo, make no file that the service cannot then read."""
    if os.geteuid() != 0 or not folder.exists():
        yield
        return
    previous = os.getegid()
    os.setegid(folder.stat().st_gid)
    os.seteuid(folder.stat().st_uid)
    try:
        yield
    finally:
        os.seteuid(0)
        os.setegid(previous)
