"""Text that is already read: typed lines, another OCR's boxes, or our own saved output."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
from pydantic import ValidationError

from hybrid_kie.ocr import TextBox, quad_of
from hybrid_kie.reading.bidi import DIRECTION_MARKS, PLAIN_FORMS
from hybrid_kie.reading.limits import MAX_LINE_LENGTH, MAX_LINES, MAX_PAGES, MAX_TEXT_BYTES, refuse_over
from hybrid_kie.reading.lines import page_of, rows_of
from hybrid_kie.schema import GAP, Document, Line, Page, ReadError

_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u2060\x1a" + DIRECTION_MARKS))
_SPACES = dict.fromkeys(map(ord, "\xa0\u2007\u2009\u202f\u3000"), " ")
_TIDY = {**PLAIN_FORMS, **_INVISIBLE, **_SPACES, ord("\t"): GAP}


def from_text(text: str) -> Document:
    """Lines keep their own spacing. Blank ones are dropped, and a form feed starts a new page."""
    refuse_over(MAX_TEXT_BYTES, len(text), "characters")
    refuse_over(MAX_LINES * 3, text.count("\n"), "lines")
    pages = [[row.rstrip() for row in page.splitlines() if row.strip()] for page in text.translate(_TIDY).split("\f")]
    return checked(Document(pages=[Page(lines=[Line(text=row) for row in rows]) for rows in pages if rows]))


def from_boxes(boxes: Iterable[TextBox | Sequence[Any]]) -> Document:
    """One page from another OCR's words or lines, in any order: `(text, place)` or `(text, place, confidence)`.

    A place is `(x0, y0, x1, y1)`, or four corners clockwise from the top left. `y` grows downwards.
    """
    return checked(Document(pages=[page_of(rows_of(b if isinstance(b, TextBox) else _text_box(b) for b in boxes))]))


def from_saved(data: bytes) -> Iterator[Document]:
    """The JSON Lines that `hybrid-kie ocr` writes."""
    for number, line in enumerate(data.removeprefix(b"\xef\xbb\xbf").splitlines(), 1):
        if not line.strip():
            continue
        try:
            document = checked(Document.model_validate_json(line))
        except ValidationError as error:
            first = error.errors()[0]
            cause = " ".join([".".join(map(str, first["loc"])), first["msg"].lower()]).strip()
            raise ReadError(
                f"line {number} is not output of `hybrid-kie ocr`, so reading stops there: {cause}"
            ) from error
        for edited in filter(_was_edited, document.lines):
            edited.chars, edited.runners_up = [], {}
        yield document


def checked(document: Document) -> Document:
    """The document, if it is within the limits."""
    lines = [line for page in document.pages for line in page.lines]
    refuse_over(MAX_PAGES, len(document.pages), "pages")
    refuse_over(MAX_LINES, len(lines), "lines")
    for line in lines:
        refuse_over(MAX_LINE_LENGTH, len(line.text), "characters on a line")
    return document


def _was_edited(line: Line) -> bool:
    """The text was corrected by hand, and its characters' places and doubts no longer fit it."""
    return len(line.chars) not in (0, len(line.text)) or not all(0 <= at < len(line.text) for at in line.runners_up)


def _text_box(entry: Sequence[Any]) -> TextBox:
    try:
        text, place, confidence = (*entry, 1.0) if len(entry) == 2 else entry
        numbers = np.asarray_chkfinite(place, float).ravel()
        if len(numbers) == 4:
            numbers = quad_of(*np.sort(numbers.reshape(2, 2), axis=0).ravel())
        if not isinstance(text, str) or not 0 <= confidence <= 1:
            raise ValueError
        return TextBox(text, numbers.reshape(4, 2), float(confidence))
    except (TypeError, ValueError) as error:
        raise ReadError(
            f"expected (text, box or four corners) and optionally a confidence up to 1, not {entry!r}"
        ) from error
