"""The annotated config and the unit. systemd reads the unit here, but does not run it."""

import json
import re
import subprocess
from typing import get_args

import pytest
import yaml
from pydantic import BaseModel

from unseen.config.reading import ConfigFile
from unseen.config.schema import Config
from unseen.qbot.sandbox import GPU_CALLS


@pytest.fixture
def uncommented(root, tmp_path):
    text = (root / "device_configs" / "home.yaml").read_text(encoding="utf-8")
    (path := tmp_path / "home.yaml").write_text(without_comment_signs(text))
    return path


def without_comment_signs(text):
    return re.sub(r"(?m)^( *)# ", r"\1", text)


def model_keys(kind):
    if isinstance(kind, type) and not get_args(kind) and issubclass(kind, BaseModel):
        for name, field in kind.model_fields.items():
            yield name
            yield from (f"{name}.{key}" for key in model_keys(field.annotation))
    for inner in get_args(kind):
        yield from model_keys(inner)


def written_keys(section):
    for name, value in section.items():
        yield name
        for inner in value.values() if name == "cameras" else [value]:
            if isinstance(inner, dict):
                yield from (f"{name}.{key}" for key in written_keys(inner))


def test_the_annotated_config_names_every_key(uncommented):
    # A key that excludes its neighbour is commented out twice.
    every_line = yaml.safe_load(without_comment_signs(uncommented.read_text()))
    assert set(written_keys(every_line)) == set(model_keys(Config))


def test_the_annotated_config_shows_the_real_defaults(root, uncommented):
    shipped = ConfigFile(root / "device_configs" / "home.yaml").config
    full = ConfigFile(uncommented).config
    assert (full.asking, full.retention) == (shipped.asking, shipped.retention)
    examples = {"names", "certificate", "key", "privacy_regions", "sound"}
    for part in (lambda home: home.listen, lambda home: home.cameras["living_room"]):
        assert part(full).model_dump(exclude=examples) == part(shipped).model_dump(exclude=examples)


@pytest.fixture
def unit(root):
    return root / "device_configs" / "systemd" / "unseen.service"


@pytest.fixture
def analyze(program):
    command = program("systemd-analyze")
    return lambda *arguments: subprocess.run([command, *arguments], capture_output=True, text=True)


def test_systemd_finds_no_fault_in_the_unit(unit, analyze, tmp_path):
    (copy := tmp_path / unit.name).write_text(
        unit.read_text().replace("/usr/local/bin/unseen", "/bin/true")
    )
    done = analyze("verify", copy)
    assert (done.returncode, unit.name in done.stderr) == (0, False), done.stderr


def test_the_unit_is_hardened(unit, analyze):
    done = analyze("security", "--offline=true", "--threshold=25", "--json=short", unit)
    assert done.returncode == 0, done.stdout + done.stderr
    held = {item["json_field"] for item in json.loads(done.stdout) if item["set"]}
    assert {"UserOrDynamicUser", "NoNewPrivileges", "ProtectSystem", "UMask"} <= held
    assert {"LimitCORE=0", "MemorySwapMax=0"} <= set(unit.read_text().splitlines())


def test_the_unit_lets_the_worker_lock_itself_and_then_run(unit, analyze):
    def calls(name):
        if not name.startswith("@"):
            return {name}
        members = re.findall(r"(?m)^ +([\w@-]+)$", analyze("syscall-filter", name).stdout)
        return set().union(*map(calls, members))

    (names,) = re.findall(r"(?m)^SystemCallFilter=(.*)", unit.read_text())
    assert {"seccomp", "prctl", *GPU_CALLS} <= set().union(*map(calls, names.split()))
