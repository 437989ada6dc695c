#!/usr/bin/env python3
"""Times PyTorch's stable sort along the last axis, on the shapes of the `rows` benchmarks."""

import statistics

import torch

SHAPES = [
    (4_000_000, 8),
    (1_000_000, 32),
    (500_000, 64),
    (250_000, 128),
    (125_000, 256),
    (32_000, 1024),
    (8000, 4096),
    (1000, 32_000),
    (256, 128_256),
    (4096, 64),
    (8, 128_256),
]


def median_ms(rows: int, width: int) -> float:
    keys = torch.randn(rows, width, device="cuda")
    out = (torch.empty_like(keys), torch.empty_like(keys, dtype=torch.int64))
    start, end = torch.Event(enable_timing=True), torch.Event(enable_timing=True)
    times: list[float] = []
    for _ in range(22):
        start.record()
        torch.sort(keys, stable=True, out=out)
        end.record()
        end.synchronize()
        times.append(start.elapsed_time(end))
    return statistics.median(times[1:])


print(f"On {torch.cuda.get_device_name()}, PyTorch {torch.__version__}:\n")
print("| Rows | PyTorch (ms) |\n| --- | --- |")
for rows, width in SHAPES:
    print(f"| {rows} x {width} | {median_ms(rows, width):.4f} |")
