"""Routes tokens to experts, as a mixture-of-experts layer does, and checks the result against plain PyTorch."""

import torch

import hipthrust as ht

TOKENS, EXPERTS, CHOICES = 8192, 64, 2


def route(expert_ids: torch.Tensor, experts: int) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
    """Gives the sorted ids, the position that each came from, and each expert's count. Nothing here waits."""
    ids, order = torch.empty_like(expert_ids), torch.empty_like(expert_ids)
    ht.sort(expert_ids, bits=(experts - 1).bit_length(), return_indices=True, out=(ids, order))
    starts = ht.searchsorted(ids, torch.arange(experts + 1, dtype=ids.dtype, device=ids.device))
    return ids, order, starts.diff()


def main() -> None:
    device = "cuda" if torch.cuda.is_available() else "cpu"
    torch.manual_seed(0)
    scores = torch.randn(TOKENS, EXPERTS, device=device) + torch.linspace(0, 1, EXPERTS, device=device)
    _, choices = ht.top_k(scores, CHOICES)
    expert_ids = choices.flatten().int()
    ids, order, counts = route(expert_ids, EXPERTS)

    plain = expert_ids.sort(stable=True)
    assert torch.equal(choices, scores.argsort(descending=True, stable=True)[:, :CHOICES])
    assert torch.equal(ids, plain.values) and torch.equal(order.long(), plain.indices)
    assert torch.equal(counts, expert_ids.bincount(minlength=EXPERTS))
    print(f"{TOKENS} tokens on {device}: each expert gets from {int(counts.min())} to {int(counts.max())}.")
    print("The order and the counts are the same as PyTorch's.")


if __name__ == "__main__":
    main()
