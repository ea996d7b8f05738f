"""One picture, turned upright and read."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from hybrid_kie.ocr import OcrEngine, Pixels, TextBox
from hybrid_kie.reading.lines import page_of
from hybrid_kie.schema import Page


@dataclass(frozen=True)
class Scan:
    page: Page


def scan(decode: Callable[[], Pixels], engine: OcrEngine, unit: float = 1.0) -> Scan:
    image = decode()
    boxes = [replace(b, quad=b.quad * unit) for b in engine.read(image) if b.confidence > 0.5]
    return Scan(page_of(boxes, image.shape[1] * unit, image.shape[0] * unit))
