"""Our own recogniser for Arabic, made by training/arabic. Its weights lie beside this file."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from hybrid_kie.ocr.engine import Pixels, Quad, TextBox, padded
from hybrid_kie.ocr.recogniser import Recogniser

MODEL = Path(__file__).with_suffix(".onnx")
LOOKS = (1.0, 0.12, 1.15), (0.97, 0.04, 1.45), (0.9, 0.1, 2.0)
"""The confidence below which a strip is read, the share of its height trimmed from each side, and its stretch."""

_WORD = re.compile("[ء-ي]{3}")


def has_arabic(boxes: Iterable[TextBox]) -> bool:
    return any(box.confidence > 0.9 and _WORD.search(box.text) for box in boxes)


class ArabicRecogniser:
    def __init__(self) -> None:
        self._recogniser = Recogniser(MODEL)

    def read(self, image: Pixels, quads: Sequence[Quad], looks: int = len(LOOKS)) -> list[TextBox]:
        """Dots and teeth are tiny, so the detector's margins are trimmed. A strip left in doubt is read wider."""
        boxes = [TextBox("", quad, 0.0) for quad in quads]
        for sure, trim, stretch in LOOKS[:looks]:
            unsure = [index for index, box in enumerate(boxes) if box.confidence < sure]
            read = self._recogniser.read(image, [padded(quads[index], 0, -trim) for index in unsure], stretch)
            for index, box in zip(unsure, read, strict=True):
                if box.confidence > boxes[index].confidence:
                    boxes[index] = replace(box, quad=quads[index])
        return boxes
