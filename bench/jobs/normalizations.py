"""Softmax and the norms of a matrix. A job's shape is the matrix's."""

from collections.abc import Callable
from importlib import import_module, util

import samefold as sf
import torch
from peers.base import Array, Function
from torch.nn import functional

from jobs.job import Job, Task, beside_pytorch

EPS = 1e-5
LIGERS_LONGEST_NORM = {"liger": 2**16}


def matrix_and_vectors(count: int) -> Callable[[Job], tuple[Array, ...]]:
    return lambda job: (job.normal(*job.shape), *(job.normal(job.shape[1]) for _ in range(count)))


def functions(samefold: Function, pytorch: Function) -> dict[str, Function]:
    return beside_pytorch(samefold, pytorch) | {"copy": lambda x, *_: x.clone()}


def liger(name: str, *constants: float) -> dict[str, Function]:
    """One of Liger Kernel's functions as a peer, if that is installed."""

    def function(*inputs: Array) -> Array:
        operator = getattr(import_module("liger_kernel.ops"), f"Liger{name}Function")
        return operator.apply(*inputs, *constants)

    return {"liger": function} if util.find_spec("liger_kernel") else {}


def softmax(name: str, axis: int) -> Task:
    def with_scipy(x: Array) -> Array:
        import scipy.special

        return scipy.special.softmax(x.numpy(), axis)

    others = functions(lambda x: sf.softmax(x, axis), lambda x: torch.softmax(x, axis))
    return Task(
        name,
        matrix_and_vectors(0),
        others | {"scipy": with_scipy} | (liger("Softmax") if axis == 1 else {}),
    )


SOFTMAX = softmax("softmax", 1)
COLUMN_SOFTMAX = softmax("column-softmax", 0)
RMS_NORM = Task(
    "rmsnorm",
    matrix_and_vectors(1),
    functions(
        lambda x, weight: sf.rms_norm(x, weight, EPS),
        lambda x, weight: functional.rms_norm(x, weight.shape, weight, EPS),
    )
    | liger("RMSNorm", EPS),
    longest=LIGERS_LONGEST_NORM,
)
LAYER_NORM = Task(
    "layernorm",
    matrix_and_vectors(2),
    functions(
        lambda x, weight, bias: sf.layer_norm(x, weight, bias, EPS),
        lambda x, weight, bias: functional.layer_norm(x, weight.shape, weight, bias, EPS),
    )
    | liger("LayerNorm", EPS),
    longest=LIGERS_LONGEST_NORM,
)
