"""A small CNN and BiLSTM for CTC: one step for every four columns of a strip 32 pixels tall."""

import torch
from torch import Tensor, nn

from training.arabic.words import CHARACTERS

ALPHABET = ["", *CHARACTERS, " "]  # as in PP-OCR: the blank first, the space last
WIDE = 192


class Network(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.shapes = nn.Sequential(
            _convolution(1, 24, 4, 2, 1),
            _convolution(24, 64, 4, 2, 1),
            _convolution(64, 64, 3, 1, 1),
            _convolution(64, 96, 3, (2, 1), 1),
            _convolution(96, 96, 3, 1, 1),
            _convolution(96, WIDE, (4, 1), 1, 0),
        )
        self.context = nn.LSTM(WIDE, WIDE // 2, bidirectional=True)
        self.classes = nn.Linear(2 * WIDE, len(ALPHABET))
        self.blind_classes = nn.Linear(WIDE, len(ALPHABET))

    def forward(self, strips: Tensor) -> tuple[Tensor, Tensor]:
        """Scores as steps × strips × classes: with context, and without it, which only helps training along."""
        centred = strips - strips.mean((2, 3), keepdim=True)
        spread = (centred * centred).mean((2, 3), keepdim=True).sqrt()
        shapes = self.shapes(centred / (spread + 0.01))[:, :, 0].permute(2, 0, 1).contiguous()
        return self.classes(torch.cat([shapes, self.context(shapes)[0]], 2)), self.blind_classes(shapes)


def _convolution(
    before: int, after: int, kernel: int | tuple[int, int], stride: int | tuple[int, int], pad: int
) -> nn.Module:
    return nn.Sequential(
        nn.Conv2d(before, after, kernel, stride, pad, bias=False), nn.BatchNorm2d(after), nn.ReLU(True)
    )
