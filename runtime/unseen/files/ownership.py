"""Under sudo, act as the service's user: see what it sees, and make no file that it cannot read."""

import os
import pwd
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def as_owner_of(folder: Path, for_good: bool = False) -> Iterator[None]:
    """With its groups, as root can open a camera or a GPU that the service cannot.

    `for_good` gives up root, so that no child process has it either.
    """
    if os.geteuid() != 0 or not folder.exists() or (owner := folder.stat()).st_uid == 0:
        yield
        return
    group, groups = os.getegid(), os.getgroups()
    try:
        user = pwd.getpwuid(owner.st_uid)
    except KeyError:
        os.setgroups([])
    else:
        os.initgroups(user.pw_name, owner.st_gid)
        if for_good:
            os.environ["HOME"] = user.pw_dir
    (os.setgid if for_good else os.setegid)(owner.st_gid)
    (os.setuid if for_good else os.seteuid)(owner.st_uid)
    try:
        yield
    finally:
        if not for_good:
            os.seteuid(0)
            os.setegid(group)
            os.setgroups(groups)


def become_owner_of(folder: Path) -> None:
    with as_owner_of(folder, for_good=True):
        pass
