"""A PDF's characters, and the order in which right-to-left ones stand on paper.

Programs store Arabic in either order, and PDFium turns some of it round again. Only the places can be trusted.
"""

import re
import unicodedata
from collections.abc import Iterator
from itertools import groupby, pairwise
from statistics import median
from typing import NamedTuple

from hybrid_kie.reading.bidi import MIRRORED, RTL_LETTER

SPACE = 0.25  # of a letter's usual width: the narrowest gap between two words
_SPELT_OUT = re.compile("ل[اأإآ]|الله|ریال")  # ligatures that PDFium gives in reading order, unlike the rest


class Glyph(NamedTuple):
    text: str
    turns: int
    """Quarter turns clockwise from level, on the page as stored."""
    spaced: bool
    """White space comes before it."""
    box: tuple[float, float, float, float]


def left_to_right(glyphs: list[Glyph]) -> list[Glyph]:
    """The glyphs, with each row that holds right-to-left letters sorted by place."""
    if not _has_rtl(glyphs):
        return glyphs
    letters = [glyph for glyph in glyphs if unicodedata.category(glyph.text) not in ("Mn", "Cf")]
    return [glyph for row in _rows(letters) for glyph in (_by_place(row) if _has_rtl(row) else row)]


def _has_rtl(glyphs: list[Glyph]) -> bool:
    return bool(RTL_LETTER.search("".join(glyph.text for glyph in glyphs)))


def _rows(glyphs: list[Glyph]) -> Iterator[list[Glyph]]:
    steps = [at for at, (a, b) in enumerate(pairwise(glyphs), 1) if not a.box[1] < (b.box[1] + b.box[3]) / 2 < a.box[3]]
    return (glyphs[start:end] for start, end in pairwise([0, *steps, len(glyphs)]))


def _by_place(row: list[Glyph]) -> list[Glyph]:
    order: list[int] = []
    by_middle = sorted(range(len(row)), key=lambda at: row[at].box[0] + row[at].box[2])
    for _, group in groupby(by_middle, lambda at: row[at].box):  # the letters of a ligature share its box
        shared = list(group)
        order += shared[::-1] if _SPELT_OUT.fullmatch("".join(row[at].text for at in shared)) else shared
    gap = SPACE * median(glyph.box[2] - glyph.box[0] for glyph in row)
    placed = [row[order[0]]]
    for before, at in pairwise(order):
        blank = row[at].box[0] - row[before].box[2]
        may_be_apart = blank > gap / 4 or bool(RTL_LETTER.match(row[at].text))  # its tail may hang over the space
        stored_apart = abs(at - before) == 1 and row[max(at, before)].spaced
        placed.append(row[at]._replace(spaced=blank > gap or (stored_apart and may_be_apart)))
    if re.fullmatch(r"[^(]*\).*\([^)]*", "".join(glyph.text for glyph in placed)):  # brackets stored mirrored
        return [glyph._replace(text=glyph.text.translate(MIRRORED)) for glyph in placed]
    return placed
