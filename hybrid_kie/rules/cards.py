"""Payment card numbers are masked before anything else reads the text, so that none reaches a result or a prompt."""

import re

from stdnum import luhn

from hybrid_kie.schema import Document

_NUMBER = re.compile(r"(?<!\d)(?:\d{14,19}|\d{4}([ .-])(?:\d{4}\1\d{4}\1\d{4}(?:\1\d{3})?|\d{6}\1\d{4,5}))(?!\d)")
_ISSUED = re.compile(r"3[068]\d{12}|3[47]\d{13}|(?:2[2-7]|35|[4-6]\d)\d{14,17}")


def mask_cards(text: str) -> str:
    """Stars for all but the last four digits, so that every character keeps its place."""
    return _NUMBER.sub(_mask, text)


def without_cards(document: Document) -> Document:
    if all(mask_cards(line.text) == line.text for line in document.lines):
        return document
    pages = [page.model_copy(deep=True) for page in document.pages]
    for line in (line for page in pages for line in page.lines):
        line.text = mask_cards(line.text)
    return Document(source=document.source, sha256=document.sha256, pages=pages)


def _mask(match: re.Match[str]) -> str:
    digits = "".join(str(int(char)) for char in match[0] if char.isdecimal())
    numbers = (digits, digits[:16]) if match[1] else (digits,)  # a last group of three may be the security code
    if any(_ISSUED.fullmatch(number) and luhn.is_valid(number) for number in numbers):
        return re.sub(r"\d", "*", match[0][:-4]) + match[0][-4:]
    return match[0]
