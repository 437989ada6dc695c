"""Long inputs, short calls, and the steps on either side of a sort."""

from collections.abc import Iterator
from typing import Any

import torch
from cases import Case, Maker, ids, in_order, median, normal, probabilities, search, sort, then, top_k, unique, zipf
from torch import Tensor

import hipthrust as ht

LEN = 100_000_000
VOCABULARY = 151_936
QUANTILES = [0.05, 0.25, 0.5, 0.75, 0.95]


def by_key(name: str, keys: Maker, values: Maker) -> Case:
    def theirs(keys: Tensor, values: Tensor) -> tuple[Tensor, Tensor]:
        ordered, order = keys.sort(stable=True)
        return ordered, values[order]

    return Case(name, (keys, values), ht.sort_by_key, theirs)


def lexsort(name: str, key: Maker) -> Case:
    def theirs(minor: Tensor, major: Tensor) -> Tensor:
        order = minor.argsort(stable=True)
        return order[major[order].argsort(stable=True)]

    return Case(name, (key, key), lambda *keys: ht.lexsort(keys), theirs, lambda cp, *keys: cp.lexsort(cp.stack(keys)))


def segments(name: str, length: int, count: int) -> Case:
    def theirs(x: Tensor, owners: Tensor, _: Tensor) -> Tensor:
        ordered, order = x.sort(stable=True)
        return ordered[owners[order].argsort(stable=True)]

    def owners() -> Tensor:
        torch.manual_seed(1)
        return in_order(ids(length, below=count))()

    offsets = then(owners, lambda owners: torch.searchsorted(owners, torch.arange(count + 1, device=owners.device)))
    return Case(name, (normal(length), owners, offsets), lambda x, _, offsets: ht.segmented_sort(x, offsets), theirs)


def with_gradient(name: str, x: Maker, k: int) -> Case:
    def gradient(values: Tensor, x: Tensor) -> Any:
        return torch.autograd.grad(values, x, values)

    inputs = (then(x, Tensor.requires_grad_),)
    return Case(name, inputs, lambda x: gradient(ht.top_k(x, k)[0], x), lambda x: gradient(x.topk(k)[0], x))


def top_p(rows: int) -> Case:
    def theirs(weights: Tensor) -> Tensor:
        ordered, order = weights.sort(descending=True)
        keep = ordered.cumsum(-1) - ordered < 0.9
        return torch.empty_like(keep).scatter_(-1, order, keep)

    name, weights = f"`top_p`, {rows} x 151,936 f32", probabilities(rows, VOCABULARY)
    return Case(name, (weights,), lambda weights: ht.top_p(weights, 0.9), theirs, slack=1e-3)


def routing(tokens: int, experts: int, k: int) -> Case:
    def ours(scores: Tensor) -> tuple[Tensor, ...]:
        weights, choices = ht.top_k(scores, k)
        choices = choices.flatten()
        counts = ht.bincount(choices, length=experts)
        return weights, ht.argsort(choices, bits=(experts - 1).bit_length()), counts, ht.cumsum(counts)

    def theirs(scores: Tensor) -> tuple[Tensor, ...]:
        weights, choices = scores.topk(k)
        choices = choices.flatten()
        counts = choices.bincount(minlength=experts)
        return weights, choices.argsort(stable=True), counts, counts.cumsum(0)

    # No two scores of a token tie, so that both sides choose the same experts.
    scores = then(normal(tokens, experts), lambda x: x.argsort().float())
    return Case(f"A routing step: {tokens:,} tokens, {k} of {experts} experts", (scores,), ours, theirs)


