"""The package's functions in terms of operators, for tensors that PyTorch is compiling or needs a gradient of."""

from typing import Any

import torch

from . import torch as operators


def along(x: torch.Tensor, axis: int | None) -> tuple[torch.Tensor, int]:
    return (x.flatten(), 0) if axis is None else (x, axis)


def sort(
    x: torch.Tensor, axis: int | None, descending: bool, bits: int | None, homes: tuple[Any, ...] | None
) -> tuple[Any, ...]:
    x, axis = along(x, axis)
    results: tuple[Any, ...] = operators.sort(x, axis, descending, bits)
    if homes is None:
        return results
    if x.requires_grad and torch.is_grad_enabled():
        raise ValueError("x requires a gradient, and a sort into out has none")
    if homes[0].dtype != x.dtype or any(home.shape != x.shape for home in homes):
        raise ValueError(f"out needs the shape of x, {tuple(x.shape)}, and values of its dtype, {x.dtype}")
    if len(homes) == 2 and torch.iinfo(homes[1].dtype).max < x.shape[axis] - 1:
        raise ValueError(f"the indices reach {x.shape[axis] - 1}, which is too much for {homes[1].dtype}")
    return tuple(home.copy_(result) for home, result in zip(homes, results, strict=False))


def argsort(x: torch.Tensor, axis: int | None, descending: bool, bits: int | None) -> Any:
    return operators.argsort(*along(x.detach(), axis), descending, bits)


def sort_by_key(keys: Any, values: Any, descending: bool, bits: int | None) -> tuple[Any, Any]:
    keys = torch.as_tensor(keys)
    values = torch.as_tensor(values, device=keys.device)
    if keys.ndim != 1 or values.shape[:1] != keys.shape:
        raise ValueError(
            f"keys needs one axis, as long as the first of values, and the shapes are {tuple(keys.shape)} "
            f"and {tuple(values.shape)}"
        )
    keys, order = operators.sort(keys, 0, descending, bits)
    return keys, values[order]
