"""Under sudo, see the machine as the service does."""

import os
from pathlib import Path


def become_owner_of(data_dir: Path) -> None:
    """For good, and with its groups: root can open a camera or a GPU that the service cannot."""
    import pwd

    if os.geteuid() != 0 or not data_dir.exists() or (folder := data_dir.stat()).st_uid == 0:
        return
    try:
        user = pwd.getpwuid(folder.st_uid)
    except KeyError:
        os.setgroups([])
    else:
        os.initgroups(user.pw_name, folder.st_gid)
        os.environ["HOME"] = user.pw_dir
    os.setgid(folder.st_gid)
    os.setuid(folder.st_uid)