def long_inputs() -> Iterator[Case]:
    for name, below in [("ids of 10M nodes", 10**7), ("ids of 100M nodes", LEN), ("all bits random", 2**63 - 1)]:
        name = f"100M int64{',' if below > LEN else ''} {name}"
        yield sort(name, ids(LEN, below=below), stable=True)
        yield unique(f"`unique`, {name}", ids(LEN, below=below), inverse=True, counts=True)
    yield sort("100M f32", normal(LEN), stable=True)
    yield sort("Rows, 125,000 x 256 f32", normal(125_000, 256), stable=True)
    yield sort("Columns, 256 x 125,000 f32", normal(256, 125_000), dim=0, stable=True)
    yield sort("Every other of 100M f32", then(normal(LEN), lambda x: x[::2]), stable=True)
    yield top_k("`top_k`, 256 x 128,256 f32, k 50", normal(256, 128_256), 50)
    yield median("Median of 100M f32", normal(LEN))
    yield median("Medians of 32 x 3M f32", normal(32, 3_000_000))
    yield median("Medians of 1,000 x 100,000 f32", normal(1000, 100_000))
    yield median("Medians of 125,000 x 256 f32", normal(125_000, 256))
    yield by_key("`sort_by_key`, 10M f32 with 16 f32 each", normal(LEN // 10), normal(LEN // 10, 16))
    yield lexsort("`lexsort`, two keys of 30M int64 ids", ids(30_000_000, below=10**6))
    yield search("`searchsorted`, 10M in 100M int64", ids(LEN, below=2**40), ids(LEN // 10, below=2**40))
    yield segments("`segmented_sort`, 30M f32 in 1M segments", 30_000_000, 10**6)


def short_calls() -> Iterator[Case]:
    yield sort("Routing: 16,384 int32 ids on 6 bits", ids(16_384, below=64, dtype=torch.int32), stable=True, bits=6)
    yield top_k("`top_k`, 8,192 x 64 f32, k 2", normal(8192, 64), 2)
    yield with_gradient("`top_k`, 4,096 x 256 f32, k 8, forward and backward", normal(4096, 256), 8)
    yield Case(
        "`top_k`, 64 x 128,256 bf16, k 1, against `max`",
        (normal(64, 128_256, dtype=torch.bfloat16),),
        lambda x: ht.top_k(x, 1),
        lambda x: x.max(-1, keepdim=True),
        lambda cupy, x: (x.max(-1), x.argmax(-1)),
        lambda _, result: result[0],
    )
    yield sort("One row of 151,936 bf16", normal(1, VOCABULARY, dtype=torch.bfloat16))
    yield sort("1,000 f32", normal(1000))
    yield sort("131,072 int64 ids of 64 experts, with no `bits`", ids(131_072, below=64), stable=True)
    yield search("`searchsorted`, 16M in 255 f32", normal(255), normal(16_000_000))
    yield search("`searchsorted`, 257 in 131,072 int64", ids(131_072, below=256), ids(257, below=257))
    yield unique("`unique`, 4,096 ids of 64", ids(4096, below=64), inverse=True, counts=True)
    yield unique("`unique`, 1.7M Zipf ids of 10M", zipf(1_700_000, 10**7), inverse=True, counts=True)


def either_side() -> Iterator[Case]:
    yield from map(top_p, [1, 8, 64, 256])
    yield routing(16_384, 256, 8)
    yield Case(
        "Five quantiles of 16M f32",
        (normal(16_000_000), lambda: normal(1)().new_tensor(QUANTILES)),
        ht.quantile,
        torch.quantile,
        lambda cupy, x, q: cupy.quantile(x, q),
        slack=1e-3,
    )
    for label, length in [("65,536", 65_536), ("16M", 16_000_000)]:
        for bins in (256, 10**6):
            name, x = f"`bincount`, {label} ids of {bins:,}", ids(length, below=bins)
            yield Case(name, (x,), ht.bincount, torch.bincount, lambda cupy, x: cupy.bincount(x))
        sums = (ht.cumsum, lambda x: x.cumsum(-1), lambda cupy, x: x.cumsum(-1))
        yield Case(f"`cumsum`, {label} int64", (ids(length, below=99),), *sums)
        yield Case(f"`cumsum`, {label} f32 in 64 rows", (probabilities(64, length // 64),), *sums, slack=1e-3)
        inputs = (normal(length // 16), ids(length // 16, below=33))
        repeats = (ht.repeat, torch.repeat_interleave, lambda cupy, x, counts: cupy.repeat(x, counts))
        yield Case(f"`repeat`, to about {label} f32", inputs, *repeats)
        for tested in (8, 10_000):
            name, inputs = f"`isin`, {label} ids in {tested:,}", (ids(length, below=10**5), ids(tested, below=10**5))
            yield Case(name, inputs, ht.isin, torch.isin, lambda cupy, x, test: cupy.isin(x, test))
        rows = length // 128
        yield search(f"`searchsorted`, {rows:,} rows of 128 in 64 f32", normal(rows, 64), normal(rows, 128), True)
