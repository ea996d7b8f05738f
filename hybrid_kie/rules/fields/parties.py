"""Who sold and who bought: the merchant, its address and the buyer."""

import re
from collections import Counter
from statistics import median

from hybrid_kie.lexicon.vocabulary import Vocabulary
from hybrid_kie.rules.fields.letterhead import NOT_A_NAME, OTHER_DETAILS, POSTCODE, HeadLine, read_letterhead
from hybrid_kie.rules.fields.spelling import Speller
from hybrid_kie.rules.scan import Scan
from hybrid_kie.rules.sheet import Sheet
from hybrid_kie.schema import Candidate

HEAD_LINES = 16
_ADDRESS = 1.3
"""The score from which a line may start an address."""


def fill_parties(sheet: Sheet, scans: list[Scan], first_item: int, vocabulary: Vocabulary) -> range:
    """Read the lines above `first_item`. Returns those that are the buyer's."""
    buyer = _fill_buyer(sheet, scans[:first_item], vocabulary)
    seller = next((scan.index + 1 for scan in scans[:first_item] if _is_heading(scan, "seller")), 0)
    head = [scan for scan in scans[seller : min(first_item, seller + HEAD_LINES)] if scan.index not in buyer]
    lines = read_letterhead(head, vocabulary)
    blocks = _address_blocks(lines)
    names, sheet.support["merchant"] = _rank_names(lines, blocks[0] if blocks else [], scans)
    speller = Speller(sheet.document, vocabulary)
    sheet.offer("merchant", (_candidate(sheet, name, speller.name(name)) for name in names))
    named = {id(line) for name in names[:1] for line in name}
    blocks = [kept for block in blocks if (kept := [line for line in block if id(line) not in named])]
    sheet.support["address"] = sum(line.address for block in blocks[:1] for line in block)
    blocks += [block[:-1] for block in blocks[:1] if len(block) > 1]
    sheet.offer("address", (_candidate(sheet, block, speller.address(block)) for block in blocks))
    return buyer


def _candidate(sheet: Sheet, lines: list[HeadLine], value: str) -> Candidate:
    evidence = sheet.cite(*(line.span for line in lines))
    if value.split() != (evidence.text or "").split():
        evidence.by, evidence.note = "lexicon", "a misread corrected"
    return Candidate(value, evidence)


def _is_heading(scan: Scan, tag: str) -> bool:
    return bool(scan.keywords) and tag in scan.keywords[0].labels and scan.keywords[0].start < 2 and len(scan.words) < 3


def _address_blocks(lines: list[HeadLine]) -> list[list[HeadLine]]:
    blocks: list[list[HeadLine]] = []
    index = 0
    while index < len(lines):
        first = index
        if lines[index].address >= _ADDRESS:
            while index + 1 < len(lines) and _continues(lines[first : index + 1], lines[index + 1 : index + 3]):
                index += 1
            if sum(line.address for line in lines[first : index + 1]) >= 2.3:
                blocks.append(lines[first : index + 1])
        index += 1
    return blocks


def _continues(block: list[HeadLine], following: list[HeadLine]) -> bool:
    """Up to the postcode, a plain line belongs if the address goes on after it. After that, only a place does."""
    line, last = following[0], block[-1]
    if (line.letters < 2 and not POSTCODE.fullmatch(line.text)) or line.address < 0 or len(block) >= 6:
        return False
    if line.scan.index != last.scan.index + 1 or "phone" in last.scan.tags:
        return False
    led_to = last.text.endswith(",")
    if any(POSTCODE.search(earlier.text, 2 * (earlier is block[0])) for earlier in block):
        listed = sum(word.end - word.start for word in line.words) / max(line.letters, 1)
        place = listed >= 1 or (line.has("place") and (listed > 0.5 or last.text[-5:].isdecimal()))
        return (place or led_to) and not line.text.startswith("(")
    return line.address >= 0.8 or led_to or not line.letters or following[-1].address >= 1.5


def _rank_names(
    lines: list[HeadLine], address: list[HeadLine], scans: list[Scan]
) -> tuple[list[list[HeadLine]], float]:
    """The likely names, best first, and the best one's lead."""
    usual_height = median(map(_height, scans)) if scans else 0
    mentions = Counter(word for scan in scans for word in {word.key for word in scan.words if len(word.key) > 3})
    ranked = []
    for position, line in enumerate(lines):
        scan = line.scan
        in_address = any(line is other for other in address)
        if line.letters < 2 or line.letters * 2 < len(line.text.replace(" ", "")):
            continue
        if in_address and (line is not address[0] or (line.address > 2 and not line.has("legal"))):
            continue
        score = 3.0 * line.has("legal") + 0.9 * line.has("trades") + 1.0 * line.labelled - 0.3 * position
        score += min(max(_height(scan) / usual_height - 1, 0), 1) * 1.2 if usual_height else 0
        score += 0.7 * any(mentions[word.key] > 1 for word in scan.words) - _unlike_a_name(line)
        if address:
            gap = address[0].scan.index - scan.index
            score += 0.8 if 0 < gap <= 2 else 0 if gap > 0 else -1.5 if gap > -2 else -2.5
        if score > -2.5:
            ranked.append((score, position))
    best = sorted(ranked, key=lambda entry: -entry[0])[:5]
    first, second, *_ = [score for score, _ in best] + [-2.5, -2.5]
    return [_whole_name(lines, at) for _, at in best] + [[lines[at]] for _, at in best], first - second


