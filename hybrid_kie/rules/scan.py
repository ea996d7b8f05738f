"""The first pass over a document: each line's words, dates, times and numbers."""

import datetime
import re
from collections import Counter
from dataclasses import dataclass
from decimal import Decimal

from hybrid_kie.lexicon.folding import fold
from hybrid_kie.lexicon.phrases import Phrase, Word, split_words
from hybrid_kie.lexicon.vocabulary import Vocabulary
from hybrid_kie.rules.amounts import SMUDGED_POINT, Figure, find_figures, read_amounts
from hybrid_kie.rules.dates import PrintedDate, calendar_of, find_dates, find_times
from hybrid_kie.schema import Document, Line, Span

_DIGIT = re.compile(r"\d")


@dataclass(slots=True)
class Scan:
    index: int
    line: Line
    exact: bool
    folded: str
    text: str
    """`folded`, with dates and times blanked out and currency signs turned to NULs."""
    words: list[Word]
    keywords: list[Phrase]
    tags: frozenset[str]
    dates: list[PrintedDate]
    times: list[tuple[datetime.time, int, int]]
    signs: list[re.Match[str]]
    figures: list[Figure]

    def span(self, start: int = 0, end: int | None = None) -> Span:
        return Span(self.index, start, len(self.text) if end is None else end)


def scan_lines(document: Document, vocabulary: Vocabulary) -> list[Scan]:
    calendar = calendar_of(vocabulary)
    scans = []
    for index, line in enumerate(document.lines):
        text = folded = fold(line.text).replace("\0", " ")
        numeric = _DIGIT.search(text)
        dates = find_dates(text, calendar) if numeric else []
        text = _blank(text, [(date.start, date.end) for date in dates if date.cost < 1], " ")
        times = list(find_times(text)) if numeric else []
        text = _blank(
            text,
            [
                time[1:]
                for time in times
                if dates or not SMUDGED_POINT.search(text, *time[1:]) or text[time[2] :].strip()
            ],
            " ",
        )
        signs = list(vocabulary.currency_sign.finditer(text))
        text = _blank(text, [sign.span() for sign in signs], "\0")
        words = split_words(text)
        keywords = list(vocabulary.keywords.find(words))
        tags = frozenset().union(*(phrase.labels for phrase in keywords))
        exact = document.pages[document.places[index][0] - 1].exact
        figures = find_figures(text) if numeric else []
        for figure in figures:  # a single letter that ends the line is a tax mark
            if len(figure.suffix) > 1 or figure is not figures[-1]:
                figure.unit = vocabulary.measures.get(figure.suffix.removesuffix("x"))
        scans.append(Scan(index, line, exact, folded, text, words, keywords, tags, dates, times, signs, figures))
    if sum(any(sign[0] in "$£" for sign in scan.signs) for scan in scans) > 1:
        for figure in (figure for scan in scans for figure in scan.figures):
            figure.signless = not figure.marked
    return scans


def _blank(text: str, spans: list[tuple[int, int]], filler: str) -> str:
    if not spans:
        return text
    chars = list(text)
    for start, end in spans:
        chars[start:end] = filler * (end - start)
    return "".join(chars)


def likely_decimals(scans: list[Scan], currency_decimals: int | None) -> list[int]:
    """How many decimals the document's money may have, likeliest first, going by the last number of each line."""
    votes: Counter[int] = Counter({2: 1})
    for scan in scans:
        if figure := next((f for f in reversed(scan.figures) if not f.percent and not f.glued), None):
            if re.search(r"[.,] ?\d\d$", figure.digits):
                votes[2] += 2 + 2 * ("total" in scan.tags)
            elif re.search(r"[.,]\d{3}$", figure.digits):
                votes[3 if currency_decimals == 3 or re.match(r"0?[.,]", figure.digits) else 0] += 2
            elif figure.whole and (figure.marked or scan.tags & {"total", "subtotal", "cash", "change"}):
                votes[0] += 2 * ("count" not in scan.tags)
    if votes[3] and currency_decimals != 0:
        votes[3] += votes[0] if votes[3] > 2 or currency_decimals == 3 else 0
    return [decimals for decimals, count in votes.most_common() if count * 3 >= max(votes.values())]


def printed_amounts(document: Document) -> list[tuple[Decimal, Span]]:
    """Every number on the page, in each plausible reading as an amount or a quantity."""
    scans = scan_lines(document, Vocabulary.load())
    decimals = likely_decimals(scans, None)[0]
    found = []
    for scan in scans:
        for figure in scan.figures:
            amounts = read_amounts(figure, scan.text, scan.line, decimals, scan.exact)
            readings = [(a.value, scan.span(a.start, a.end)) for a in amounts if a.cost <= amounts[0].cost + 1]
            found += readings or [(value, scan.span(figure.start, figure.end)) for value in figure.values()[:1]]
    return found
