import subprocess
import sys

import pytest

from unseen.qbot import sandbox

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="seccomp is Linux's")


def run(script, *arguments):
    preamble = (
        "import os, socket, sys\nfrom unseen.qbot import sandbox\nfrom unseen import UnseenError\n"
    )
    done = subprocess.run(
        [sys.executable, "-c", preamble + script, *arguments], capture_output=True
    )
    assert done.returncode == 0, done.stderr
    return done.stdout.decode().strip()


def test_a_locked_process_reaches_nothing_from_any_thread(tmp_path):
    script = """
from concurrent.futures import ThreadPoolExecutor
def attempts():
    blocked = 0
    for attempt in (lambda: open(sys.argv[1], "wb"), socket.socket, os.fork, os.listdir):
        try: attempt()
        except PermissionError: blocked += 1
    return blocked
earlier = ThreadPoolExecutor(1)
earlier.submit(int).result()
print(sandbox.lock(), attempts(), earlier.submit(attempts).result())
"""
    assert run(script, tmp_path / "leak") == "seccomp 4 4"
    assert not (tmp_path / "leak").exists()


@pytest.mark.parametrize(("calls", "has_them"), [("ALLOWED_CALLS", False), ("GPU_CALLS", True)])
def test_only_a_gpu_worker_keeps_ioctl_and_poll(calls, has_them):
    script = f"""
import fcntl, select, termios
pipe, _ = os.pipe()
(waiting := select.poll()).register(pipe)
print(sandbox.lock(sandbox.{calls}))
for call in (lambda: fcntl.ioctl(pipe, termios.FIONREAD, b"    "), lambda: waiting.poll(0)):
    try: print(call() is not None)
    except PermissionError: print(False)
"""
    assert run(script).split() == ["seccomp", str(has_them), str(has_them)]
    assert set(sandbox.GPU_CALLS) ^ set(sandbox.ALLOWED_CALLS) == {"ioctl", "poll", "ppoll"}


@pytest.mark.parametrize(
    ("fault", "reason"),
    [
        ("allowed += ['openat']", "could still open a file"),
        ("allowed += ['socket']", "could still make a network socket"),
        ("allowed += ['execve']", "could still start a program"),
        ("import pyseccomp; pyseccomp.SyscallFilter.set_attr = lambda *_: None", "could still"),
        ("sys.modules['pyseccomp'] = None", "will not run without its seccomp lock"),
    ],
)
def test_a_faulty_lock_is_refused(fault, reason):
    script = f"""
allowed = list(sandbox.ALLOWED_CALLS)
{fault}
try: print(sandbox.lock(allowed))
except UnseenError as error: print(error)
"""
    assert reason in run(script)


def test_other_systems_say_that_they_have_no_lock(monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    assert sandbox.lock() == sandbox.PROCESS_ONLY