def _unlike_a_name(line: HeadLine) -> float:
    scan = line.scan
    keywords = [word for word in scan.keywords if line.start <= word.start < line.end and word.labels & NOT_A_NAME]
    return (
        2.0 * bool(keywords)
        + 4.0 * sum(word.end - word.start for word in keywords) / len(line.text)
        + 0.6 * max(line.address - 1, 0)
        + 6.0 * max(0.95 - scan.line.confidence, 0)
        + 2.0 * (":" in line.text)
        + 2.0 * bool(scan.dates or scan.times)
        + 1.0 * (line.letters < 4)
        + 1.0 * (len(line.text.split()) > 7)
        + 2.0 * _is_slogan(line)
        + 1.0 * line.text.startswith("(")
        + 1.2 * scan.line.text[line.start : line.end].islower()
        + 1.0 * (_is_generic(line) and not line.has("legal"))
    )


def _is_slogan(line: HeadLine) -> bool:
    printed = line.scan.line.text[line.start : line.end + 1].rstrip()
    return (
        printed.endswith((".", "!")) and sum(word.islower() for word in printed.split()) > 1 and not line.has("legal")
    )


def _is_generic(line: HeadLine) -> bool:
    """Nothing but trades and legal forms, brackets aside."""
    generic = sum(word.end - word.start for word in line.words if word.labels & {"legal", "trades"})
    return bool(generic) and sum(map(str.isalpha, re.sub(r"\([^()]*\)?", "", line.text))) - generic < 2


def _whole_name(lines: list[HeadLine], position: int) -> list[HeadLine]:
    first = last = position
    while first and position - first < 2 and _runs_on(lines[first - 1], lines[first]):
        first -= 1
    while last + 1 < len(lines) and last - position < 2 and _runs_on(lines[last], lines[last + 1]):
        last += 1
    return lines[first : last + 1]


def _runs_on(upper: HeadLine, lower: HeadLine) -> bool:
    """A name runs on where a line cannot stand alone: it ends in "&", or is little more than a legal form."""
    if (
        min(upper.letters, lower.letters) < 2
        or max(upper.address, lower.address) > 1.8
        or upper.tags & (NOT_A_NAME - {"column"})
    ):
        return False
    if _is_slogan(upper):
        return False
    if upper.text.endswith(("&", " and")) or upper.text.count("(") > upper.text.count(")"):
        return True
    if any(word.end >= upper.end - 1 and "legal" in word.labels for word in upper.words):
        return _is_generic(lower) and lower.has("legal")
    forms = [word for word in lower.words if "legal" in word.labels]
    between_forms = len(forms) > 1 and forms[0].start == lower.start and len(lower.text.split()) < 6
    trade_only = (
        _is_generic(upper)
        and upper.end >= len(upper.scan.text.rstrip())
        and not lower.tags & NOT_A_NAME
        and lower.address < _ADDRESS
    )
    return lower.text.startswith("&") or _is_generic(lower) or (trade_only and not lower.has("legal")) or between_forms


def _height(scan: Scan) -> float:
    chars = scan.line.chars
    return chars[len(chars) // 2][3] - chars[len(chars) // 2][1] if chars else 0.0


def _fill_buyer(sheet: Sheet, scans: list[Scan], vocabulary: Vocabulary) -> range:
    """The name after a label such as "Bill to", on its line or in the block below. Returns the buyer's lines."""
    for scan in scans:
        label = next((phrase for phrase in scan.keywords if "buyer" in phrase.labels), None)
        if not label or not (_is_heading(scan, "buyer") or scan.folded[label.end :].lstrip().startswith(":")):
            continue
        beside = re.match(r" *: *([^\W\d][^:]{0,80}?)(?:  |$)", scan.folded[label.end :])
        if beside:
            name, end = scan.span(label.end + beside.start(1), label.end + beside.end(1)), scan.index + 1
        else:
            block = _until_next_section(scans[scan.index + 1 : scan.index + 8])
            lines = [line for line in read_letterhead([scan, *block], vocabulary)[1:] if line.letters > 2]
            lines = [
                line for line in lines if line.labelled or (":" not in line.scan.text and not line.tags & OTHER_DETAILS)
            ]
            if not lines or (":" not in scan.text and not any(line.address > 1 for line in lines)):
                continue
            name = min(lines, key=lambda line: not line.labelled or line.address > 0).span
            end = scan.index + 1 + len(block)
        sheet.receipt.buyer = sheet.enter("buyer", sheet.text(name), name)
        return range(scan.index, end)
    return range(0)


def _until_next_section(scans: list[Scan]) -> list[Scan]:
    ends = (n for n, scan in enumerate(scans) if n and scan.tags & {"seller", "title", "number", "date", "column"})
    return scans[: next(ends, len(scans))]
