"""Lock this process so that it can only compute and use the pipes that it already has."""

import errno
import os
import socket
import sys
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor

from unseen.errors import UnseenError

SECCOMP, PROCESS_ONLY = "seccomp", "process"

ALLOWED_CALLS = (
    "read write readv writev close mmap munmap mremap mprotect madvise brk futex sched_yield "
    "nanosleep clock_nanosleep clock_gettime rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack "
    "getpid gettid getrandom exit exit_group restart_syscall"
).split()

# Without a lock each of these succeeds or fails for some other reason, and harms nothing.
_PROBES: dict[str, Callable[[], object]] = {
    "open a file": lambda: os.close(os.open(os.devnull, os.O_RDONLY)),
    "make a network socket": lambda: socket.socket(socket.AF_INET).close(),
    "make a local socket": lambda: socket.socket(socket.AF_UNIX).close(),
    "start a program": lambda: os.execv(os.devnull + "/nothing", ["nothing"]),
}


def lock(allowed: Sequence[str] = ALLOWED_CALLS) -> str:
    """Lock every thread, prove it, and name the isolation. Nothing can be imported afterwards."""
    if sys.platform != "linux":
        return PROCESS_ONLY
    with ThreadPoolExecutor(1) as earlier_thread:
        earlier_thread.submit(int).result()
        _load_filter(allowed)
        gaps = _gaps() or earlier_thread.submit(_gaps).result()
    if gaps:
        raise UnseenError(f"Q-BOT will not run: after locking, it could still {', '.join(gaps)}")
    return SECCOMP


def _load_filter(allowed: Sequence[str]) -> None:
    try:
        import pyseccomp

        rules = pyseccomp.SyscallFilter(pyseccomp.ERRNO(errno.EPERM))
        rules.set_attr(pyseccomp.Attr.CTL_TSYNC, 1)
        for call in allowed:
            rules.add_rule(pyseccomp.ALLOW, call)
        rules.load()
    except (ImportError, OSError, RuntimeError) as error:
        raise UnseenError(
            f"Q-BOT will not run without its seccomp lock ({error}); "
            "install libseccomp2 and use a kernel with seccomp filters"
        ) from None


def _gaps() -> list[str]:
    gaps = []
    for name, probe in _PROBES.items():
        try:
            probe()
        except OSError as error:
            if error.errno == errno.EPERM:
                continue
        gaps.append(name)
    return gaps
