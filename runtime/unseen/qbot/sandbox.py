"""Lock this process so that it can only compute and use the pipes that it already has."""

import errno
import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

from unseen.errors import UnseenError
from unseen.ipc.lock_probe import probe_lock

SECCOMP, PROCESS_ONLY = "seccomp", "process"

ALLOWED_CALLS = (
    "read write readv writev close mmap munmap mremap mprotect madvise brk futex sched_yield "
    "nanosleep clock_nanosleep clock_gettime rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack "
    "getpid gettid getrandom exit exit_group restart_syscall"
).split()
# The driver is reached through descriptors that are already open. aarch64 has only `ppoll`.
GPU_CALLS = [*ALLOWED_CALLS, "ioctl", "poll", "ppoll"]


def lock(allowed: Sequence[str] = ALLOWED_CALLS) -> str:
    """Lock every thread, prove it, and name the isolation. Nothing can be imported afterwards."""
    if sys.platform != "linux":
        return PROCESS_ONLY
    with ThreadPoolExecutor(1) as earlier_thread:
        earlier_thread.submit(int).result()
        _load_filter(allowed)
        gaps = probe_lock().can or earlier_thread.submit(probe_lock).result().can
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
