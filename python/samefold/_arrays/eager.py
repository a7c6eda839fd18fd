"""Runs problems on arrays whose memory exists now and can be written."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from samefold import _native
from samefold._arrays.library import Library
from samefold._core import types
from samefold._core.devices import context_for
from samefold._core.launch import Call, launch
from samefold._core.problem import Problem
from samefold._core.types import Array, Shape
from samefold._core.views import View, host_view, host_view_in_place


class Eager(Library):
    """By itself this serves NumPy. A subclass adds its own arrays, and leaves NumPy's to this.

    `like` is the array that decides where a call runs and where its outputs are made.
    """

    def device_of(self, array: Array) -> int | None:
        """The number of its CUDA device, or None for the host."""
        return None

    def stream(self, device: int) -> int:
        return 0

    def view(self, array: Array, like: Array) -> View:
        """For reading. It may be of a copy, such as one on the device of `like`."""
        return host_view(array)

    def writable_view(self, array: Array) -> View | None:
        """None if the array can only be written through assign()."""
        if not array.flags.writeable:
            raise ValueError("out is read-only")
        return host_view_in_place(array)

    def empty(self, like: Array, shape: Shape, code: int) -> Array:
        return np.empty(shape, types.numpy_dtype(code))

    def assign(self, target: Array, value: Array) -> None:
        target[...] = value

    def present(self, output: Array, like: Array) -> Array:
        """A new output as the caller gets it."""
        return output

    def launch(self, call: Call, like: Array) -> None:
        launch(call)

    def choose_like(self, arrays: Sequence[Array]) -> Array:
        own = [array for array in arrays if not isinstance(array, np.ndarray | None)]
        by_device = {n: array for array in own if (n := self.device_of(array)) is not None}
        if len(by_device) > 1:
            raise ValueError(f"the arrays are on different CUDA devices, {sorted(by_device)}")
        return next(iter([*by_device.values(), *own]), None)

    def _queue(self, like: Array) -> tuple[object, int]:
        device = self.device_of(like)
        return context_for(device), 0 if device is None else self.stream(device)

    def _run_into(self, problem: Problem, outputs: Sequence[Array], like: Array) -> bool:
        """Gives False, having done nothing, if an output cannot be written in place."""
        views = tuple(view for output in outputs if (view := self.writable_view(output)))
        if len(views) < len(outputs):
            return False
        self.launch(Call(*self._queue(like), problem, views), like)
        return True

    def _new_output(self, problem: Problem, wanted: View, like: Array) -> Array:
        output = self.empty(like, wanted.shape, wanted.type)
        if problem.initial is not None:
            self.assign(output, problem.initial)
        return output

    def _run_bound(self, problem: Problem, outs: Sequence[Array], like: Array) -> list[Array]:
        needed = problem.outputs()
        given = [number for number, out in enumerate(outs) if out is not None]
        exact = [_check_out(outs[number], needed[number]) for number in given]
        outputs = [
            self._new_output(problem, wanted, like) if out is None else out
            for out, wanted in zip(outs, needed, strict=True)
        ]
        # An `initial` cannot be put in an `out`, which might be an input.
        if given and all(exact) and not any(r.flags & _native.ACCUMULATE for r in problem.results):
            with suppress(_native.ArgumentError):  # Such as an `out` that overlaps an input.
                if self._run_into(problem, outputs, like):
                    return outputs

        for number in given:
            outputs[number] = self._new_output(problem, needed[number], like)
            if problem.initial is not None and not problem.stored()[number].is_folded:
                self.assign(outputs[number], outs[number])  # A masked map keeps what it skips.
        self._run_into(problem, outputs, like)
        for number in given:
            self.assign(outs[number], outputs[number])
        return outputs

    def run(self, problem: Problem, outs: Sequence[Array]) -> list[Array]:
        like = self.choose_like([*problem.arrays(), *outs])
        problem = problem.bind(lambda array: self.view(array, like))
        if problem.kind == _native.SELECT:
            (count,) = self._run_bound(problem.count_selected(), [None], like)
            problem = problem._replace(size=int(count))
        outputs = zip(self._run_bound(problem, outs, like), outs, strict=True)
        return [self.present(output, like) if out is None else out for output, out in outputs]

    def prepare(self, keys: Array, size: int, flags: int) -> object:
        return _native.prepare_grouping(*self._queue(keys), self.view(keys, keys), size, flags)

    def wait(self, array: Array) -> None:
        if self.device_of(array) is not None:
            _native.wait(*self._queue(array))


def _check_out(out: Array, wanted: View) -> bool:
    """Refuses an `out` that cannot hold the result, and tells whether it has the very type."""
    if tuple(out.shape) != wanted.shape:
        raise ValueError(f"out has shape {tuple(out.shape)}, but the result has {wanted.shape}")
    code = types.code_of(out.dtype)
    if types.KINDS[code] < types.KINDS[wanted.type]:
        held, needed = types.NAMES[code], types.NAMES[wanted.type]
        raise TypeError(f"out has type {held}, which cannot hold a result of type {needed}")
    return code == wanted.type
