"""Text boxes to a page of ordered lines, each character with its place."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from statistics import median
from typing import NamedTuple

import numpy as np

from hybrid_kie.ocr import TextBox, size_of
from hybrid_kie.reading.bidi import RTL_LETTER, as_printed
from hybrid_kie.reading.direction import in_reading_order
from hybrid_kie.reading.limits import MAX_BOXES, refuse_over
from hybrid_kie.reading.rows import find_rows, lean_of
from hybrid_kie.schema import GAP, Box, Line, Page, enclose

CELL_GAP = 1.7  # blank paper wider than this many characters parts two cells
WORD_GAP = 0.9  # and this much parts two words, even where the recogniser saw no space


class _Character(NamedTuple):
    text: str
    box: Box
    start: float
    end: float
    pitch: float
    starts_word: bool
    runners_up: list[tuple[str, float]] | None


def rows_of(boxes: Iterable[TextBox], flat: bool = False) -> list[list[TextBox]]:
    inked = [box for box in boxes if box.text.strip()]
    refuse_over(MAX_BOXES, len(inked), "text boxes on a page")
    return [[inked[index] for index in row] for row in find_rows([box.quad for box in inked], flat)]


def page_of(rows: Sequence[Sequence[TextBox]], width: float | None = None, height: float | None = None) -> Page:
    skew = round(math.degrees(lean_of([box.quad for row in rows for box in row])), 1) if rows else 0.0
    return Page(lines=in_reading_order([_line(row) for row in rows]), width=width, height=height, skew=skew)


def _line(row: Sequence[TextBox]) -> Line:
    text, runners_up, last = "", {}, None
    chars: list[Box] = []
    for char in (char for box in row for char in _characters(box)):
        if last:
            blank = (char.start - last.end) / max(char.pitch, last.pitch, 1e-6)
            joined = not char.starts_word and RTL_LETTER.match(char.text) and RTL_LETTER.match(last.text)
            joint = "" if joined else GAP if blank > CELL_GAP else " " if char.starts_word or blank > WORD_GAP else ""
            text += joint
            chars += [_between(last.box, char.box)] * len(joint)
        if char.runners_up:
            runners_up[len(text)] = char.runners_up
        text += char.text
        chars.append(char.box)
        last = char
    confidence = sum(box.confidence * len(box.text) for box in row) / sum(len(box.text) for box in row)
    return Line(text=text, box=enclose(chars), confidence=round(confidence, 3), chars=chars, runners_up=runners_up)


def _characters(box: TextBox) -> Iterator[_Character]:
    """Those that have ink."""
    if not box.spans and RTL_LETTER.search(box.text):
        box = replace(box, text=as_printed(box.text), runners_up={})
    count = len(box.text)
    spans = box.spans or [(index / count, (index + 1) / count) for index in range(count)]
    shares = np.array(spans)[..., None]
    top, bottom = (box.quad[a] + shares * (box.quad[b] - box.quad[a]) for a, b in ((0, 1), (3, 2)))
    corners = np.hstack([top, bottom])
    width, height = size_of(box.quad)
    decimals = 1 if height > 2 else 4  # some OCRs give boxes in inches, or as shares of the page
    places = np.hstack([corners.min(1), corners.max(1)]).round(decimals).tolist()
    ends = ((top + bottom)[..., 0] / 2).tolist()
    inked = [index for index, char in enumerate(box.text) if not char.isspace()]
    pitch = min(max(width * median(spans[i][1] - spans[i][0] for i in inked), 0.3 * height), 0.8 * height)
    if RTL_LETTER.search(box.text):  # joined letters differ so much in width that their places are rough
        pitch = max(pitch, 0.5 * height)
    for i in inked:
        starts_word = i == 0 or box.text[i - 1].isspace()
        yield _Character(
            box.text[i], tuple(places[i]), ends[i][0], ends[i][1], pitch, starts_word, box.runners_up.get(i)
        )


def _between(before: Box, after: Box) -> Box:
    return min(before[2], after[0]), min(before[1], after[1]), max(before[2], after[0]), max(before[3], after[3])
