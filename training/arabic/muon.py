"""The Muon optimiser in float32. PyTorch's own takes no convolutions, and works in bfloat16, which AVX2 lacks."""

from collections.abc import Iterable

import torch
from torch import Tensor


class Muon(torch.optim.Optimizer):
    """Momentum, with each matrix's update made nearly orthogonal and scaled to the size of Adam's."""

    def __init__(self, matrices: Iterable[Tensor], lr: float, weight_decay: float) -> None:
        super().__init__(matrices, {"lr": lr, "weight_decay": weight_decay})

    @torch.no_grad()
    def step(self) -> None:
        for group in self.param_groups:
            for weights in group["params"]:
                momentum = self.state[weights].setdefault("momentum", torch.zeros_like(weights))
                momentum.lerp_(weights.grad, 0.07)
                update = _orthogonal(weights.grad.lerp(momentum, 0.93).flatten(1))
                weights.mul_(1 - group["lr"] * group["weight_decay"])
                weights.sub_(update.reshape(weights.shape), alpha=group["lr"] * 0.2 * max(update.shape) ** 0.5)


def _orthogonal(matrix: Tensor) -> Tensor:
    """Five Newton-Schulz steps, with the coefficients of `torch.optim.Muon`."""
    if len(matrix) > matrix.shape[1]:
        return _orthogonal(matrix.T).T
    matrix = matrix / (matrix.norm() + 1e-7)
    for _ in range(5):
        gram = matrix @ matrix.T
        matrix = torch.addmm(matrix, torch.addmm(gram, gram, gram, beta=-4.775, alpha=2.0315), matrix, beta=3.4445)
    return matrix
