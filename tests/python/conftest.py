"""The tests of the installed Python package. .ci/stages/python.sh runs them."""

import os

import pytest
import samefold as sf
from hypothesis import HealthCheck, settings
from support import EFFORT, KINDS

os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
os.environ.setdefault("JAX_ENABLE_X64", "1")

# An example may compile a kernel, so there are few of them and they have no deadline.
settings.register_profile(
    "seeded",
    max_examples=10 * EFFORT,
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def _has_cuda():
    return not next(device for device in sf.devices() if device.id.startswith("cuda")).problem


def pytest_runtest_setup(item):
    if item.get_closest_marker("gpu") and not _has_cuda():
        pytest.skip("there is no usable CUDA device")
    if item.get_closest_marker("thorough") and EFFORT == 1 and not _has_cuda():
        pytest.skip("SAMEFOLD_TEST_EFFORT is 1")


def _parameter(name):
    return pytest.param(name, marks=[pytest.mark.gpu] if name.endswith("cuda") else [])


@pytest.fixture(params=map(_parameter, KINDS))
def convert(request):
    """Makes an array of each other library, on each device, from a NumPy array."""
    pytest.importorskip(request.param.split("-")[0])
    return KINDS[request.param]


@pytest.fixture(params=[_parameter("cpu"), _parameter("cuda")])
def torch_device(request):
    return request.param
