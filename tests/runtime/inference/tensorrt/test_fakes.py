"""The fakes offer only what the real libraries do, so what works on them is spelt right."""

import inspect
import json
import os
import re
import subprocess
from enum import EnumMeta
from pathlib import Path

import pytest

import fake_pycuda
import fake_tensorrt
from unseen.inference.tensorrt.library import tensorrt_rtx

# pycuda is built for another Python, which needs nothing but it.
DESCRIBE_PYCUDA = """
import inspect, json, operator, sys
import pycuda.driver as driver
def signatures(real):
    return str(inspect.signature(real)) if inspect.isfunction(real) else real.__doc__
print(json.dumps({name: signatures(operator.attrgetter(name)(driver)) for name in sys.argv[1:]}))
"""


def offered(fake):
    """Each public name, such as `Builder.create_network`, with its parameters if it has some."""
    for name, value in vars(fake).items():
        if name.startswith("_") or getattr(value, "__module__", None) != fake.__name__:
            continue
        members = {f"{name}.{key}": v for key, v in vars(value).items() if not key.startswith("_")}
        if isinstance(value, EnumMeta):
            members = {f"{name}.{key}": None for key in value.__members__}
        for path, member in ({name: value} | members).items():
            named = inspect.signature(member).parameters if inspect.isfunction(member) else {}
            yield path, [key for key, p in named.items() if p.kind != p.POSITIONAL_ONLY]


def in_order(parameters, signatures):
    """Whether one of the signatures that a binding prints has the parameters, in that order."""
    return re.search(r"\(.*" + ".*".join(rf"\b{name}\b" for name in parameters), signatures)


def test_the_fake_tensorrt_has_only_real_names_and_parameters():
    pytest.importorskip("tensorrt_rtx_libs")
    names = dict(offered(fake_tensorrt))
    assert {"IExecutionContext.execute_async_v3", "TensorIOMode.INPUT"} <= names.keys()
    for path, parameters in names.items():
        real = tensorrt_rtx().module
        for part in path.split("."):
            real = getattr(real, part)
        if inspect.isfunction(real):
            assert list(inspect.signature(real).parameters) == parameters
        elif parameters:
            assert in_order(parameters, real.__doc__), path


def test_the_fake_pycuda_has_only_real_names_and_parameters(root, tmp_path):
    """conda-forge's pycuda loads with NVIDIA's stub in place of the driver."""
    prefix = Path(os.environ.get("UNSEEN_PYCUDA", root / ".venv" / "pycuda"))
    stub = prefix / "lib" / "stubs" / "libcuda.so"
    if not stub.exists():
        stop = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        stop(f"no pycuda in {prefix}; docs/tensorrt.md says how to install it")
    (tmp_path / "libcuda.so.1").symlink_to(stub)
    names = dict(offered(fake_pycuda))
    assert {"memcpy_htod_async", "Device.retain_primary_context"} <= names.keys()
    command = [prefix / "bin" / "python", "-c", DESCRIBE_PYCUDA, *names]
    docs = json.loads(subprocess.check_output(command, env={"LD_LIBRARY_PATH": str(tmp_path)}))
    for path, parameters in names.items():
        if named := [name for name in parameters if name != "self"]:
            assert in_order(named, docs[path]), path
