"""JAX's arrays and tracers.

JAX has no current stream, and its arrays cannot be written. So a problem becomes a step of an XLA
program, which calls back with XLA's own stream and buffers.
"""

import pickle
from collections.abc import Callable, Sequence
from functools import lru_cache, partial

import jax
from jax.experimental.buffer_callback import buffer_callback

from samefold import _native
from samefold._arrays import foreign
from samefold._arrays.library import Library
from samefold._core import devices, types
from samefold._core.launch import Call, launch
from samefold._core.problem import Prepared, Problem
from samefold._core.types import Array
from samefold._core.views import View, outline

# XLA's streams that have run a problem, with their CUDA devices. They last as long as the process.
_streams: dict[int, int] = {}


def _call_back(
    template: Problem, host_device: str | None, step: Array, outputs: list[Array], *arrays: Array
) -> None:
    number = foreign.cuda_number(outputs[0])
    stream = 0 if number is None else step.stream
    if number is None:
        with devices.device(host_device):
            context = devices.context_for(None)
    else:
        context, _streams[stream] = devices.context_for(number), number

    def view(buffer: Array) -> View:
        return View(*_native.read_dlpack(context, buffer.__dlpack__())[0])

    problem = template.with_arrays(arrays).bind(view)
    launch(Call(context, stream, problem, tuple(map(view, outputs))))


@lru_cache(maxsize=256)
def _program(pickled: bytes, grouping: object, host_device: str | None) -> Callable[..., Array]:
    """The template comes pickled, since a Problem cannot be hashed."""
    template: Problem = pickle.loads(pickled)
    if grouping is not None:
        template = template._replace(grouping=Prepared(grouping, None, 0))

    def samefold(*arrays: Array) -> Array:
        # Unless it is told otherwise, JAX has no types of 64 bits.
        outputs = [
            jax.ShapeDtypeStruct(view.shape, jax.dtypes.canonicalize_dtype(types.NAMES[view.type]))
            for view in template.with_arrays(arrays).bind(outline).outputs()
        ]
        filled = [] if template.initial is None else outputs
        return buffer_callback(
            partial(_call_back, template, host_device),
            outputs,
            vmap_method="sequential",
            input_output_aliases={len(arrays) + i: i for i in range(len(filled))},
        )(*arrays, *(jax.numpy.full(like.shape, template.initial, like.dtype) for like in filled))

    program: Callable[..., Array] = jax.jit(samefold)
    return program


class Jax(Library):
    name = "JAX"

    def convert(self, array: Array, code: int) -> Array:
        return array.astype(jax.dtypes.canonicalize_dtype(types.NAMES[code]))

    def run(self, problem: Problem, outs: Sequence[Array]) -> list[Array]:
        self.refuse_outs(outs)
        if problem.kind == _native.SELECT:
            problem = problem._replace(size=int(self.run(problem.count_selected(), ())[0]))
        template = pickle.dumps(problem.without_arrays()._replace(grouping=None))
        grouping = problem.grouping and problem.grouping.capsule
        return list(_program(template, grouping, devices.chosen.get())(*problem.arrays()))

    def prepare(self, keys: Array, size: int, flags: int) -> object:
        if isinstance(keys, jax.core.Tracer):
            return None
        return foreign.LIBRARY.prepare(foreign.borrow_dlpack(keys), size, flags)

    def wait(self, array: Array) -> None:
        array.block_until_ready()
        for stream, number in list(_streams.items()):
            _native.wait(devices.context_for(number), stream)


LIBRARY = Jax()
