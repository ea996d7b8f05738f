"""What every OCR engine takes and gives."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol, TypeAlias, runtime_checkable

import numpy as np
from numpy.typing import NDArray

Pixels: TypeAlias = NDArray[np.uint8]
"""An RGB image, height × width × 3."""

Quad: TypeAlias = NDArray[np.float64]
"""Four (x, y) corners: top left, top right, bottom right, bottom left."""


def quad_of(x0: float, y0: float, x1: float, y1: float) -> Quad:
    return np.array([(x0, y0), (x1, y0), (x1, y1), (x0, y1)], float)


def size_of(quad: Quad) -> tuple[float, float]:
    """Width and height, along the quad's own sides."""
    a, b, c, d = quad.tolist()
    return (math.dist(a, b) + math.dist(d, c)) / 2, (math.dist(a, d) + math.dist(b, c)) / 2


def padded(quad: Quad, sideways: float, upwards: float) -> Quad:
    """The quad grown on each side by these shares of its height."""
    width, height = size_of(quad)
    across, down = (quad[1] - quad[0]) * height / max(width, 1e-6) * sideways, (quad[3] - quad[0]) * upwards
    return quad + np.array([-across - down, across - down, across + down, down - across])


@dataclass(frozen=True, eq=False)
class TextBox:
    """A run of text on one row: a word, a cell or a whole line."""

    text: str
    quad: Quad
    confidence: float = 1.0
    spans: Sequence[tuple[float, float]] = ()
    """Where each character starts and ends, as shares of the width. Evenly spaced if left out.

    With spans, `text` runs from left to right as on paper, in any script. Without them it is in reading order.
    """
    runners_up: Mapping[int, list[tuple[str, float]]] = field(default_factory=dict)
    """By index in `text`, for doubtful characters: what else it may be ("" for nothing), with the probability."""


@runtime_checkable
class OcrEngine(Protocol):
    """Pixels to text boxes. An engine may be called from several threads at once."""

    def read(self, image: Pixels) -> list[TextBox]:
        """Find and read the text of a page, in any order."""

    def read_at(self, image: Pixels, quads: Sequence[Quad]) -> list[TextBox]:
        """Read each quad as one row of text that starts at its first corner: one box for each, even if empty."""
