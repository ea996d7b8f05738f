"""Which end of a row is its start, on a page with right-to-left text.

The script does not tell: tills print Arabic names in left-to-right tables, and English ones in right-to-left tables.
But a label comes before its amount. Rows with words at one end and a figure at the other thus show their direction,
and together they settle that of the rest.
"""

import re
from collections.abc import Sequence

from hybrid_kie.reading.bidi import RTL_LETTER, flip, flip_within
from hybrid_kie.schema import GAP, Line

_WORD = re.compile(r"[^\W\d_]{2}")
_SIGN = r"(?:[^\W\d]\.?){1,3}"  # a currency, a unit or a tax mark
_FIGURE = r"\d[\d.,٫٬:/-]*"
_AT_LEFT = re.compile(rf"^\W*(?:{_SIGN} ?(?=.*{_WORD.pattern}))?\W?(?P<figure>{_FIGURE})")
_AT_RIGHT = re.compile(rf"(?<![\d.,٫٬:/-])(?P<figure>{_FIGURE})(?: ?{_SIGN})?\W*$")
_MONEY = re.compile(r"[\d.,٬]+[.,٫]\d\d?-?")  # three decimals may as well be a weight


def in_reading_order(lines: Sequence[Line]) -> list[Line]:
    """Lines whose characters stand from left to right, rearranged as they are read."""
    texts = [line.text for line in lines if RTL_LETTER.search(line.text)]
    if not texts:
        return list(lines)
    leftwards = 0.5 + sum(map(_vote, texts)) + sum(min(_vote(line.text), 0) for line in lines) / 2 > 0
    return [_rearranged(line, _runs_leftwards(line.text, leftwards)) for line in lines]


def _vote(text: str) -> int:
    """Above zero if only the left end is a figure, below if only the right. Money counts most."""
    left, right = _AT_LEFT.search(text), _AT_RIGHT.search(text)
    if right and not _WORD.search(text, 0, right.start()) and right.end("figure") < len(text):
        right = None  # the short word is the row's only one, and so its label
    end = left or right
    if not end or (left and right) or not _WORD.search(text):
        return 0
    return (1 if left else -1) * (3 if _MONEY.fullmatch(end["figure"]) else 1)


def _runs_leftwards(text: str, page: bool) -> bool:
    vote = _vote(text)
    if RTL_LETTER.search(text):
        return vote > 0 or (vote >= -1 and (page or GAP not in text))
    if _WORD.search(text):
        left = _AT_LEFT.search(text)
        return page and GAP in text and left is not None and not left["figure"].isdecimal()
    return page


def _rearranged(line: Line, leftwards: bool) -> Line:
    parts = list(re.finditer(rf"{GAP}|(?:(?!{GAP}).)+", line.text))
    order = [
        (part.start() + index, char)
        for part in (parts[::-1] if leftwards else parts)
        for index, char in (flip if leftwards else flip_within)(part[0])
    ]
    return Line(
        text="".join(char for _, char in order),
        box=line.box,
        confidence=line.confidence,
        chars=[line.chars[index] for index, _ in order],
        runners_up={at: line.runners_up[index] for at, (index, _) in enumerate(order) if index in line.runners_up},
    )
