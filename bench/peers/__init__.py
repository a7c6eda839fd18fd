"""The libraries that are compared. Only a peer's own processes import it."""

from dataclasses import dataclass, field

from case import Case, Form


@dataclass(frozen=True)
class Entry:
    title: str
    source: str  # MODULE.CLASS, in this package.
    package: str = ""  # The Python package that it needs.
    on_cuda: bool = False  # Where it runs by default.
    on_cpu: bool = False
    forms: frozenset[Form] = frozenset(Form)
    cases_per_process: int = 1000  # Few, where compiling is slow.
    environment: dict[str, str] = field(default_factory=dict)
    device: str = ""  # Instead of the run's own.
    in_turns: bool = False  # On a CPU it is also timed in turns with a plain read.

    @property
    def is_samefold(self) -> bool:
        return self.source.startswith("samefold")


FUSIBLE = frozenset({Form.REDUCE, Form.STATISTICS, Form.SQUARED_DISTANCE, Form.THRESHOLD})

# In the order in which they run. The others' results are compared with the first one's.
PEERS = {
    "samefold": Entry(
        "Samefold", "samefold.Samefold", "", True, True, cases_per_process=4, in_turns=True
    ),
    "samefold-opencl": Entry(
        "Samefold, OpenCL",
        "samefold.Samefold",
        on_cuda=True,
        cases_per_process=16,
        device="opencl:gpu",
    ),
    "cub": Entry("CUB", "cub.Cub", on_cuda=True),
    "torch": Entry("PyTorch", "pytorch.Eager", "torch", on_cuda=True),
    "torch-compile": Entry(
        "torch.compile",
        "pytorch.Compiled",
        "torch",
        on_cuda=True,
        forms=FUSIBLE,
        cases_per_process=5,
        environment={"TORCHINDUCTOR_COMPILE_THREADS": "1"},
    ),
    "torch-deterministic": Entry(
        "PyTorch, deterministic",
        "pytorch.Deterministic",
        "torch",
        on_cuda=True,
        forms=frozenset({Form.KEYS}),
    ),
    "jax": Entry(
        "JAX",
        "xla.Jax",
        "jax",
        on_cuda=True,
        cases_per_process=20,
        environment={"XLA_PYTHON_CLIENT_PREALLOCATE": "false", "JAX_ENABLE_X64": "1"},
    ),
    "cupy": Entry("CuPy", "cupy_arrays.CuPy", "cupy", on_cuda=True, cases_per_process=11),
    "openmp": Entry("OpenMP loop", "openmp.OpenMP", on_cpu=True, in_turns=True),
    "pyopencl": Entry("PyOpenCL", "opencl_arrays.PyOpenCL", "pyopencl", on_cpu=True),
    "numpy": Entry("NumPy", "numpy_arrays.NumPy", on_cpu=True),
}


def takes_part(peer: str, case: Case) -> bool:
    """Whether to ask the peer about this case. It may still not offer it."""
    if peer == "samefold-opencl":
        return case.suite not in ("sizes", "sweep", "sweep-other")
    if peer == "samefold":
        return True
    return case.form in PEERS[peer].forms and (case.peers is None or peer in case.peers)
