"""Distinct items, and binary search."""

from typing import Any, Literal

from ._core import Array
from ._libraries import library_of, view_beside
from ._libraries.numpy import NUMPY


def unique(x: Any, *, return_inverse: bool = False, return_counts: bool = False) -> Any:
    """Give the sorted distinct items of the flattened array, as `numpy.unique` does. All NaNs count as one.

    The call waits, because the result's size depends on the data.

    Args:
        x: The array.
        return_inverse: Also give int64 indices in the shape of `x`, so that `values[inverse]` is `x`.
        return_counts: Also give how often each value occurs, as int64.

    Returns:
        The values alone, or a tuple of the values, the inverse if asked for, and the counts if asked for.
    """
    library = library_of(x)

    def keep(temporary: Array, dtype: str) -> Any:
        result, view = library.empty(temporary.shape, dtype)
        library.queue.copy(temporary, view)
        return result

    keys = library.view(x)
    inverse, to_inverse = library.empty(keys.shape, library.index_dtype) if return_inverse else (None, None)
    values, counts = library.queue.unique(keys, to_inverse)
    results = [keep(values, keys.dtype)]
    if return_inverse:
        results.append(inverse)
    if return_counts:
        results.append(keep(counts, library.index_dtype))
    return tuple(map(library.finish, results)) if len(results) > 1 else library.finish(results[0])


def searchsorted(a: Any, v: Any, *, side: Literal["left", "right"] = "left") -> Any:
    """Give the int64 positions at which `v` would go into `a` to keep it sorted, as `numpy.searchsorted` does.

    Args:
        a: A sorted array with one axis.
        v: An array of any shape, a list or a number. If its type is not that of `a`, two integers compare exactly,
            and all else compares as float64.
        side: Whether a value goes before its equals, or after them.

    Returns:
        Positions in the shape of `v`.
    """
    if side not in ("left", "right"):
        raise ValueError(f"side must be 'left' or 'right', not {side!r}")
    library = library_of(a)
    items = library.view(a)
    _, needles = view_beside(library, items, v, "v")
    indices, to_indices = library.empty(needles.shape, library.index_dtype)
    library.queue.searchsorted(items, needles, side == "right", to_indices)
    return indices[()] if library is NUMPY else library.finish(indices)
