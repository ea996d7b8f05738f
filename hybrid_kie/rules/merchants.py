"""A merchant that the profile knows corrects the name and address that the rules chose.

Only the page can bring a known name or address in: it has to be printed there, but for misread characters.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from rapidfuzz import fuzz, process
from rapidfuzz.distance import Levenshtein

from hybrid_kie.lexicon.folding import fold
from hybrid_kie.lexicon.products import key_of
from hybrid_kie.lexicon.profile import Merchant, Profile
from hybrid_kie.schema import Candidate, Document, Extraction, Receipt, Span

_HEAD_LINES = 20
_LONGEST_LINE = 200
_LEAST_LIKENESS = 78
_LOOKALIKES = ("0odqcu", "1ilj7t", "5s", "8b", "6g", "2z", "4a", "mnh", "uv", "ce", "ef", "pr", "vy", "vw", "kx")
_DOUBTFUL_LINE = 0.9

_key = lru_cache(100_000)(key_of)


class _Found(NamedTuple):
    """A known text, and the letters `start:end` of the page's head that print it."""

    value: str
    start: int
    end: int
    edits: int

    @property
    def strength(self) -> float:
        return self.end - self.start - 3 * self.edits


class _Head:
    """The letters and digits of the lines above the items, run together, each with its place."""

    def __init__(self, document: Document, extraction: Extraction[Receipt]) -> None:
        self.document = document
        self.exact = bool(document.pages) and document.pages[0].exact
        stops = [evidence.line for name in ("items.0.name",) if (evidence := extraction.evidence.get(name))]
        buyer = extraction.evidence.get("buyer")
        lines = document.lines[: max(min([_HEAD_LINES, *(line - 1 for line in stops if line)]), 0)]
        letters = [
            (index, column, char)
            for index, line in enumerate(lines)
            if not (buyer and buyer.line == index + 1)
            for column, char in enumerate(fold(line.text[:_LONGEST_LINE]))
            if char.isalnum()
        ]
        self.text = "".join(char for _, _, char in letters)
        self.places = [(index, column) for index, column, _ in letters]
        breaks = [
            at for at, (a, b) in enumerate(zip(self.places, self.places[1:], strict=False), 1) if b != (a[0], a[1] + 1)
        ]
        self.word_edges = sorted({0, *breaks, len(letters)})

    def find(self, value: str) -> _Found | None:
        """The run of whole words that is most like the value, if misreads explain every difference."""
        key = _key(value)
        rough = fuzz.partial_ratio_alignment(key, self.text, score_cutoff=_LEAST_LIKENESS)
        if not rough or len(key) < 2:
            return None
        reach = 2 + len(key) // 10
        starts = [edge for edge in self.word_edges if abs(edge - rough.dest_start) <= reach]
        ends = [edge for edge in self.word_edges if abs(edge - rough.dest_end) <= reach]
        runs = sorted((Levenshtein.distance(key, self.text[a:b]), a, b) for a in starts for b in ends if a < b)
        if not runs:
            return None
        edits, start, end = runs[0]
        return _Found(value, start, end, edits) if not edits or self._is_misread(value, start, end) else None

    def _is_misread(self, value: str, start: int, end: int) -> bool:
        """A long word may lose a letter or so. Another number, or another short word, is another branch."""
        words = re.findall(r"\d+|[^\W\d]+", " ".join(map(_key, re.split(r"[\s,./()-]+", value))))
        key, read = "".join(words), self.text[start:end]
        word_at = [number for number, word in enumerate(words) for _ in word]
        costs = [0.0] * len(words)
        for operation, at, read_at in Levenshtein.editops(key, read):
            number = word_at[min(at, len(key) - 1)]
            meant = "" if operation == "insert" else key[at]
            printed = "" if operation == "delete" else read[read_at]
            if self._may_be(start + min(read_at, len(read) - 1), printed, meant):
                costs[number] += 0.3
            elif (printed + meant).isdecimal():
                return False
            else:
                costs[number] += 1
        allowed = (len(word) / (6 if self.exact else 3) + 0.3 * (not self.exact) for word in words)
        return sum(costs) <= len(key) / 8 + 0.3 and all(map(float.__le__, costs, allowed))

    def _may_be(self, at: int, printed: str, meant: str) -> bool:
        """The characters look alike, or the OCR itself was in doubt."""
        index, column = self.places[at]
        line = self.document.lines[index]
        if any(fold(other) == meant for other, _ in line.runners_up.get(column, ())):
            return True
        if (printed + meant).isdecimal():
            return False
        alike = bool(printed and meant) and any(printed in group and meant in group for group in _LOOKALIKES)
        return alike or (line.confidence < _DOUBTFUL_LINE and not self.exact)

    def spans(self, found: _Found) -> Iterator[Span]:
        places = self.places[found.start : found.end]
        for index in sorted({index for index, _ in places}):
            columns = [column for line, column in places if line == index]
            yield Span(index, columns[0], columns[-1] + 1)

    def beside(self, found: _Found) -> tuple[str, str]:
        """What else stands on its first line, before it, and on its last, after it."""
        first, last = self.places[found.start][0], self.places[found.end - 1][0]
        before = "".join(
            c for c, (line, _) in zip(self.text[: found.start], self.places, strict=False) if line == first
        )
        after = "".join(
            c for c, (line, _) in zip(self.text[found.end :], self.places[found.end :], strict=True) if line == last
        )
        return before, after


