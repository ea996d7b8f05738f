"""A merchant that the profile knows corrects the name and address that the rules chose.

Only the page brings a known name or address in: it has to be printed there, but for misread characters.
"""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import takewhile

from rapidfuzz import fuzz, process

from hybrid_kie.lexicon.products import key_of
from hybrid_kie.lexicon.profile import Merchant, Profile
from hybrid_kie.rules.known_text import LEAST_LIKENESS, Found, PageTop
from hybrid_kie.schema import Candidate, Document, Evidence, Extraction, Receipt

_HEAD_LINES = 20
_MOST_TRIED = 20
_AGREEMENT = 90

_key = lru_cache(200_000)(key_of)


def apply_profile(document: Document, extraction: Extraction[Receipt], profile: Profile) -> None:
    if not profile.merchants or not extraction.evidence:
        return
    head, receipt = PageTop(document, _head_lines(document, extraction)), extraction.receipt
    merchants = {merchant.name: merchant for merchant in profile.merchants}
    addresses = _search(head, dict.fromkeys(known for merchant in profile.merchants for known in merchant.addresses))
    addresses = [found for found in addresses if found.same and not _has_more(found, head, receipt.address)]
    names = [found for found in _search(head, merchants) if _is_whole(found, head, extraction.evidence.get("merchant"))]
    # At one of its own addresses, a merchant's name needs only to be recognisable.
    at_home = [found for found in names if any(a.value in merchants[found.value].addresses for a in addresses)]
    name = _best([f for f in names if f.same] or [f for f in at_home if f.edits < 3 < f.strength], receipt.merchant)
    branches = _new_branches(head, merchants[name.value]) if name else ()
    known_branch = _best(addresses, receipt.address)
    address = next((new for new in branches if not known_branch or known_branch.end < new.end - 2), known_branch)
    for field, found in (("merchant", name), ("address", address)):
        if found and getattr(receipt, field) != found.value:
            _enter(head, extraction, field, found)


def _head_lines(document: Document, extraction: Extraction[Receipt]) -> list[int]:
    """The first lines, down to the first item, without the buyer's."""
    places = {name: (evidence.page, evidence.line) for name, evidence in extraction.evidence.items()}
    head = takewhile(lambda place: place != places.get("items.0.total"), document.places[:_HEAD_LINES])
    return [index for index, place in enumerate(head) if place != places.get("buyer")]


def _search(head: PageTop, known: Iterable[str]) -> list[Found]:
    """Those that the page may print, in the profile's order, which puts the commonest first."""
    values = list(known)
    likely = process.extract(
        head.text, list(map(_key, values)), scorer=fuzz.partial_ratio, score_cutoff=LEAST_LIKENESS, limit=_MOST_TRIED
    )
    return [found for index in sorted(index for _, _, index in likely) if (found := head.find(values[index]))]


def _best(found: list[Found], chosen: str | None) -> Found | None:
    """The longest and closest; but of two that stand apart on the page, the one where the rules looked."""
    agreed = [one for one in found if fuzz.ratio(_key(one.value), _key(chosen or "")) > _AGREEMENT]
    there = [one for one in found if any(one.start < other.end and other.start < one.end for other in agreed)]
    return max(there or found, key=lambda one: one.strength, default=None)


def _around(found: Found, head: PageTop, chosen: str | None) -> tuple[str, str]:
    """What the rules' own value, or else the printed lines, hold before and after it."""
    before, within, after = _key(chosen or "").partition(head.text[found.start : found.end])
    return (before, after) if within else head.beside(found)


def _is_whole(name: Found, head: PageTop, chosen: Evidence | None) -> bool:
    """It is no part of a longer name, as Tesco is of Tesco Extra. A company's number may follow it."""
    over_lines = chosen.text if chosen and (chosen.text or "").count("\n") == 1 else None
    before, after = _around(name, head, over_lines)
    return sum(map(str.isalpha, before + re.split(r"\d{4}", after)[0])) <= 2


def _has_more(address: Found, head: PageTop, chosen: str | None) -> bool:
    """The page adds a unit or a house number, and so names another place. A longer number is a telephone's."""
    return any(0 < sum(map(str.isdecimal, part)) < 5 for part in _around(address, head, chosen))


def _new_branches(head: PageTop, merchant: Merchant) -> Iterator[Found]:
    """Where a chain's addresses are its head office and a line for the branch, that line is taken from the page."""
    for office in _search(head, merchant.head_offices):
        if office.same and not head.beside(office)[1] and office.end < len(head.text):
            index = head.places[office.end][0]
            branch = " ".join(head.document.lines[index].text.split())
            if ":" not in branch and not re.search(r"\d{5}", branch):
                end = office.end + sum(line == index for line, _ in head.places)
                yield office._replace(value=f"{office.value} {branch}", end=end)


def _enter(head: PageTop, extraction: Extraction[Receipt], field: str, found: Found) -> None:
    spans, confidence = head.spans(found.start, found.end), 0.99 - found.edits / (found.end - found.start)
    evidence = head.document.evidence(*spans, by="lexicon", confidence=confidence, note="as the profile has it")
    setattr(extraction.receipt, field, found.value)
    extraction.evidence[field] = evidence
    extraction.candidates.setdefault(field, []).insert(0, Candidate(found.value, evidence))
