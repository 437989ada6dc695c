"""Times the package beside PyTorch on a GPU, and checks that the two agree.

    python python/benches/speed.py [TEXT]...

With a TEXT, only the rows whose names hold it run. A time is the median of wall-clock times, from the call until the
GPU is idle.
"""

import statistics
import sys
import time
from collections.abc import Callable, Iterator
from typing import Any

import torch

import hipthrust as ht

Call = Callable[[], Any]
Row = tuple[str, Call, Call]
LEN = 100_000_000


def ids(count: int, below: int, dtype: torch.dtype = torch.int64) -> torch.Tensor:
    return torch.randint(below, (count,), dtype=dtype, device="cuda")


def normal(*shape: int) -> torch.Tensor:
    return torch.randn(shape, device="cuda")


def sort(name: str, x: torch.Tensor, axis: int = -1, bits: int | None = None) -> Row:
    return name, lambda: ht.sort(x, axis=axis, bits=bits, return_indices=True), lambda: x.sort(dim=axis, stable=True)


def top_k(name: str, x: torch.Tensor, k: int) -> Row:
    return name, lambda: ht.top_k(x, k)[0], lambda: x.topk(k).values


def unique(name: str, x: torch.Tensor) -> Row:
    both = {"return_inverse": True, "return_counts": True}
    return name, lambda: ht.unique(x, **both), lambda: torch.unique(x, **both)


def median(name: str, x: torch.Tensor) -> Row:
    # With no `dim`, PyTorch takes its faster way for one long row.
    theirs: Call = x.median if x.ndim == 1 else lambda: x.median(-1).values
    return name, lambda: ht.select_nth(x, (x.shape[-1] - 1) // 2)[0], theirs


def by_key(name: str, keys: torch.Tensor, values: torch.Tensor) -> Row:
    def theirs() -> tuple[torch.Tensor, torch.Tensor]:
        ordered, order = keys.sort(stable=True)
        return ordered, values[order]

    return name, lambda: ht.sort_by_key(keys, values), theirs


def lexsort(name: str, minor: torch.Tensor, major: torch.Tensor) -> Row:
    def theirs() -> torch.Tensor:
        order = minor.argsort(stable=True)
        return order[major[order].argsort(stable=True)]

    return name, lambda: ht.lexsort([minor, major]), theirs


def search(name: str, a: torch.Tensor, v: torch.Tensor) -> Row:
    return name, lambda: ht.searchsorted(a, v), lambda: torch.searchsorted(a, v)


def segments(name: str, x: torch.Tensor, owners: torch.Tensor) -> Row:
    offsets = torch.searchsorted(owners, torch.arange(int(owners[-1]) + 2, device="cuda"))

    def theirs() -> torch.Tensor:
        ordered, order = x.sort(stable=True)
        return ordered[owners[order].argsort(stable=True)]

    return name, lambda: ht.segmented_sort(x, offsets), theirs


def rows() -> Iterator[Row]:
    yield sort("Routing: 16,384 int32 ids on 6 bits", ids(16_384, 64, torch.int32), bits=6)
    yield sort("100M int64 ids of 10M nodes", ids(LEN, 10_000_000))
    yield sort("100M int64 ids of 100M nodes", ids(LEN, LEN))
    yield sort("100M int64, all bits random", ids(LEN, 2**63 - 1))
    yield sort("100M f32", normal(LEN))
    yield sort("Rows, 125,000 x 256 f32", normal(125_000, 256))
    yield sort("Columns, 256 x 125,000 f32", normal(256, 125_000), axis=0)
    yield sort("Every other of 100M f32", normal(LEN)[::2])
    yield top_k("`top_k`, 256 x 128,256 f32, k 50", normal(256, 128_256), 50)
    yield top_k("`top_k`, 8,192 x 64 f32, k 2", normal(8192, 64), 2)
    yield unique("`unique`, 100M int64 ids of 10M nodes", ids(LEN, 10_000_000))
    yield unique("`unique`, 100M int64 ids of 100M nodes", ids(LEN, LEN))
    yield unique("`unique`, 100M int64, all bits random", ids(LEN, 2**63 - 1))
    yield median("Median of 100M f32", normal(LEN))
    yield median("Medians of 32 x 3M f32", normal(32, 3_000_000))
    yield median("Medians of 1,000 x 100,000 f32", normal(1000, 100_000))
    yield median("Medians of 125,000 x 256 f32", normal(125_000, 256))
    yield by_key("`sort_by_key`, 10M f32 with 16 f32 each", normal(LEN // 10), normal(LEN // 10, 16))
    yield lexsort("`lexsort`, two keys of 30M int64 ids", ids(30_000_000, 10**6), ids(30_000_000, 10**6))
    yield search("`searchsorted`, 10M in 100M int64", ids(LEN, 2**40).sort().values, ids(LEN // 10, 2**40))
    yield segments("`segmented_sort`, 30M f32 in 1M segments", normal(30_000_000), ids(30_000_000, 10**6).sort().values)


def times(call: Call) -> tuple[float, float]:
    """The medians, in ms, of the time until the GPU is idle and of the time until the call returns."""
    samples: list[tuple[float, float]] = []
    deadline = time.perf_counter() + 0.15
    while len(samples) < 9 or time.perf_counter() < deadline:
        start = time.perf_counter()
        call()
        returned = time.perf_counter()
        torch.cuda.synchronize()
        samples.append((time.perf_counter() - start, returned - start))
    whole, host = zip(*samples, strict=True)
    return 1e3 * statistics.median(whole), 1e3 * statistics.median(host)


def main() -> None:
    if not torch.cuda.is_available():
        sys.exit("This benchmark needs PyTorch with a GPU.")
    torch.manual_seed(0)
    print(f"On {torch.cuda.get_device_name()}, beside PyTorch {torch.__version__}:\n")
    print("| Work | Ours (ms) | PyTorch (ms) | Speed-up | Our host time (ms) |\n| --- | --- | --- | --- | --- |")
    for name, ours, theirs in rows():
        if sys.argv[1:] and not any(text in name for text in sys.argv[1:]):
            continue
        torch.testing.assert_close(ours(), theirs(), rtol=0, atol=0)
        (mine, host), (peer, _) = times(ours), times(theirs)
        print(f"| {name} | {mine:.4f} | {peer:.4f} | {peer / mine:.2f} | {host:.4f} |", flush=True)


if __name__ == "__main__":
    main()
