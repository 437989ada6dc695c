"""Times `sort_indices` from host to host beside Polars on all cores, and checks that the two agree."""

import argparse
import functools
import statistics
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
import pyarrow as pa
from speed import Row, record, show

import hipthrust as ht

TOPIC = "Python, tables"
KEYS = {
    "three columns": [("word", "ascending"), ("price", "descending"), ("time", "ascending")],
    "the word alone": [("word", "ascending")],
    "the time alone": [("time", "ascending")],
}


def table_of(rows: int) -> pa.Table:
    """One of a million skewed words, a price that may be null, and a time."""
    rng = np.random.default_rng(0)
    ends = np.cumsum(rng.integers(3, 13, 1_000_000), dtype=np.int32)
    letters = rng.integers(ord("a"), ord("z") + 1, ends[-1], np.uint8)
    words = pa.StringArray.from_buffers(len(ends), pa.py_buffer(np.insert(ends, 0, 0)), pa.py_buffer(letters))
    return pa.table(
        {
            "word": words.take((len(ends) ** rng.random(rows)).astype(np.int64) - 1),
            "price": pa.array(rng.integers(100_000, size=rows, dtype=np.int32), mask=rng.random(rows) < 0.05),
            "time": pa.array(rng.integers(2**50, 2**50 + 2**45, rows), pa.timestamp("us")),
        }
    )


def timed(call: Callable[[], Any], runs: int) -> tuple[Any, float]:
    """A call's result, and the median of its times in ms."""
    times: list[float] = []
    for _ in range(runs):
        start = time.perf_counter()
        result = call()
        times.append(time.perf_counter() - start)
    return result, 1e3 * statistics.median(times)


def new_list_ms(table: pa.Table) -> float:
    """The time of the GPU's first sort by a list of columns, once it has sorted by others of those kinds."""
    keys = [("price", "ascending"), ("time", "descending"), ("word", "descending"), ("price", "descending")]
    return timed(functools.partial(ht.sort_indices, table, keys, null_placement="at_start", device="gpu"), 1)[1]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lengths", nargs="*", type=int, default=[20_000_000, 1_000_000, 30_000, 1000])
    parser.add_argument("--devices", nargs="+", default=["gpu", "cpu", "either"])
    parser.add_argument("--results", type=Path, help="also add the figures to this CSV file")
    options = parser.parse_args()
    rows: list[Row] = []
    for length in options.lengths:
        table, runs = table_of(length), 3 if length > 100_000 else 21
        frame = pl.DataFrame(table)
        for name, keys in KEYS.items():
            down = [order == "descending" for _, order in keys]
            order = pl.arg_sort_by([key for key, _ in keys], descending=down, nulls_last=True, maintain_order=True)
            expected, theirs = timed(functools.partial(frame.select, order), runs)
            for device in options.devices:
                call = functools.partial(ht.sort_indices, table, keys, device=None if device == "either" else device)
                got, ours = timed(call, runs)
                assert np.array_equal(got, expected.to_series()), f"{name} differs from Polars'"
                rows.append(
                    Row(
                        TOPIC, f"{length:,} rows by {name}, on {device}", ours, ours, f"Polars {pl.__version__}", theirs
                    )
                )
        if "gpu" in options.devices:
            print(f"{length:,} rows by a new list of columns, first call: {new_list_ms(table):.1f} ms")
    show(rows, TOPIC)
    if options.results:
        record(rows, options.results, ht._core.chosen_device().partition("(")[2].split(",")[0].rstrip(")"))


if __name__ == "__main__":
    main()
