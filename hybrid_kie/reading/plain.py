"""Text that is already read: typed lines, or another OCR's boxes."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from hybrid_kie.ocr import TextBox, quad_of
from hybrid_kie.reading.lines import page_of
from hybrid_kie.schema import GAP, Document, Line, Page


def from_text(text: str) -> Document:
    pages = [
        [Line(text=row.replace("\t", GAP).rstrip()) for row in page.splitlines() if row.strip()]
        for page in text.split("\f")
    ]
    return Document(pages=[Page(lines=lines, exact=True) for lines in pages if lines])


def from_boxes(boxes: Iterable[TextBox | Sequence[Any]]) -> Document:
    return Document(pages=[page_of(box if isinstance(box, TextBox) else _text_box(*box) for box in boxes)])


def _text_box(text: str, place: Any, confidence: float = 1.0) -> TextBox:
    numbers = np.asarray(place, float).ravel()
    return TextBox(text, quad_of(*numbers) if len(numbers) == 4 else numbers.reshape(4, 2), confidence)
