"""Lines as rows of a bill: a label, and the amounts that may stand beside it."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from hybrid_kie.checks.equations import multiplies
from hybrid_kie.lexicon.phrases import Word
from hybrid_kie.lexicon.vocabulary import SUMMARY_KEYWORDS, Vocabulary
from hybrid_kie.rules.amounts import Amount, Figure, read_amounts
from hybrid_kie.rules.scan import Scan
from hybrid_kie.schema import Document, Span

PLAIN = 2.0
"""A figure whose best reading costs less than this looks like money."""
_PER_UNIT_BEFORE = re.compile(r"(?:@|\d ?[^\W\d]{0,4}\.? {0,2}[x*×]|\d for|\d/)[ \0.]{0,7}$")
_PER_UNIT_AFTER = re.compile(r"[ \0]{0,5}(?:/ ?\d?[^\W\d]|ea\b|each\b)")
_NAME_LIKE = {"hours", "unit", "greeting", "name", "address", "staff", "other date", "phone", "fax", "buyer", "seller"}
_MAX_FIGURES = 12
_TIP_RATES = range(10, 31)


@dataclass(slots=True, eq=False)
class Row:
    scan: Scan
    start: int
    end: int
    figures: list[Figure]
    readings: list[list[Amount]]
    """For each figure."""
    main: int | None = None
    """Which figure is the row's amount."""
    amounts: list[Amount] = field(default_factory=list)
    """The main figure's readings, and at a cost the other figures'."""
    tags: set[str] = field(default_factory=set)
    stray: int = 0
    """How many letters of the label are no keyword."""
    guessed: bool = False
    """A keyword was misspelt, or stands on a neighbouring line."""
    multiplied: bool = False
    """Two figures to the left of the amount multiply to it."""
    indented: bool = False
    """The amount stands left of its neighbours' column."""

    @property
    def priced(self) -> bool:
        return bool(self.amounts) and self.amounts[0].cost < PLAIN

    @property
    def money(self) -> list[Amount]:
        """The best reading of each figure that looks like money."""
        return [found[0] for found in self.readings if found and found[0].cost < PLAIN]

    @property
    def rates(self) -> list[Figure]:
        return [figure for figure in self.figures if figure.percent and figure.values()]

    @property
    def per_unit(self) -> bool:
        """The amount is a price for one, as in "3 @ 1.20"."""
        return self.main is not None and self.is_unit_price(self.figures[self.main])

    def is_unit_price(self, figure: Figure) -> bool:
        text = self.scan.text
        return bool(
            _PER_UNIT_BEFORE.search(text, max(figure.start - 16, 0), figure.start)
            or _PER_UNIT_AFTER.match(text, figure.end)
        )

    def end_of_unit(self, figure: Figure) -> int:
        """Where a count ends together with a word such as "pcs" after it."""
        units = (word for word in self.scan.keywords if word.start - figure.end in (0, 1) and "unit" in word.labels)
        return next((word.end for word in units), figure.end)

    def span(self, part: Amount | Figure) -> Span:
        return self.scan.span(part.start, part.end)


def make_rows(document: Document, scans: list[Scan], vocabulary: Vocabulary, decimals: int) -> list[Row]:
    grouped = decimals == 0 and any(re.search(r"[.,]\d{3}$", f.digits) for scan in scans for f in scan.figures[-1:])
    rows = [row for scan in scans for row in _rows_of(scan, decimals, grouped)]
    for index, row in enumerate(rows):
        near_money = any(other.amounts for other in rows[max(index - 1, 0) : index + 2])
        _read_label(row, vocabulary, forgiving=near_money and not row.scan.exact)
    _lend_labels(rows)
    _mark_suggested_tips(rows)
    _mark_tax_tables(rows)
    _mark_arrears(rows)
    for heading, row in pairwise(rows):
        if heading.tags == {"void"} and not heading.stray:
            row.tags.add("void")
    _mark_indents(rows, document)
    return rows


