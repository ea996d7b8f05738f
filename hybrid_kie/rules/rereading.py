"""Whether a second reading of the page stands, and how its evidence shows that."""

from hybrid_kie.schema import Document, Extraction, Receipt


def is_better(second: Extraction, first: Extraction) -> bool:
    """It adds up, and not by losing an amount: with one gone, two misreads can cancel out."""
    adds_up = second.receipt.total is not None and not second.suspects
    return adds_up and _amounts(second.receipt) >= _amounts(first.receipt)


def _amounts(receipt: Receipt) -> int:
    sums = (receipt.subtotal, receipt.discount, receipt.service, receipt.tax, receipt.tip, receipt.total)
    return sum(map(bool, [*sums, *(item.total for item in receipt.items), *(item.discount for item in receipt.items)]))


def note_rereading(extraction: Extraction, again: Document, first: Document) -> None:
    """Say so in the evidence of each value whose line came out differently the second time."""
    before = {line.text for line in first.lines}
    changed = {place for place, line in zip(again.places, again.lines, strict=True) if line.text not in before}
    for found in extraction.evidence.values():
        if (found.page, found.line) in changed:
            found.note = "; ".join(filter(None, ["the line was read a second time", found.note]))
