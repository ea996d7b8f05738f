"""What a document, or a part of one, prints: the only things that a grounded value may be."""

import datetime
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from functools import cached_property
from typing import NamedTuple

from rapidfuzz import fuzz

from hybrid_kie.lexicon.folding import fold
from hybrid_kie.lexicon.vocabulary import Vocabulary
from hybrid_kie.llm.shape import Kind
from hybrid_kie.rules.dates import Order, PrintedDate
from hybrid_kie.rules.region import find_region, parse_locale
from hybrid_kie.rules.scan import Scan, printed_amounts, scan_lines
from hybrid_kie.schema import Document, Span

PART_CHARS = 4000
"""A longer document is asked about in parts. Small models lose their way, and attention costs its square."""
_WORD = re.compile(r"[^\W\d]{1,60}|\d{1,60}|\S")
_CONTROLS = dict.fromkeys([*range(32), 127, *range(0xD800, 0xE000)], " ")
_NEAR_ENOUGH = 90


class Reading(NamedTuple):
    """A number, date or time, spelt as a reply spells it."""

    kind: Kind
    value: str
    spans: tuple[Span, ...]
    rivals: tuple[str, ...] = ()
    """The date's other readings, where nothing on the page decides the order of day and month."""


class Printed:
    def __init__(self, document: Document, words: Sequence[Span], readings: Sequence[Reading]) -> None:
        self.document, self.words = document, words
        starts = {(word.line, at) for word in words for at in range(word.start, word.end)}
        lines = {word.line for word in words}
        self.readings = [
            r for r in readings if r.spans[0].line in lines and (r.spans[0].line, r.spans[0].end - 1) in starts
        ]

    @classmethod
    def read(cls, document: Document, locale: str | None = None) -> "Printed":
        words = [
            Span(index, *word.span())
            for index, line in enumerate(document.lines)
            for word in _WORD.finditer(line.text.translate(_CONTROLS))
        ]
        scans = scan_lines(document, Vocabulary.load())
        order = find_region(scans, Vocabulary.load(), parse_locale(locale) if locale else None).order
        return cls(document, words, list(dict.fromkeys([*_numbers(document, scans), *_moments(scans, order)])))

    @cached_property
    def _spelt(self) -> tuple[list[str], list[str]]:
        """Each word, and the white space before it."""
        words = [self.document.lines[line].text[start:end] for line, start, end in self.words]
        pairs = zip(self.words, self.words[1:], strict=False)
        return words, ["", *("\n" if a.line != b.line else " " * (a.end < b.start) for a, b in pairs)][: len(words)]

    @cached_property
    def text(self) -> str:
        """The lines, singly spaced."""
        return "".join(gap + word for word, gap in zip(*self._spelt, strict=True))

    @cached_property
    def flat(self) -> str:
        """The same on one line, which is how a value that runs over several is spelt."""
        return self.text.replace("\n", " ")

    @cached_property
    def chunks(self) -> list[str]:
        """`flat`, cut where a copied value may start or end."""
        return [piece for word, gap in zip(*self._spelt, strict=True) for piece in (" " * len(gap), word) if piece]

    @cached_property
    def _edges(self) -> tuple[list[int], list[int]]:
        starts, ends = [], [0]
        for word, gap in zip(*self._spelt, strict=True):
            starts.append(ends[-1] + len(gap))
            ends.append(starts[-1] + len(word))
        return starts, ends[1:]

    @property
    def line_count(self) -> int:
        return self.text.count("\n") + 1

    def phrases(self, longest: int) -> Iterator[str]:
        """Every run of words, up to that many characters."""
        starts, ends = self._edges
        for index, start in enumerate(starts):
            yield from (self.flat[start:end] for end in ends[index : bisect_right(ends, start + longest)])

    def find(self, kind: Kind, value: str) -> list[Reading]:
        """Each place that prints the value. Text that is nearly right gets the page's own spelling."""
        if kind != "text":
            return [r for r in self.readings if r.kind == kind and same_value(kind, r.value, value)]
        starts, ends = self._edges
        value = " ".join(value.split())
        stretches = [match.span() for match in re.finditer(re.escape(value), self.flat)] if value else []
        whole = [(start, end) for start, end in stretches if start in starts and end in ends]
        if not whole and 3 < len(value) <= len(self.flat):
            near = fuzz.partial_ratio_alignment(fold(value), fold(self.flat), score_cutoff=_NEAR_ENOUGH)
            whole = [(near.dest_start, near.dest_end)] if near else []
        return [self._stretch(bisect_right(ends, start), bisect_left(starts, end) - 1) for start, end in whole]

    def _stretch(self, first: int, last: int) -> Reading:
        spans: dict[int, Span] = {}
        for word in self.words[first : last + 1]:
            spans[word.line] = spans.get(word.line, word)._replace(end=word.end)
        return Reading("text", self.flat[self._edges[0][first] : self._edges[1][last]], tuple(spans.values()))

    def excerpt(self, lines: Iterable[int]) -> "Printed":
        wanted = set(lines)
        return Printed(self.document, [word for word in self.words if word.line in wanted], self.readings)

    def halves(self) -> list["Printed"]:
        """Split at the line break nearest the middle, or failing that at a space, or between any two words."""
        gaps = self._spelt[1]
        cut = min(range(1, len(gaps)), key=lambda at: (["\n", " ", ""].index(gaps[at]), abs(2 * at - len(gaps))))
        return [Printed(self.document, words, self.readings) for words in (self.words[:cut], self.words[cut:])]

    def parts(self) -> list["Printed"]:
        """Pieces of at most PART_CHARS, which together hold every word."""
        parts, waiting = [], [self]
        while waiting:
            piece = waiting.pop()
            if len(piece.text) > PART_CHARS:
                waiting += reversed(piece.halves())
            else:
                parts.append(piece)
        return parts


def same_value(kind: Kind, one: str, other: str) -> bool:
    if kind in ("number", "integer") and all(re.fullmatch(r"-?\d+(\.\d+)?", number) for number in (one, other)):
        return Decimal(one) == Decimal(other)
    return one == other


def _numbers(document: Document, scans: list[Scan]) -> Iterator[Reading]:
    plain = [(value, scan.span(f.start, f.end)) for scan in scans for f in scan.figures for value in f.values()[:1]]
    for signed, span in printed_amounts(document) + plain:
        for value in (signed, abs(signed)):  # a discount is printed with a minus, and kept without
            yield Reading("number", f"{value:f}", (span,))
            if value == int(value):
                yield Reading("integer", str(int(value)), (span,))


def _moments(scans: list[Scan], order: Order | None) -> Iterator[Reading]:
    only_orders = {next(iter(d.readings)) for scan in scans for d in scan.dates if d.separator and len(d.readings) == 1}
    if order is None and len(only_orders - {"ymd"}) == 1:
        [order] = only_orders - {"ymd"}
    for scan in scans:
        times = [(time.isoformat(), scan.span(start, end)) for time, start, end in scan.times]
        yield from (Reading("time", time, (span,)) for time, span in times)
        for date in scan.dates:
            days = tuple(day.isoformat() for day in _days(date, order))
            span, rivals = scan.span(date.start, date.end), days if len(days) > 1 else ()
            for day in days:
                yield Reading("date", day, (span,), rivals)
                yield from (Reading("date-time", f"{day}T{time}", (span, at), rivals) for time, at in times[:4])


def _days(date: PrintedDate, order: Order | None) -> list[datetime.date]:
    if order in date.readings:
        return [date.readings[order]]
    return sorted({day for way, day in date.readings.items() if way != "ymd"} or set(date.readings.values()))
