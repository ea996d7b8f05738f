"""Who sold and who bought: the merchant, its address and the buyer."""

import re
from collections import Counter
from dataclasses import dataclass
from statistics import median

from hybrid_kie.lexicon.phrases import Phrase
from hybrid_kie.lexicon.vocabulary import Vocabulary
from hybrid_kie.rules.scan import Scan
from hybrid_kie.rules.sheet import Sheet
from hybrid_kie.rules.spelling import corrected
from hybrid_kie.schema import Candidate, Span

HEAD_LINES = 16
_OTHER_DETAILS = {"phone", "fax", "tax id", "registration", "date"}
_NOT_A_NAME = {"title", "greeting", "staff", "number", "other number", "buyer", "seller", "column", "total", "time"}
_POSTCODE = re.compile(r"(?<![\d#/-])\d{5}(?:-\d{4})?(?![\d/-])|^\d{4} ?[a-z]{0,2} +[^\W\d]{3}")
_HOUSE_NUMBER = re.compile(r"(?:no\b|no\d|lot|#)?[ .:]*[a-z]{0,2}-?\d")
_PHONE = re.compile(r"\+?\(?\d{2,4}\)?[ .-]{1,3}\d{3,4}[ .-]?\d{3,5}")
_COMPANY_NUMBER = re.compile(r"[ (]*\(?(?:[a-z]{0,2}\d{5,12}[ -]{0,3}[a-z\d]?\b|# ?\d{1,6})\)?\s*$")
_EDGE_JUNK = " *-=~_:|#<>!"


@dataclass
class _Header:
    """A line that may name the merchant or be part of its address."""

    scan: Scan
    start: int
    end: int
    """Where its label ends, and where a telephone or company number starts."""
    words: list[Phrase]
    address: float
    """How much it looks like part of an address."""

    def has(self, label: str) -> bool:
        return any(label in word.labels for word in self.words)

    @property
    def text(self) -> str:
        return self.scan.folded[self.start : self.end]

    @property
    def letters(self) -> int:
        return sum(map(str.isalpha, self.text))


def fill_parties(sheet: Sheet, scans: list[Scan], first_item: int, vocabulary: Vocabulary) -> None:
    """Read the lines above `first_item`."""
    buyer = _fill_buyer(sheet, scans[:first_item], vocabulary)
    seller = next((scan.index + 1 for scan in scans[:first_item] if _is_heading(scan, "seller")), 0)
    lines = [_header(scan, vocabulary) for scan in scans[seller : min(first_item, seller + HEAD_LINES)]]
    lines = [line for line in lines if line.scan.index not in buyer]
    blocks = _address_blocks(lines)
    names = _rank_names(lines, blocks[0] if blocks else [], scans)
    sheet.offer("merchant", (_candidate(sheet, name, vocabulary) for name in names))
    named = names[0] if names else []
    blocks = [kept for block in blocks if (kept := [line for line in block if line not in named])]
    shorter = [block[:-1] for block in blocks[:1] if len(block) > 1]
    sheet.offer("address", (_candidate(sheet, block, vocabulary) for block in blocks + shorter))


def _candidate(sheet: Sheet, lines: list[_Header], vocabulary: Vocabulary) -> Candidate:
    value = " ".join(corrected(line.scan, line.start, line.end, vocabulary) for line in lines)
    evidence = sheet.cite(*(line.scan.span(line.start, line.end) for line in lines))
    if value.split() != (evidence.text or "").split():
        evidence.by, evidence.note = "lexicon", "a misread word corrected"
    return Candidate(value, evidence)


def _is_heading(scan: Scan, tag: str) -> bool:
    return bool(scan.keywords) and tag in scan.keywords[0].labels and scan.keywords[0].start < 2 and len(scan.words) < 3


