"""Right-to-left text: between the order on paper and the order of reading.

Unicode's algorithm only goes from reading order to paper, and loses information on the way. This goes back, and where
two texts would be printed alike it picks the one that a receipt is likelier to hold.
"""

import re
import unicodedata

_RTL = "\u05d0-\u05f2\u0620-\u065f\u066e-\u06d3\u06fa-\u06ff\u0750-\u077f\ufb1d-\ufdff\ufe70-\ufefc"
RTL_LETTER = re.compile(f"[{_RTL}]")
DIRECTION_MARKS = "\u061c\u200e\u200f\u202a\u202b\u202c\u2066\u2067\u2068\u2069"
MIRRORED = str.maketrans("()[]{}<>«»", ")(][}{><»«")
PLAIN_FORMS = {
    code: unicodedata.normalize("NFKC", chr(code)).strip() for code in (*range(0xFB50, 0xFDFD), *range(0xFE70, 0xFEFD))
}
"""For `str.translate`: Arabic presentation forms, which are shapes, to the letters that they stand for."""

_TIDY = PLAIN_FORMS | dict.fromkeys(map(ord, DIRECTION_MARKS), "")
_LETTER, _ALNUM = rf"[^\W\d_{_RTL}]", rf"[^\W_{_RTL}]"
_TOKEN = rf"(?:(?<!\S)[-+#$€£])?{_ALNUM}+(?:[-+.,:/*'&@٫٬،]{_ALNUM}+)*[%٪]?"
_UNIT = rf"{_LETTER}{{1,3}}\b"
_LEFT_TO_RIGHT = re.compile(
    rf"{_UNIT}(?= \d)(?![^{_RTL}]*{_LETTER})"  # "ml 330" on paper is read "330 ml": the two are flipped apart
    rf"|(?=\d){_TOKEN}(?: {_UNIT}(?! ?{_ALNUM}))?"
    rf"|(?=\d*{_LETTER}){_TOKEN}(?:[-.,:&/ ]{{1,3}}{_TOKEN}| ?\([^{_RTL}()]*\))*"
    rf"|{_TOKEN}"
)
_RTL_STRETCH = re.compile(rf"(?:(?<!\S)[:(] ?)?[{_RTL}](?:.*[{_RTL}])?(?:\)(?!\S))?")


def flip(text: str) -> list[tuple[int, str]]:
    """The characters and their indices from the other end, with numbers and Latin phrases left as they are."""
    order = [(index, char.translate(MIRRORED)) for index, char in enumerate(text)]
    for run in _LEFT_TO_RIGHT.finditer(text):
        order[run.start() : run.end()] = list(enumerate(run[0], run.start()))[::-1]
    return order[::-1]


def as_printed(text: str) -> str:
    """Right-to-left text in reading order, such as another OCR gives, from left to right."""
    return "".join(char for _, char in flip(text.translate(_TIDY)))


def flip_within(text: str) -> list[tuple[int, str]]:
    """For text that runs left to right as a whole: only the stretch in a right-to-left script is flipped."""
    order = list(enumerate(text))
    if stretch := _RTL_STRETCH.search(text):
        start, end = stretch.span()
        order[start:end] = [(start + index, char) for index, char in flip(stretch[0])]
    return order