def apply_profile(document: Document, extraction: Extraction[Receipt], profile: Profile) -> None:
    if not profile.merchants or not (extraction.receipt.merchant or extraction.receipt.total is not None):
        return
    head = _Head(document, extraction)
    receipt = extraction.receipt
    keys = [_key(merchant.name) for merchant in profile.merchants]
    likely = process.extract(head.text, keys, scorer=fuzz.partial_ratio, score_cutoff=_LEAST_LIKENESS, limit=30)
    known = [_printed(head, profile.merchants[index], receipt) for index in sorted(index for _, _, index in likely)]
    name, address = max(known, key=lambda pair: sum(found.strength for found in pair if found), default=(None, None))
    for field, found in (("merchant", name), ("address", address)):
        if found:
            _enter(head, extraction, field, found)


def _printed(head: _Head, merchant: Merchant, receipt: Receipt) -> tuple[_Found | None, _Found | None]:
    """The merchant's name and the branch's address, as far as the page shows them."""
    addresses = [found for address in merchant.addresses if (found := head.find(address))]
    addresses = [found for found in addresses if not _is_part(found, head, receipt.address, str.isdecimal)]
    name = head.find(merchant.name)
    if name and _is_part(name, head, receipt.merchant, str.isalpha):
        name = None
    return name, max(addresses, key=lambda found: found.strength, default=None)


def _is_part(found: _Found, head: _Head, chosen: str | None, telling: "Callable[[str], bool]") -> bool:
    """The rules read a longer name, or an address with a further number: Tesco Extra, or 12 High St, Unit 4."""
    before, found_there, after = _key(chosen or "").partition(head.text[found.start : found.end])
    if not found_there:
        before, after = head.beside(found)
    more = sum(map(telling, before + after))
    return more > 2 if telling is str.isalpha else 0 < more < 6


def _enter(head: _Head, extraction: Extraction[Receipt], field: str, found: _Found) -> None:
    if getattr(extraction.receipt, field) == found.value:
        return
    confidence = 0.99 - found.edits / (found.end - found.start)
    note = "as the profile has it"
    evidence = head.document.evidence(*head.spans(found), by="lexicon", confidence=confidence, note=note)
    setattr(extraction.receipt, field, found.value)
    extraction.evidence[field] = evidence
    extraction.candidates.setdefault(field, []).insert(0, Candidate(found.value, evidence))
