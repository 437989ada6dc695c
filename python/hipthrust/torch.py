"""`sort`, `argsort` and `top_k` as PyTorch operators, also found in `torch.ops.hipthrust`.

They have gradients for their values, compile with `fullgraph=True`, and can be captured in a CUDA graph. The package's
own functions call them when PyTorch is compiling or needs a gradient.
"""

from typing import Any

import torch

from . import _select, _sort
from ._arguments import axis_of, top_k_shape

__all__ = ["argsort", "sort", "top_k"]


@torch.library.custom_op("hipthrust::sort", mutates_args=())
def sort(
    x: torch.Tensor, axis: int = -1, descending: bool = False, bits: int | None = None
) -> tuple[torch.Tensor, torch.Tensor]:
    """Give the values and the indices of `hipthrust.sort`."""
    return _sort.sort_now(x, axis, descending, True, bits, None)  # type: ignore[no-any-return]


@torch.library.custom_op("hipthrust::argsort", mutates_args=())
def argsort(x: torch.Tensor, axis: int = -1, descending: bool = False, bits: int | None = None) -> torch.Tensor:
    """Give the indices of `hipthrust.argsort`."""
    return _sort.argsort_now(x, axis, descending, bits)  # type: ignore[no-any-return]


@torch.library.custom_op("hipthrust::top_k", mutates_args=())
def top_k(x: torch.Tensor, k: int, axis: int = -1, largest: bool = True) -> tuple[torch.Tensor, torch.Tensor]:
    """Give the values and the indices of `hipthrust.top_k`."""
    return _select.top_k_now(x, k, axis, largest)


@argsort.register_fake
def _argsort_shape(x: torch.Tensor, axis: int = -1, descending: bool = False, bits: int | None = None) -> torch.Tensor:
    axis_of(x.ndim, axis)
    return x.new_empty(x.shape, dtype=torch.int64)


@sort.register_fake
def _sort_shapes(
    x: torch.Tensor, axis: int = -1, descending: bool = False, bits: int | None = None
) -> tuple[torch.Tensor, torch.Tensor]:
    return x.new_empty(x.shape), _argsort_shape(x, axis)


@top_k.register_fake
def _top_k_shapes(x: torch.Tensor, k: int, axis: int = -1, largest: bool = True) -> tuple[torch.Tensor, torch.Tensor]:
    shape = top_k_shape(x.shape, axis_of(x.ndim, axis), k)
    return x.new_empty(shape), x.new_empty(shape, dtype=torch.int64)


def _register_gradient(operator: Any, axis_at: int) -> None:
    """Each value's gradient goes back to the position that the value came from."""

    def remember(ctx: Any, inputs: tuple[Any, ...], output: tuple[torch.Tensor, torch.Tensor]) -> None:
        ctx.shape, ctx.axis = inputs[0].shape, inputs[axis_at]
        ctx.save_for_backward(output[1])

    def backward(ctx: Any, of_values: torch.Tensor, _: torch.Tensor) -> tuple[torch.Tensor, None, None, None]:
        return of_values.new_zeros(ctx.shape).scatter(ctx.axis, ctx.saved_tensors[0], of_values), None, None, None

    operator.register_autograd(backward, setup_context=remember)


_register_gradient(sort, axis_at=1)
_register_gradient(top_k, axis_at=2)
