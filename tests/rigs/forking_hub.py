"""`unseen serve`, started by fork from a process that has already loaded the code and the models.

For each line on standard input it forks a hub and prints the id.
"""

import os
import subprocess
import sys
from contextlib import suppress
from functools import partial
from pathlib import Path

import pyseccomp  # noqa: F401

import fake_sensor
import set_clock
import unseen.cli.serve
import unseen.hub.api.listeners
import unseen.hub.serving  # noqa: F401
from unseen.cli import main as command
from unseen.inference.bundle import Bundle
from unseen.inference.plan import Plan
from unseen.qbot import process


def forked(start, command, **options):
    """A child that never reaches its exec."""

    def work():
        os.closerange(3, 1024)
        try:
            process.main() if "qbot" in command[2] else fake_sensor.main()
        finally:
            os._exit(0)

    return start(command, preexec_fn=work, **options)


def main(config):
    worker = process.StepTaker(Bundle(), Plan(threads=1))  # threads would not outlast a fork
    worker.warm_up()
    process.StepTaker = lambda *_: worker
    if config.with_name("clock").exists():
        set_clock.install(config.parent)
    for _ in sys.stdin:
        if pid := os.fork():
            print(pid, flush=True)
            os.waitpid(pid, 0)
        else:
            subprocess.Popen = partial(forked, subprocess.Popen)
            sys.argv[1:] = "serve", "--config", str(config)
            with suppress(SystemExit):
                command.main()
            os._exit(0)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
