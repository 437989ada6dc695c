"""NumPy's arrays, and all that `numpy.asarray` takes."""

from typing import Any

import numpy as np

from .._core import Array, Queue
from .base import CPU, Library

DLPACK = (1, 0)


def is_bfloat16(dtype: np.dtype[Any]) -> bool:
    return dtype.kind not in "biuf" and dtype.name == "bfloat16"


def export(array: np.ndarray[Any, Any]) -> Array:
    dtype = array.dtype
    # NumPy exports no bfloat16, which it has from the package ml_dtypes.
    if is_bfloat16(dtype):
        return Array(array.view(np.uint16).__dlpack__(max_version=DLPACK), True)
    if dtype.kind not in "biuf" or dtype.itemsize > 8:
        raise TypeError(
            f"cannot take dtype {dtype}: hipthrust takes bool, integers, float16, bfloat16, float32 and float64"
        )
    return Array(array.__dlpack__(max_version=DLPACK))


def plain(array: Any) -> np.ndarray[Any, Any]:
    if type(array) is not np.ndarray and isinstance(array, np.ma.MaskedArray):
        raise TypeError("cannot take a masked array: call its filled() or compressed() first")
    return np.asarray(array)


class NumPy(Library):
    name = "NumPy"
    queue = Queue(CPU, 0, lambda size: export(np.empty(size, np.uint8)))

    def view(self, array: Any) -> Array:
        items = plain(array)
        if not (items.dtype.isnative and items.flags.aligned):
            items = items.astype(items.dtype.newbyteorder("="))
        return export(items)

    def view_out(self, array: Any) -> Array:
        if not isinstance(array, np.ndarray):
            raise TypeError(f"out needs an array, not {type(array).__name__}")
        if not (array.dtype.isnative and array.flags.aligned):
            raise ValueError(f"out needs aligned items in this machine's byte order, and has dtype {array.dtype.str}")
        return export(plain(array))

    def empty(self, shape: tuple[int, ...], dtype: str) -> tuple[Any, Array]:
        array = np.empty(shape, dtype)
        return array, export(array)


NUMPY = NumPy()
