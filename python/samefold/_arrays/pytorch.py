"""PyTorch's tensors. Those that need a gradient go on to samefold.torch."""

from collections.abc import Sequence
from types import ModuleType

import torch
from torch.autograd import forward_ad

from samefold import _native
from samefold._arrays.eager import Eager
from samefold._core import types
from samefold._core.devices import context_for
from samefold._core.launch import Call, launch
from samefold._core.problem import Problem
from samefold._core.types import Array, Axes, Shape
from samefold._core.views import View, host_view

DTYPES = {code: getattr(torch, name) for code, name in types.NAMES.items()}
_EXCHANGE = getattr(torch.Tensor, "__dlpack_c_exchange_api__", None)
_PLAIN = (torch.Tensor, torch.nn.Parameter) if _EXCHANGE else ()


def refuse_tangent(tensor: Array) -> None:
    if forward_ad._current_level >= 0 and forward_ad.unpack_dual(tensor).tangent is not None:
        raise NotImplementedError("Samefold has no forward-mode derivatives")


def _empty(like: Array, shape: Shape, code: int) -> Array:
    dtype = DTYPES[code]
    # PyTorch parses these forms fastest, which shows in a small call.
    if dtype is like.dtype:
        return like.new_empty(size=shape)
    return like.new_empty(size=shape, dtype=dtype)


def _view(tensor: Array) -> View:
    code, shape = types.code_of(tensor.dtype), tuple(tensor.shape)
    return View(code, shape, tensor.stride(), tensor.data_ptr(), tensor.is_cuda, tensor)


class PyTorch(Eager):
    name = "PyTorch"

    def adopt(self, array: Array) -> Array:
        if array.layout != torch.strided or array.is_nested or not (array.is_cuda or array.is_cpu):
            raise TypeError(
                "Samefold takes dense tensors on the CPU or CUDA, "
                f"and this one is {'nested' if array.is_nested else array.layout} on {array.device}"
            )
        return array

    def namespace(self, array: Array) -> ModuleType:
        module: ModuleType = torch
        return module

    def device_of(self, array: Array) -> int | None:
        return array.get_device() if array.is_cuda else None

    def stream(self, device: int) -> int:
        return int(torch.cuda.current_stream(device).cuda_stream)

    def to_tensor(self, array: Array, like: Array) -> Array:
        if not isinstance(array, torch.Tensor):
            native = host_view(array.copy()).owner  # PyTorch takes no negative strides.
            array = torch.from_numpy(native)
        return array.to(like.device)

    def view(self, array: Array, like: Array) -> View:
        if isinstance(array, torch.Tensor) and array.is_cuda == like.is_cuda:
            return _view(array.resolve_conj().resolve_neg())
        if like.is_cuda:
            return self.view(self.to_tensor(array, like), like)
        return super().view(array, like)

    def writable_view(self, array: Array) -> View | None:
        if not isinstance(array, torch.Tensor):
            raise TypeError("out must be a tensor, as the other arrays are")
        if array.is_conj() or array.is_neg():
            return None
        return _view(array)

    def empty(self, like: Array, shape: Shape, code: int) -> Array:
        return _empty(like, shape, code)

    def launch(self, call: Call, like: Array) -> None:
        try:
            launch(call)
        except NotImplementedError:
            if not (like.is_cuda and torch.cuda.is_current_stream_capturing()):
                raise
            # PyTorch keeps what is allocated during a capture for that graph.
            _native.capture(call, lambda size: _view(like.new_empty(size, dtype=torch.uint8)))

    def shortcut(
        self, array: Array, op: int, flags: int, ddof: int, axis: Axes, keepdims: bool
    ) -> Array | None:
        if (
            type(array) not in _PLAIN
            or (array.requires_grad and torch.is_grad_enabled())
            or array.is_conj()
            or array.is_neg()
            or forward_ad._current_level >= 0
        ):
            return None
        return _native.fold(
            array, op, flags, ddof, axis, keepdims, _EXCHANGE, _empty, context_for, 0
        )

    def run(self, problem: Problem, outs: Sequence[Array]) -> list[Array]:
        given = [out for out in outs if out is not None]
        tensors = [array for array in problem.arrays() + given if isinstance(array, torch.Tensor)]
        for tensor in tensors:
            refuse_tangent(tensor)
        if torch.is_grad_enabled() and any(tensor.requires_grad for tensor in tensors):
            from samefold.torch._routing import run_with_gradient

            return run_with_gradient(problem, outs)
        for out in given:
            self.writable_view(out)
            # Autograd must learn that a tensor which it saved has changed.
            torch.autograd.graph.increment_version(out)
        return super().run(problem, outs)


LIBRARY = PyTorch()
