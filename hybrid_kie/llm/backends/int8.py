"""Integer matrix products for x86 processors, at a quarter of float32's memory and several times its speed.

Stock dynamic quantisation ruins a language model, because a few huge activations set the scale for all. Here inputs
and weights first take the same Hadamard rotation, which leaves their product alone and spreads those outliers (as in
QuaRot, arXiv 2404.00456), and then every token gets a scale of its own.
"""

import math
import warnings
from concurrent.futures import ThreadPoolExecutor
from functools import cache

import torch
from torch import nn

BLOCK = 128
_LEVELS = 63  # inputs keep to 7 bits, because AVX2 adds pairs of products in 16 bits


def is_supported() -> bool:
    return torch.backends.quantized.engine in ("x86", "fbgemm") and bool(torch.cpu.get_capabilities().get("avx2"))


def quantise(network: nn.Module) -> nn.Module:
    """Swap the linear layers in place; the rest becomes float32."""

    def swap(name: str) -> None:
        network.set_submodule(name, Int8Linear(network.get_submodule(name)))

    names = [name for name, module in network.named_modules() if isinstance(module, nn.Linear)]
    with warnings.catch_warnings(), ThreadPoolExecutor(min(4, torch.get_num_threads())) as pool:
        warnings.filterwarnings("ignore", "torch.quantize_per_tensor")  # deprecated, with nothing as fast on AVX2
        list(pool.map(swap, names))
    return network.float()


class Int8Linear(nn.Module):
    def __init__(self, linear: nn.Module) -> None:
        super().__init__()
        tensors = linear.state_dict()
        weight = _rotate(tensors["weight"].float())
        scales = _largest(weight).flatten().double() / 127
        integers = torch.quantize_per_channel(weight, scales, torch.zeros_like(scales).long(), 0, torch.qint8)
        self.packed = torch.ops.quantized.linear_prepack(integers, None)
        self.bias = tensors["bias"].float() if "bias" in tensors else None

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        rotated = _rotate(inputs)
        scales = _largest(rotated)
        multiply = torch.ops.quantized.linear_with_input_q_dq_qweight_dq_output_fp32
        outputs = multiply(rotated.div_(scales), 1 / _LEVELS, _LEVELS + 1, self.packed).mul_(scales)
        return outputs if self.bias is None else outputs.add_(self.bias)


def _largest(rows: torch.Tensor) -> torch.Tensor:
    return torch.maximum(rows.amax(-1, keepdim=True), -rows.amin(-1, keepdim=True)).clamp_min_(1e-12)


def _rotate(rows: torch.Tensor) -> torch.Tensor:
    size = math.gcd(rows.shape[-1], BLOCK)
    return (rows.reshape(-1, size) @ _hadamard(size)).view(rows.shape)


@cache
def _hadamard(size: int) -> torch.Tensor:
    if size == 1:
        return torch.ones(1, 1)
    return torch.kron(torch.tensor([[1.0, 1.0], [1.0, -1.0]]) / math.sqrt(2), _hadamard(size // 2))
