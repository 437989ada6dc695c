"""CuPy's arrays, on its current stream and from its memory pool."""

import functools
from typing import Any

import cupy

from .._core import Array
from .base import CUDA, ROCM, Library, open_queue

# DLPack's stream for "order nothing": the work runs on the array's own current stream.
NO_STREAM = -1


class CuPy(Library):
    name = "CuPy"

    def __init__(self, gpu: int, stream: int) -> None:
        self.gpu = gpu
        place = (ROCM if cupy.cuda.runtime.is_hip else CUDA, gpu)
        self.queue = open_queue(place, stream, lambda size: self.empty((size,), "uint8")[1])

    def view(self, array: Any) -> Array:
        if array.dtype.name == "bfloat16":
            return Array(array.view("uint16").__dlpack__(stream=NO_STREAM), True)
        return Array(array.__dlpack__(stream=NO_STREAM))

    def empty(self, shape: tuple[int, ...], dtype: str) -> tuple[Any, Array]:
        with cupy.cuda.Device(self.gpu):
            array = cupy.empty(shape, dtype)
        return array, self.view(array)


on_stream = functools.cache(CuPy)


def library_of(array: Any) -> Library:
    gpu = array.device.id
    return on_stream(gpu, cupy.cuda.get_current_stream(gpu).ptr)
