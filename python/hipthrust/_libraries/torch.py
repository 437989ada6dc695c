"""PyTorch's tensors, on its current stream and from its caching allocator."""

import functools
from typing import Any

import torch
from torch.utils.dlpack import to_dlpack  # type: ignore[attr-defined]

from .._core import Array
from .base import CPU, CUDA, ROCM, Library, open_queue


class Torch(Library):
    name = "PyTorch"

    def __init__(self, gpu: int, stream: int) -> None:
        self.device = torch.device("cpu") if gpu < 0 else torch.device("cuda", gpu)
        place = CPU if gpu < 0 else (ROCM if torch.version.hip else CUDA, gpu)
        self.queue = open_queue(place, stream, self.allocate)

    def allocate(self, size: int) -> Array:
        return Array(to_dlpack(torch.empty(size, dtype=torch.uint8, device=self.device)))

    def view(self, array: torch.Tensor) -> Array:
        if array.layout is not torch.strided or array.is_nested or array.is_quantized:
            raise TypeError("cannot take a sparse, nested or quantized tensor")
        return Array(to_dlpack(array.resolve_neg() if array.is_neg() else array))

    def view_out(self, array: torch.Tensor) -> Array:
        if array.requires_grad and torch.is_grad_enabled():
            raise ValueError("out requires a gradient, and a sort into out has none")
        if array.is_neg():
            raise ValueError("out is a negated view: call its resolve_neg() first")
        # Autograd must learn of the write, in case it saved this tensor for a backward pass.
        torch.autograd.graph.increment_version(array)
        return self.view(array)

    def empty(self, shape: tuple[int, ...], dtype: str) -> tuple[Any, Array]:
        tensor = torch.empty(shape, dtype=getattr(torch, dtype), device=self.device)
        return tensor, Array(to_dlpack(tensor))


on_stream = functools.cache(Torch)


def library_of(tensor: torch.Tensor) -> Library:
    if tensor.is_cuda:
        gpu = tensor.get_device()
        # The public `current_stream` builds an object, which costs a fifth of a small sort.
        return on_stream(gpu, torch._C._cuda_getCurrentRawStream(gpu))
    if not tensor.is_cpu:
        raise ValueError(f"cannot reach a tensor on {tensor.device}: hipthrust takes arrays on the CPU, CUDA and ROCm")
    return on_stream(-1, 0)
