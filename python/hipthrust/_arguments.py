"""Checks of the arguments that are not arrays."""

import operator
from typing import SupportsIndex

from numpy.exceptions import AxisError


def integer(name: str, value: SupportsIndex) -> int:
    try:
        return operator.index(value)
    except TypeError:
        raise TypeError(f"{name} needs an integer, not {value!r}") from None


def axis_of(ndim: int, axis: SupportsIndex) -> int:
    """The axis, counted from the first."""
    axis = integer("axis", axis)
    if not -ndim <= axis < ndim:
        raise AxisError(axis, ndim)
    return axis % ndim


def order_of(descending: bool, bits: SupportsIndex | None) -> tuple[bool, int | None]:
    if bits is None:
        return bool(descending), None
    bits = integer("bits", bits)
    if not 0 <= bits <= 64:
        raise ValueError(f"bits is {bits}, and must be from 0 to the width of the keys")
    return bool(descending), bits


def top_k_shape(shape: tuple[int, ...], axis: int, k: int) -> tuple[int, ...]:
    if not 0 <= k <= shape[axis]:
        raise ValueError(f"k is {k}, and axis {axis} has {shape[axis]} items")
    return (*shape[:axis], k, *shape[axis + 1 :])