def _header(scan: Scan, vocabulary: Vocabulary) -> _Header:
    text, start, end = scan.folded, 0, len(scan.folded)
    for phrase in scan.keywords:
        rest = text[phrase.end : phrase.end + 16].lstrip(" .")
        if (
            phrase.labels & {"name", "address", "seller"}
            and phrase.start < 3
            and (rest[:1] == ":" or " " in text[: phrase.end])
        ):
            start = phrase.end
        elif phrase.labels & _OTHER_DETAILS and (re.match(r"\W*(?:\w{0,6}\W*){0,2}\d", rest) or "fax" in phrase.labels):
            end = min(end, 0 if "fax" in phrase.labels and "  " not in text[: phrase.start] else phrase.start)
    for found in (_PHONE.search(text), *scan.dates[:1]):
        end = min(end, found.start() if isinstance(found, re.Match) else found.start) if found else end
    words = [word for word in vocabulary.names.find(scan.words) if start <= word.start < end]
    line = _Header(scan, start, max(start, end), words, 0.0)
    line.address = _address_score(line, vocabulary)
    if line.address < 2 and (number := _COMPANY_NUMBER.search(text, max(start, end - 30), end)):
        line.end = number.start()
    line.start += len(line.text) - len(line.text.lstrip(_EDGE_JUNK.replace("#", "") + ".,"))
    line.end -= len(line.text) - len(line.text.rstrip(_EDGE_JUNK + "("))
    return line


def _address_score(line: _Header, vocabulary: Vocabulary) -> float:
    text, scan = line.text, line.scan
    if (
        line.letters < 2
        or scan.times
        or any(not figure.whole and figure.digits[-3:-2] == "." for figure in scan.figures)
    ):
        return 0.0
    numbered = any(map(str.isdecimal, text))
    street = line.has("streets") or any(word.key.endswith(vocabulary.street_endings) for word in scan.words)
    postcode = _POSTCODE.search(text) and line.letters > 2 and not line.has("legal")
    score = 1.0 * street + 1.0 * (street and numbered) + 0.8 * line.has("premises") + 1.0 * line.has("place")
    score += 1.5 * bool(postcode) + 2.0 * any(pattern.search(scan.line.text) for _, pattern in vocabulary.postcodes)
    score += (
        1.0 * bool(_HOUSE_NUMBER.match(text))
        + 0.5 * ("," in text)
        + 0.3 * numbered
        + 2.0 * (line.start > 3 and numbered)
    )
    other = scan.tags & _NOT_A_NAME and not street and not line.has("place")
    return score - 2.5 * bool(other) - 1.5 * (line.has("legal") and not street)


def _address_blocks(lines: list[_Header]) -> list[list[_Header]]:
    """Runs of address lines. A plain line belongs to one if the address goes on after it, or a comma leads to it."""
    blocks: list[list[_Header]] = []
    index = 0
    while index < len(lines):
        first = index
        if lines[index].address >= 1.3:
            while index + 1 < len(lines) and _continues(lines[first : index + 1], lines[index + 1 : index + 3]):
                index += 1
            if sum(line.address for line in lines[first : index + 1]) >= 2.3:
                blocks.append(lines[first : index + 1])
        index += 1
    return blocks


def _continues(block: list[_Header], following: list[_Header]) -> bool:
    line, last = following[0], block[-1]
    if (line.letters < 2 and not _POSTCODE.fullmatch(line.text)) or line.address < 0 or len(block) >= 6:
        return False
    if line.scan.index != last.scan.index + 1 or last.end < len(last.scan.text) - 8:
        return False
    if any(
        _POSTCODE.search(earlier.text[2:]) or (_POSTCODE.match(earlier.text) and earlier is not block[0])
        for earlier in block
    ):
        bare = sum(word.end - word.start for word in line.words) * 2 > line.letters
        return ((line.has("place") and bare) or last.text.endswith(",")) and not line.text.startswith("(")
    return line.address >= 0.8 or last.text.endswith(",") or not line.letters or following[-1].address >= 1.5


