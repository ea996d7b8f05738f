"""Write a checkpoint as the shipped model: python -m training.arabic.export CHECKPOINT MODEL.onnx"""

import argparse
import io
from pathlib import Path

import onnx
import torch
from torch import Tensor, nn

from training.arabic.lines import HEIGHT
from training.arabic.network import Network
from training.arabic.words import CHARACTERS


class AsPpOcr(nn.Module):
    """PP-OCR's interface: colour strips scaled to ±1 in, strips × steps × probabilities out."""

    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = network

    def forward(self, strips: Tensor) -> Tensor:
        return self.network(strips.mean(1, keepdim=True))[0].softmax(2).transpose(0, 1)


def export(checkpoint: Path, path: Path) -> None:
    network = Network()
    network.load_state_dict(torch.load(checkpoint)[1])
    written = io.BytesIO()
    torch.onnx.export(
        AsPpOcr(network).eval(),
        (torch.zeros(1, 3, HEIGHT, 64),),
        written,
        input_names=["strips"],
        output_names=["steps"],
        dynamic_axes={"strips": {3: "width"}, "steps": {1: "steps"}},
        dynamo=False,
    )
    model = onnx.load_from_string(written.getvalue())
    onnx.helper.set_model_props(model, {"character": "\n".join(CHARACTERS)})
    onnx.save(model, path)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkpoint", type=Path)
    parser.add_argument("model", type=Path)
    options = parser.parse_args()
    export(options.checkpoint, options.model)
