"""Refunds that print their amounts without a minus."""

from collections.abc import Iterator

from pydantic import BaseModel

from hybrid_kie.rules.sheet import Sheet
from hybrid_kie.rules.sums.rows import Row
from hybrid_kie.rules.sums.search import Solution
from hybrid_kie.schema import Receipt

_HEADING = {"refund", "title", "total", "amount", "due", "number"}
_SUMS = ("subtotal", "discount", "service", "tax", "rounding", "total")


def sign_refund(sheet: Sheet, rows: list[Row], solution: Solution) -> None:
    """Turn the bill's signs if its heading or the total's own label calls it a refund."""
    receipt, total = sheet.receipt, solution.total_step
    if total is None or total.units <= 0 or any(step.units < 0 for step in solution.items):
        return
    first = (solution.items + solution.summary)[0].row.scan.index
    headings = [row for row in rows if row.scan.index < first and not row.priced and len(row.scan.words) < 4]
    if any("refund" in row.tags and not row.stray and row.tags <= _HEADING for row in (*headings, total.row)):
        for path, holder, name in _amounts(receipt):
            if value := getattr(holder, name):
                setattr(holder, name, -value)
                sheet.evidence[path].note = "negative, as the receipt is a refund"


def _amounts(receipt: Receipt) -> Iterator[tuple[str, BaseModel, str]]:
    yield from ((name, receipt, name) for name in _SUMS)
    for number, item in enumerate(receipt.items):
        yield from ((f"items.{number}.{name}", item, name) for name in ("total", "discount"))
    for number, tax in enumerate(receipt.taxes):
        yield from ((f"taxes.{number}.{name}", tax, name) for name in ("base", "amount"))
