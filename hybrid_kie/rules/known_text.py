"""Finding a known name or address among the lines above a receipt's items, in spite of misreads."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from rapidfuzz import fuzz
from rapidfuzz.distance import Levenshtein

from hybrid_kie.lexicon.folding import fold
from hybrid_kie.lexicon.products import key_of
from hybrid_kie.schema import Document, Span

LEAST_LIKENESS = 70
_LONGEST_LINE = 200
_LOOKALIKES = ("0odqcu", "1ilj7t", "5s", "8b", "bd", "6g", "2z", "4a", "mnh", "uv", "ce", "ef", "pr", "vy", "vw", "kx")
_DOUBTFUL_LINE = 0.95


class Found(NamedTuple):
    """A known text, and the letters `start:end` of the page top that are most like it."""

    value: str
    start: int
    end: int
    edits: int
    same: bool
    """Misreads explain every difference."""

    @property
    def strength(self) -> int:
        return self.end - self.start - 3 * self.edits


class PageTop:
    """The letters and digits of some lines, run together, each with its place."""

    def __init__(self, document: Document, lines: list[int]) -> None:
        self.document = document
        self._exact = all(page.exact for page in document.pages)
        folded = {index: fold(document.lines[index].text[:_LONGEST_LINE]) for index in lines}
        letters = [
            (key, (index, at)) for index in lines for at, char in enumerate(folded[index]) for key in _keys(char)
        ]
        self.text = "".join(key for key, _ in letters)
        self.places = [place for _, place in letters]
        gaps = [at for at, (a, b) in enumerate(pairwise(self.places), 1) if b not in (a, (a[0], a[1] + 1))]
        self._word_edges = [0, *gaps, len(letters)]
        self._line_edges = [0, *(at for at in gaps if self.places[at - 1][0] != self.places[at][0]), len(letters)]
        self._whole_lines = {self.text[a:b]: a for a, b in reversed([*pairwise(self._line_edges)]) if b > a + 1}

    def find(self, value: str) -> Found | None:
        """The run of whole words that is most like the value."""
        key = key_of(value)
        if key in self._whole_lines:
            return Found(value, self._whole_lines[key], self._whole_lines[key] + len(key), edits=0, same=True)
        rough = fuzz.partial_ratio_alignment(key, self.text, score_cutoff=LEAST_LIKENESS)
        if not rough or len(key) < 2:
            return None
        reach = 2 + len(key) // 6
        starts = [edge for edge in self._word_edges if abs(edge - rough.dest_start) <= reach]
        ends = [edge for edge in self._word_edges if abs(edge - rough.dest_end) <= reach]
        runs = [(Levenshtein.distance(key, self.text[a:b]), a, b) for a in starts for b in ends if a < b]
        if not runs:
            return None
        edits, start, end = min(runs)
        return Found(value, start, end, edits, not edits or self._is_misread(value, start, end))

    def spans(self, start: int, end: int) -> Iterator[Span]:
        places = self.places[start:end]
        for index in sorted({index for index, _ in places}):
            columns = [column for line, column in places if line == index]
            yield Span(index, columns[0], columns[-1] + 1)

    def beside(self, found: Found) -> tuple[str, str]:
        """The letters before it on its first line, and after it on its last."""
        first = max(edge for edge in self._line_edges if edge <= found.start)
        after = min(edge for edge in self._line_edges if edge >= found.end)
        return self.text[first : found.start], self.text[found.end : after]

    def _is_misread(self, value: str, start: int, end: int) -> bool:
        """A long word may lose a letter or so. Another number, or another short word, is another branch."""
        words = re.findall(r"\d+|[^\W\d]+", " ".join(map(key_of, re.split(r"[\s,./()-]+", value))))
        key, read = "".join(words), self.text[start:end]
        word_at = [number for number, word in enumerate(words) for _ in word]
        costs = [0.0] * len(words)
        for edit in Levenshtein.editops(key, read):
            operation, at, read_at = edit.tag, edit.src_pos, edit.dest_pos
            meant = "" if operation == "insert" else key[at]
            printed = "" if operation == "delete" else read[read_at]
            excused = self._may_be(start + min(read_at, len(read) - 1), printed, meant)
            if (printed + meant).isdecimal() and not excused:
                return False
            costs[word_at[min(at, len(key) - 1)]] += 0.3 if excused else 1
        letters_an_edit = 6 if self._exact else 3.5
        in_bounds = (cost <= len(word) / letters_an_edit + 0.1 for cost, word in zip(costs, words, strict=True))
        return sum(costs) <= len(key) / 8 + 0.3 and all(in_bounds)

    def _may_be(self, at: int, printed: str, meant: str) -> bool:
        """The OCR itself was in doubt, or the characters look alike and are not both digits."""
        index, column = self.places[at]
        line = self.document.lines[index]
        if any(fold(other) == meant for other, _ in line.runners_up.get(column, ())):
            return True
        if (printed + meant).isdecimal():
            return False
        alike = bool(printed and meant) and any(printed in group and meant in group for group in _LOOKALIKES)
        return alike or column in line.runners_up or line.confidence < _DOUBTFUL_LINE


def _keys(char: str) -> str:
    return (char if char.isalnum() else "") if char.isascii() else key_of(char)
