"""Any other array with `__dlpack__`. Its stream is unknown, so a call uses the default one, and waits."""

from typing import Any

from .._core import Array
from .base import CUDA, Library, open_queue
from .numpy import DLPACK, NUMPY

HOST = (1, 3, 11)
CUDA_MANAGED = 13


class Other(Library):
    def __init__(self, array: Any) -> None:
        kind, index = array.__dlpack_device__()
        self.name = type(array).__name__
        self.namespace = array.__array_namespace__() if hasattr(array, "__array_namespace__") else None
        self.on_host = kind in HOST
        # DLPack calls the default stream 1 on CUDA and 0 on ROCm.
        self.stream = None if self.on_host else int(kind in (CUDA, CUDA_MANAGED))
        self.queue = NUMPY.queue if self.on_host else open_queue((kind, index), 0, None)

    def view(self, array: Any) -> Array:
        try:
            return Array(array.__dlpack__(stream=self.stream, max_version=DLPACK))
        except TypeError:
            # Before DLPack 1.0 there was no `max_version`.
            return Array(array.__dlpack__(stream=self.stream))

    def empty(self, shape: tuple[int, ...], dtype: str) -> tuple[Any, Array]:
        if self.on_host and dtype != "bfloat16":
            return NUMPY.empty(shape, dtype)
        array = self.queue.empty(shape, dtype)
        return array, array

    def finish(self, result: Any) -> Any:
        self.queue.wait()
        return result if self.namespace is None or result is None else self.namespace.from_dlpack(result)


library_of = Other
