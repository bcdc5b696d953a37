"""Under sudo, act as the service's user: see what it sees, and make no file that it cannot read."""

import os
import pwd
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path


@contextmanager
def as_owner_of(folder: Path) -> Iterator[None]:
    """Root comes back when the block ends."""
    group, groups = os.getegid(), os.getgroups()
    if not (owner := _join_owners_groups(folder)):
        yield
        return
    os.setegid(owner.st_gid)
    os.seteuid(owner.st_uid)
    try:
        yield
    finally:
        os.seteuid(0)
        os.setegid(group)
        os.setgroups(groups)


def become_owner_of(folder: Path) -> None:
    """For good, so that no child process is root either."""
    if owner := _join_owners_groups(folder):
        with suppress(KeyError):
            os.environ["HOME"] = pwd.getpwuid(owner.st_uid).pw_dir
        os.setgid(owner.st_gid)
        os.setuid(owner.st_uid)


def _join_owners_groups(folder: Path) -> os.stat_result | None:
    """Root can open a camera or a GPU that the service cannot. None if no change is needed."""
    if os.geteuid() != 0 or not folder.exists() or (owner := folder.stat()).st_uid == 0:
        return None
    try:
        os.initgroups(pwd.getpwuid(owner.st_uid).pw_name, owner.st_gid)
    except KeyError:
        os.setgroups([])
    return owner