def _rank_names(lines: list[_Header], address: list[_Header], scans: list[Scan]) -> list[list[_Header]]:
    heights = [_height(scan) for scan in scans]
    usual = median(heights) if heights else 0
    mentions = Counter(word for scan in scans for word in {word.key for word in scan.words if len(word.key) > 3})
    ranked = []
    for position, line in enumerate(lines):
        scan = line.scan
        if line.letters < 2 or line.letters * 2 < len(line.text.replace(" ", "")) or line in address[1:]:
            continue
        keywords = [k for k in scan.keywords if k.start >= line.start and k.labels & _NOT_A_NAME]
        score = 3.0 * line.has("legal") + 1.2 * line.has("trades") - 0.3 * position - 0.6 * max(line.address - 1, 0)
        score += min(max(heights[scan.index] / usual - 1, 0), 1) * 1.2 if usual else 0
        score += 0.7 * any(mentions[word.key] > 1 and word.key not in scan.tags for word in scan.words)
        score -= 2.0 * bool(keywords) + 4.0 * sum(k.end - k.start for k in keywords) / len(line.text)
        score -= 6 * max(0.95 - scan.line.confidence, 0) + 1.0 * (line.letters < 4) + 2.0 * (":" in line.text)
        score -= 1.0 * (len(scan.words) > 7) + 1.0 * line.text.startswith("(") + 2.0 * bool(scan.dates or scan.times)
        if address:
            gap = address[0].scan.index - scan.index
            score += 0.8 if 0 < gap <= 2 else -1.5 if gap <= 0 else 0
        if score > -2.5:
            ranked.append((score, position))
    ranked.sort(key=lambda entry: -entry[0])
    names = [(_whole_name(lines, position), [lines[position]]) for _, position in ranked[:5]]
    return [whole for whole, _ in names] + [line for _, line in names]


def _whole_name(lines: list[_Header], position: int) -> list[_Header]:
    """A name runs on where a line cannot stand alone: it ends in "&", or is little more than a legal form."""
    first = last = position
    while first and position - first < 2 and _runs_on(lines[first - 1], lines[first]):
        first -= 1
    while last + 1 < len(lines) and last - position < 2 and _runs_on(lines[last], lines[last + 1]):
        last += 1
    return lines[first : last + 1]


def _runs_on(upper: _Header, lower: _Header) -> bool:
    if (
        min(upper.letters, lower.letters) < 2
        or max(upper.address, lower.address) >= 1.3
        or upper.scan.tags & _NOT_A_NAME
    ):
        return False
    if (
        upper.text.endswith(("&", " and"))
        or lower.text.startswith("&")
        or upper.text.count("(") > upper.text.count(")")
    ):
        return True
    generic = [word for word in lower.words if word.labels & {"legal", "trades"}]
    own = re.sub(r"\(.*?\)", "", lower.text)
    alone = sum(map(str.isalpha, own)) - sum(word.end - word.start for word in generic) < 2
    opens = bool(generic) and generic[0].start == lower.start and lower.has("legal") and len(lower.scan.words) < 5
    return (
        bool(generic) and (alone or opens) and not any(w.end == upper.end and "legal" in w.labels for w in upper.words)
    )


def _height(scan: Scan) -> float:
    chars = scan.line.chars
    return chars[len(chars) // 2][3] - chars[len(chars) // 2][1] if chars else 0.0


def _fill_buyer(sheet: Sheet, scans: list[Scan], vocabulary: Vocabulary) -> range:
    """The name after a label such as "Bill to", on its line or below. Returns the lines that are the buyer's."""
    for scan in scans:
        label = next((phrase for phrase in scan.keywords if "buyer" in phrase.labels), None)
        if not label or not (_is_heading(scan, "buyer") or scan.folded[label.end :].lstrip().startswith(":")):
            continue
        beside = re.match(r" *: *([^\W\d][^:]*?)(?:  |$)", scan.folded[label.end :])
        name = scan.span(label.end + beside.start(1), label.end + beside.end(1)) if beside else None
        below = [] if name else [_header(other, vocabulary) for other in scans[scan.index + 1 : scan.index + 4]]
        line = next((line for line in below if line.start > 3 and not line.address), below[0] if below else None)
        if line and line.letters > 2 and ":" not in line.text and not line.scan.tags & (_NOT_A_NAME | _OTHER_DETAILS):
            name = Span(line.scan.index, line.start, line.start + len(line.text.split("  ")[0]))
        if name:
            sheet.receipt.buyer = sheet.enter("buyer", sheet.text(name), name)
            return range(scan.index, name.line + (1 if beside else 4))
    return range(0)