def _rows_of(scan: Scan, decimals: int, grouped: bool) -> Iterator[Row]:
    """One row, or several where labelled amounts stand side by side."""
    figures = scan.figures[-_MAX_FIGURES:]
    readings = [read_amounts(figure, scan.text, scan.line, decimals, scan.exact) for figure in figures]
    for figure, found in zip(figures, readings, strict=True):
        measure = figure.unit is not None
        inside = (
            figure.whole and not figure.marked and len(scan.text[figure.end :].strip()) > 3 and len(figure.digits) < 3
        )
        ungrouped = inside or (grouped and figure.whole and (len(figure.digits) > 3 or figure is not figures[-1]))
        if grouped and re.fullmatch(r"\d{1,3}[.,]\d\d", figure.digits):  # a count, or thousands that lost a digit
            found[:] = [amount._replace(cost=amount.cost + 2) for amount in found]
        if measure or ungrouped:
            found[:] = [a._replace(cost=a.cost + 2.5 * (measure or a.start == figure.start)) for a in found]
            found.sort(key=lambda amount: amount.cost)
    cuts = [(0, 0)]
    for index, (figure, following) in enumerate(pairwise(figures)):
        before = {tag for k in scan.keywords if cuts[-1][1] <= k.start < figure.start for tag in k.labels}
        after = {tag for k in scan.keywords if figure.end < k.start < following.start for tag in k.labels}
        money = readings[index] and readings[index][0].cost < 1
        if after & SUMMARY_KEYWORDS and ((money and before & SUMMARY_KEYWORDS) or (figure.whole and "count" in before)):
            cuts.append((index + 1, figure.end))
    for (first, start), (last, end) in pairwise([*cuts, (len(figures), len(scan.text))]):
        row = Row(scan, start, end, figures[first:last], readings[first:last])
        _choose_amounts(row)
        yield row


def _choose_amounts(row: Row) -> None:
    """The amount is the last figure that looks like money, or failing that one that ends the row."""
    plain = [index for index, found in enumerate(row.readings) if found and found[0].cost < PLAIN]
    last = len(row.figures) - 1
    ends_row = last >= 0 and row.readings[last] and len(row.scan.text[row.figures[last].end : row.end].strip()) < 5
    if not plain and not ends_row:
        return
    row.main = plain[-1] if plain else last
    best: dict[object, Amount] = {}
    for index in {*plain[-3:], *([last] if ends_row else [])}:
        for amount in row.readings[index]:
            if index != row.main:
                zero_column = not row.readings[row.main][0].value
                amount = amount._replace(cost=amount.cost + (0.5 if index > row.main else 1.0 if zero_column else 2.5))
            if len(row.figures) > 2 and _is_product(row, index, amount):
                row.multiplied |= amount.cost < 1
                amount = amount._replace(cost=amount.cost / 3 - 0.3)
            if amount.value not in best or (amount.cost, -amount.start) < (best[amount.value].cost, 0):
                best[amount.value] = amount
    row.amounts = sorted(best.values(), key=lambda amount: amount.cost)[:5]


def _is_product(row: Row, index: int, amount: Amount) -> bool:
    """Two figures to the left multiply to the amount."""
    return bool(amount.value) and any(
        multiplies(quantity, price[0].value, amount.value)
        for p, price in enumerate(row.readings[:index])
        if price and price[0].cost < PLAIN and price[0].end <= amount.start
        for q, figure in enumerate(row.figures[:index])
        if q != p and not figure.percent and len(figure.digits) < 7
        for quantity in figure.values()
    )


def _read_label(row: Row, vocabulary: Vocabulary, forgiving: bool) -> None:
    words = [word for word in row.scan.words if row.start <= word.start < row.end]
    if row.main is not None:  # a short word after the amount is a tax mark
        amount = row.figures[row.main]
        mark = 3 if sum(len(word.key) for word in words if word.end <= amount.start) > 2 else 2
        words = [w for w in words if w.end <= amount.start + 1 or (w.start >= amount.end and len(w.key) > mark)]
    phrases = [phrase for phrase in row.scan.keywords if any(word.start == phrase.start for word in words)]
    known = [phrase for phrase in phrases if phrase.labels - _NAME_LIKE]
    strays = [w for w in words if len(w.key) > 1 and not any(p.start <= w.start < p.end for p in known)]
    if forgiving and 0 < len(strays) <= 3:
        mended = {word: _mend(word, vocabulary) for word in strays}
        if any(mended.values()):
            phrases = list(vocabulary.keywords.find([part for word in words for part in mended.get(word) or [word]]))
            strays = [word for word in strays if not mended[word]]
            row.guessed = not any(phrase.labels & SUMMARY_KEYWORDS for phrase in row.scan.keywords)
    row.tags = {tag for phrase in phrases for tag in phrase.labels}
    row.stray = sum(len(word.key) for word in strays)


