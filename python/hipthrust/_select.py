"""Part of a sort, for less work than the whole."""

from typing import Any

from ._arguments import axis_of, integer, top_k_shape
from ._libraries import library_of, needs_operator


def top_k(x: Any, k: int, *, axis: int = -1, largest: bool = True) -> tuple[Any, Any]:
    """Give the first `k` items of a stable sort along an axis: the best first, and of equals the earliest.

    Args:
        x: The array.
        k: How many items to keep, from 0 to the length of the axis.
        axis: The axis to choose along.
        largest: Keep the greatest items, with NaN before all. Otherwise keep the least.

    Returns:
        `(values, indices)`, with `k` items on the axis. The indices are int64.
    """
    if needs_operator(x):
        from . import torch as operators

        best: tuple[Any, Any] = operators.top_k(x, k, axis, largest)
        return best
    return top_k_now(x, k, axis, largest)


def top_k_now(x: Any, k: int, axis: int, largest: bool) -> tuple[Any, Any]:
    library = library_of(x)
    keys = library.view(x)
    axis = axis_of(len(keys.shape), axis)
    shape = top_k_shape(keys.shape, axis, integer("k", k))
    values, to_values = library.empty(shape, keys.dtype)
    indices, to_indices = library.empty(shape, library.index_dtype)
    library.queue.top_k(keys, axis, bool(largest), to_values, to_indices)
    return library.finish(values), library.finish(indices)


def select_nth(x: Any, n: int, *, axis: int = -1) -> tuple[Any, Any]:
    """Give the item that a stable sort along an axis would put at position `n`.

    Args:
        x: The array.
        n: The position, from 0. A negative one counts from the end. The lower median is at `(length - 1) // 2`.
        axis: The axis to choose along.

    Returns:
        `(values, indices)`, without that axis. The indices are int64.
    """
    if needs_operator(x) and x.requires_grad:
        _, indices = select_nth(x.detach(), n, axis=axis)
        return x.gather(axis, indices.unsqueeze(axis)).squeeze(axis), indices
    library = library_of(x)
    keys = library.view(x)
    axis, n = axis_of(len(keys.shape), axis), integer("n", n)
    length = keys.shape[axis]
    if not -length <= n < length:
        raise ValueError(f"n is {n}, and axis {axis} has {length} items")
    shape = keys.shape[:axis] + keys.shape[axis + 1 :]
    values, to_values = library.empty(shape, keys.dtype)
    indices, to_indices = library.empty(shape, library.index_dtype)
    library.queue.select_nth(keys, axis, n % length, to_values, to_indices)
    return library.finish(values), library.finish(indices)
