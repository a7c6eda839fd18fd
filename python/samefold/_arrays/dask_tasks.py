"""What a Dask worker runs. Each opens its own device, and partial results travel as bytes."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from samefold import _native
from samefold._arrays import host
from samefold._core import devices, types
from samefold._core.launch import Call
from samefold._core.problem import Problem
from samefold._core.types import Array, Shape
from samefold._core.views import View, host_view


class Job(NamedTuple):
    template: Problem
    device: str | None

    def _call(self, views: Sequence[View]) -> Call:
        """The outputs are only outlines."""
        problem = self.template.with_arrays(views).bind(lambda view: view)
        with devices.device(self.device):
            return Call(devices.context_for(None), 0, problem, tuple(problem.outputs()))

    def compute(self, shape: Shape, before: int, *chunks: Array) -> list[Array]:
        """The outputs of chunks that need no others. `before` elements precede them."""
        problem = self.template.with_arrays([host.LIBRARY.adopt(chunk) for chunk in chunks])
        with devices.device(self.device):
            outputs = host.LIBRARY.run(
                problem._replace(shape=shape), [None] * len(problem.stored())
            )
        return [
            output + before if result.flags & _native.POSITIONS else output
            for result, output in zip(problem.stored(), outputs, strict=True)
        ]

    def begin(self, origin: int, extent: int, *chunks: Array) -> bytes:
        call = self._call([host_view(host.LIBRARY.adopt(chunk)) for chunk in chunks])
        return _native.compute_partial(call, origin, extent)

    def merge(self, outlines: Sequence[View], *partials: bytes) -> bytes:
        return _native.merge_partials(self._call(outlines), partials)

    def finish(self, outlines: Sequence[View], *partials: bytes) -> list[Array]:
        call = self._call(outlines)
        initial = 0 if self.template.initial is None else self.template.initial
        outputs = [np.full(o.shape, initial, types.numpy_dtype(o.type)) for o in call.outputs]
        _native.finish_partials(call._replace(outputs=tuple(map(host_view, outputs))), partials)
        return [output[()] for output in outputs]

    @staticmethod
    def pick(number: int, outputs: list[Array]) -> Array:
        return outputs[number]
