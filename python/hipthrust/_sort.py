"""The sorts."""

from typing import Any

from ._arguments import axis_of, order_of
from ._libraries import library_of, needs_operator, view_beside


def sort(
    x: Any,
    *,
    axis: int | None = -1,
    descending: bool = False,
    return_indices: bool = False,
    bits: int | None = None,
    out: Any = None,
) -> Any:
    """Sort an array along an axis. Equal items keep their order, also when descending.

    Args:
        x: The array.
        axis: The axis to sort along. `None` sorts the flattened array.
        descending: Put the greatest first, and NaN before all.
        return_indices: Also give the position along the axis that each item came from, as int64.
        bits: Compare only this many low bits of integers. Ids below 64 need `bits=6`, and sort faster with it.
        out: The array to write, which may be `x`. With `return_indices` it is a pair `(values, indices)`, whose
            indices may be of any integer type that holds them.

    Returns:
        The sorted values, or `(values, indices)`.
    """
    homes = None if out is None else outputs_of(out, return_indices)
    if needs_operator(x):
        from . import _tracked

        results = _tracked.sort(x, axis, descending, bits, homes)
        return results if return_indices else results[0]
    return sort_now(x, axis, descending, return_indices, bits, homes)


def sort_now(
    x: Any, axis: int | None, descending: bool, return_indices: bool, bits: int | None, homes: tuple[Any, ...] | None
) -> Any:
    library = library_of(x)
    keys = library.view(x)
    shape = keys.shape
    if axis is None:
        shape = (keys.size,)
    else:
        axis = axis_of(len(shape), axis)
    order = order_of(descending, bits)

    if homes is not None:
        views = [view_beside(library, keys, home, "out", out=True)[1] for home in homes]
        library.queue.sort(keys, axis, order, views[0], views[1] if return_indices else None)
        library.finish(None)
        return homes if return_indices else homes[0]
    values, to_values = library.empty(shape, keys.dtype)
    if not return_indices:
        library.queue.sort(keys, axis, order, to_values, None)
        return library.finish(values)
    indices, to_indices = library.empty(shape, library.index_dtype)
    library.queue.sort(keys, axis, order, to_values, to_indices)
    return library.finish(values), library.finish(indices)


def outputs_of(out: Any, return_indices: bool) -> tuple[Any, ...]:
    homes = tuple(out) if isinstance(out, tuple | list) else (out,)
    if return_indices and len(homes) != 2:
        raise TypeError(f"with return_indices, out needs a pair (values, indices), and has {len(homes)}")
    if not return_indices and len(homes) != 1:
        raise TypeError(f"without return_indices, out needs one array, and has {len(homes)}")
    return homes


def argsort(x: Any, *, axis: int | None = -1, descending: bool = False, bits: int | None = None) -> Any:
    """Give the int64 indices that sort an array along an axis. The arguments are those of `sort`."""
    if needs_operator(x):
        from . import _tracked

        return _tracked.argsort(x, axis, descending, bits)
    return argsort_now(x, axis, descending, bits)


def argsort_now(x: Any, axis: int | None, descending: bool, bits: int | None) -> Any:
    library = library_of(x)
    keys = library.view(x)
    axis = None if axis is None else axis_of(len(keys.shape), axis)
    indices, to_indices = library.empty((keys.size,) if axis is None else keys.shape, library.index_dtype)
    library.queue.sort(keys, axis, order_of(descending, bits), None, to_indices)
    return library.finish(indices)


def sort_by_key(keys: Any, values: Any, *, descending: bool = False, bits: int | None = None) -> tuple[Any, Any]:
    """Sort keys, and move values with them.

    Args:
        keys: An array with one axis.
        values: An array with an entry for each key on its first axis. It may have more axes.
        descending: As for `sort`.
        bits: As for `sort`.

    Returns:
        `(keys, values)`, both new.
    """
    if needs_operator(keys) or needs_operator(values):
        from . import _tracked

        return _tracked.sort_by_key(keys, values, descending, bits)
    library = library_of(keys)
    from_keys = library.view(keys)
    owner, from_values = view_beside(library, from_keys, values, "values")
    new_keys, to_keys = library.empty(from_keys.shape, from_keys.dtype)
    new_values, to_values = owner.empty(from_values.shape, from_values.dtype)
    library.queue.sort_by_key(from_keys, from_values, order_of(descending, bits), to_keys, to_values)
    return library.finish(new_keys), owner.finish(new_values)


def segmented_sort(x: Any, offsets: Any, *, descending: bool = False, return_indices: bool = False) -> Any:
    """Sort each of the segments `x[offsets[i]:offsets[i + 1]]`. The call waits, to report bad offsets.

    Args:
        x: An array with one axis. Items outside every segment stay where they are.
        offsets: Integers that never fall, from 0 to `len(x)`, as the row starts of a CSR matrix are.
        descending: As for `sort`.
        return_indices: Also give int64 positions in the whole of `x`, so that `x[indices]` is the result.

    Returns:
        The sorted values, or `(values, indices)`.
    """
    if needs_operator(x) and x.requires_grad:
        _, indices = segmented_sort(x.detach(), offsets, descending=descending, return_indices=True)
        return (x[indices], indices) if return_indices else x[indices]
    library = library_of(x)
    keys = library.view(x)
    _, bounds = view_beside(library, keys, offsets, "offsets")
    values, to_values = library.empty(keys.shape, keys.dtype)
    indices, to_indices = library.empty(keys.shape, library.index_dtype) if return_indices else (None, None)
    library.queue.segmented_sort(keys, bounds, bool(descending), to_values, to_indices)
    return (library.finish(values), library.finish(indices)) if return_indices else library.finish(values)


def lexsort(keys: Any) -> Any:
    """Give the int64 indices that sort by several keys, along their last axis. As in NumPy, the last key comes first.

    Args:
        keys: A sequence of arrays of one shape and of any types, or one array whose first axis counts the keys.
    """
    stacked = not isinstance(keys, tuple | list)
    arrays = [keys] if stacked else keys
    if not arrays:
        raise TypeError("lexsort needs at least one key")
    library = library_of(arrays[0])
    first = library.view(arrays[0])
    if stacked and first.shape[:1] in ((), (0,)):
        raise TypeError(f"lexsort needs at least one key, and keys has shape {first.shape}")
    views = [first, *(view_beside(library, first, key, f"key {i}")[1] for i, key in enumerate(arrays[1:], 1))]
    indices, to_indices = library.empty(first.shape[1:] if stacked else first.shape, library.index_dtype)
    library.queue.lexsort(views, stacked, to_indices)
    return library.finish(indices)
