"""torch.ops.samefold.fold: one operator over axes, keys or segments of a tensor."""

from collections.abc import Sequence
from typing import TypeAlias

import torch

from samefold import _native
from samefold._arrays.pytorch import DTYPES, LIBRARY, refuse_tangent
from samefold._core import types
from samefold._core.problem import Problem
from samefold._core.types import Array, DType
from samefold._core.views import View
from samefold._functions.operators import result_for

Tensor: TypeAlias = Array

NAME = "samefold::fold"

# `axes` rise, and count from 0. `size` is the number of bins that the keys name.
torch.library.define(
    NAME,
    "(Tensor x, str op, int[] axes, Tensor? mask, Tensor? keys, Tensor? offsets, SymInt size,"
    " bool drop_bad_keys, bool skip_nan, int ddof, ScalarType? dtype) -> Tensor",
    tags=torch.Tag.pt2_compliant_tag,
)


def _compute(
    x: Tensor,
    op: str,
    axes: Sequence[int],
    mask: Tensor,
    keys: Tensor,
    offsets: Tensor,
    size: int,
    drop_bad_keys: bool,
    skip_nan: bool,
    ddof: int,
    dtype: DType,
) -> Tensor:
    result = result_for(op, skip_nan, ddof)
    kind = _native.REDUCE if offsets is None else _native.SEGMENTS
    problem = Problem(
        (result if dtype is None else result._replace(type=types.code_of(dtype)),),
        {"x": LIBRARY.adopt(x)},
        sum(1 << axis for axis in axes),
        kind if keys is None else _native.KEYS,
        _native.DROP_BAD_KEYS if drop_bad_keys else 0,
        mask=mask,
        offsets=offsets,
        keys=keys,
        shape=tuple(x.shape),
        size=size,
    )
    return LIBRARY.run(problem, [None])[0]


def _outline(
    x: Tensor,
    op: str,
    axes: Sequence[int],
    mask: Tensor,
    keys: Tensor,
    offsets: Tensor,
    size: int,
    drop_bad_keys: bool,
    skip_nan: bool,
    ddof: int,
    dtype: DType,
) -> Tensor:
    """The output for tracing, where extents are symbols that the library cannot take."""
    if dtype is None:
        element = View(types.code_of(x.dtype), ())
        dtype = DTYPES[Problem((result_for(op, False, 0),), {"x": element}).outputs()[0].type]
    shape = [extent for axis, extent in enumerate(x.shape) if axis not in axes]
    if keys is not None or offsets is not None:
        shape.insert(axes[0], size if offsets is None else offsets.shape[0] - 1)
    return x.new_empty(shape, dtype=dtype)


torch.library.impl(NAME, ("cpu", "cuda"), _compute)
torch.library.register_fake(NAME, _outline)


def fold(
    x: Tensor,
    op: str,
    axes: Sequence[int],
    mask: Tensor = None,
    keys: Tensor = None,
    offsets: Tensor = None,
    size: int = 0,
    drop_bad_keys: bool = False,
    skip_nan: bool = False,
    ddof: int = 0,
    dtype: DType = None,
) -> Tensor:
    refuse_tangent(x)  # PyTorch would drop it silently.
    return torch.ops.samefold.fold.default(
        x, op, axes, mask, keys, offsets, size, drop_bad_keys, skip_nan, ddof, dtype
    )


def keep_axes(output: Tensor, axes: Sequence[int]) -> Tensor:
    """Puts the reduced axes back, with extent 1."""
    for axis in axes:
        output = output.unsqueeze(axis)
    return output


def counted(x: Tensor, mask: Tensor, skip_nan: bool) -> Tensor | None:
    """Which elements take part, or None if all do."""
    passes = None if mask is None else (mask != 0).to(x.device)
    if skip_nan:
        return ~x.isnan() if passes is None else passes & ~x.isnan()
    return passes
