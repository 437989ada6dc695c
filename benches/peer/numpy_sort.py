#!/usr/bin/env python3
"""Times NumPy's `sort`, which uses one thread, on the kinds of key that the benchmark's `--host cpu` sorts."""

import statistics
import time

import numpy as np

LEN = 1 << 24


def main() -> None:
    rng = np.random.default_rng(1)
    for name, keys in (("uniform u32", rng.integers(0, 1 << 32, LEN, np.uint32)), ("normal f64", rng.normal(size=LEN))):
        times: list[float] = []
        for _ in range(6):
            items = keys.copy()
            start = time.perf_counter()
            items.sort()
            times.append(time.perf_counter() - start)
        print(f"NumPy {np.__version__}, 2^24 {name}: {1e3 * statistics.median(times[1:]):.1f} ms")


if __name__ == "__main__":
    main()
