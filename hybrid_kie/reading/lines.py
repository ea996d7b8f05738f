"""Text boxes to a page of ordered lines, each character with its place."""

import math
from collections.abc import Iterable, Sequence

import numpy as np

from hybrid_kie.ocr import TextBox, size_of
from hybrid_kie.reading.rows import find_rows, lean_of
from hybrid_kie.schema import GAP, Box, Line, Page, enclose

CELL_GAP = 1.7  # blank paper wider than this many characters parts two cells


def page_of(
    boxes: Iterable[TextBox], width: float | None = None, height: float | None = None, flat: bool = False
) -> Page:
    inked = [box for box in boxes if box.text.strip()]
    quads = [box.quad for box in inked]
    lines = [line_of([inked[index] for index in row]) for row in find_rows(quads, flat)]
    skew = round(math.degrees(lean_of(quads)), 1) if quads else 0.0
    return Page(lines=lines, width=width, height=height, skew=skew)


def line_of(row: Sequence[TextBox]) -> Line:
    """Join one row's boxes, given left to right."""
    text = ""
    chars: list[Box] = []
    runners_up = {}
    end, end_pitch = None, 0.0
    for box in row:
        spans = np.array(box.spans or [(n / len(box.text), (n + 1) / len(box.text)) for n in range(len(box.text))])
        top = box.quad[0] + spans[..., None] * (box.quad[1] - box.quad[0])
        bottom = box.quad[3] + spans[..., None] * (box.quad[2] - box.quad[3])
        corners, middles = np.hstack([top, bottom]), ((top + bottom) / 2).tolist()
        places = np.hstack([corners.min(1), corners.max(1)]).round(1).tolist()
        inked = [index for index, char in enumerate(box.text) if not char.isspace()]
        width, height = size_of(box.quad)
        pitch = float(np.clip(np.median(np.diff(spans[inked])) * width, 0.3 * height, 0.8 * height))
        for index in inked:
            if end is not None:
                first = index == inked[0]
                apart = (
                    math.dist(end, middles[index][0]) > CELL_GAP * max(pitch, end_pitch)
                    and middles[index][0][0] > end[0]
                )
                joint = GAP if apart else " " if first or box.text[index - 1].isspace() else ""
                text += joint
                chars += [_between(chars[-1], places[index])] * len(joint)
            if index in box.runners_up:
                runners_up[len(text)] = box.runners_up[index]
            text += box.text[index]
            chars.append(tuple(places[index]))
            end, end_pitch = middles[index][1], pitch
    confidence = np.average([box.confidence for box in row], weights=[len(box.text) for box in row])
    return Line(
        text=text, box=enclose(chars), confidence=round(float(confidence), 3), chars=chars, runners_up=runners_up
    )


def _between(before: Sequence[float], after: Sequence[float]) -> Box:
    return min(before[2], after[0]), min(before[1], after[1]), max(before[2], after[0]), max(before[3], after[3])