def _mend(word: Word, vocabulary: Vocabulary) -> list[Word]:
    """The keywords that a glued or misread word stands for."""
    if word.key in vocabulary.keywords:
        return []
    keys = vocabulary.keywords.unglue(word.key)
    if not keys and len(word.key) > 3 and (near := vocabulary.near_keywords.nearest(word.key)):
        keys = (
            (near,)
            if min(len(word.key), len(near)) > 4 or (len(near) == len(word.key) and word.key[:2] == near[:2])
            else ()
        )
    return [word._replace(key=key) for key in keys]


def _lend_labels(rows: list[Row]) -> None:
    """A bare amount takes the keywords of a bare label above it, or else below it."""
    lent = set()
    for index, row in enumerate(rows):
        if row.priced and not row.stray and not row.tags - {"filler", "amount", "paid"}:
            for other in (index - 1, index + 1):
                label = rows[other] if 0 <= other < len(rows) and other not in lent else None
                if label and not label.priced and _is_label(label):
                    wanted = not row.tags - {"filler"} or (other < index and label.tags & {"cash", "card", "discount"})
                    if wanted and not {"total", "count"} <= label.tags:
                        row.tags |= label.tags
                        row.guessed = True
                        lent.add(other)
                        break


def _is_label(row: Row) -> bool:
    """Keywords and little else, or column headings of which the last is a total."""
    last = row.scan.keywords[-1] if row.scan.keywords else None
    ends_in_total = last and "total" in last.labels and not row.scan.text[last.end :].strip(" :") and row.stray < 12
    return bool(row.tags & SUMMARY_KEYWORDS and (row.stray < 4 or (ends_in_total and not row.tags & {"column"})))


def _mark_suggested_tips(rows: list[Row]) -> None:
    """Suggestions follow a heading, or come as a choice of rates; the totals beside them are no totals."""
    offers = [
        (index, rate.values()[0])
        for index, row in enumerate(rows)
        for rate in row.rates
        if rate.values()[0] in _TIP_RATES and not row.tags & {"tax", "discount", "savings"}
    ]
    first_total = next((i for i, row in enumerate(rows) if row.priced and row.tags & {"total", "due", "subtotal"}), 0)
    offers = [(index, rate) for index, rate in offers if index > first_total]
    marked = {i for (a, low), (b, high) in pairwise(offers) if b - a <= 3 and 0 < abs(high - low) <= 7 for i in (a, b)}
    marked |= {i for i, _ in offers if any("suggested" in row.tags for row in rows[max(i - 3, 0) : i + 1])}
    for index in marked:
        for row in rows[index : index + 3]:
            if row.scan is rows[index].scan or (index + 2 in marked and row is rows[index + 1]):
                row.tags.add("suggested")
        if index - 2 in marked and "total" in rows[index - 1].tags and index + 1 < len(rows):
            rows[index + 1].tags.add("suggested")


def _mark_tax_tables(rows: list[Row]) -> None:
    """The rows under a heading such as "VAT  Net  Gross" break the tax down, and add nothing to the bill."""
    left, seen_money = 0, False
    for row in rows:
        heading = "tax" in row.tags and row.tags & {"summary", "amount", "excluded", "included", "total", "column"}
        if not row.priced and heading and seen_money and "count" not in row.tags:
            left = 3
        elif left and (len(row.money) > 1 or (row.priced and row.rates and not row.tags & SUMMARY_KEYWORDS)):
            row.tags.add("table")
            left = 2
        else:
            left = max(left - 1, 0) * (not row.priced)
        seen_money |= row.priced


def _mark_arrears(rows: list[Row]) -> None:
    """What is due after earlier debts is not this bill's total."""
    debts = False
    for row in rows:
        if debts and "due" in row.tags:
            row.tags.add("with arrears")
        debts |= "arrears" in row.tags and row.priced and bool(row.amounts[0].value)


def _mark_indents(rows: list[Row], document: Document) -> None:
    edges = [(row, *_right_edge(row, document)) for row in rows if row.priced]
    for index, (row, edge, width) in enumerate(edges):
        further = [other > edge + 5 * width for _, other, _ in edges[max(index - 3, 0) : index + 4]]
        row.indented = sum(further) * 2 >= len(further)


def _right_edge(row: Row, document: Document) -> tuple[float, float]:
    """Where the row's amount ends, measured along the lines, and the width of a character."""
    amount, chars = row.amounts[0], row.scan.line.chars
    if not chars:
        return amount.end, 1.0 if not row.scan.line.box else math.inf
    skew = math.radians(document.pages[document.places[row.scan.index][0] - 1].skew)
    _, top, right, bottom = chars[amount.end - 1]
    return right * math.cos(skew) + top * math.sin(skew), (bottom - top) / 2
