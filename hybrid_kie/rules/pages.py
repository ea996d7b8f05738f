"""Telling a file of several receipts from one receipt of several pages."""

from collections.abc import Callable

from hybrid_kie.checks import status_of
from hybrid_kie.schema import Check, Document, Extraction


def only_page(document: Document, number: int | None) -> Document:
    """The document with every other page blank, so that evidence keeps its page numbers."""
    if number is None:
        return document
    pages = [page if n == number else page.model_copy(update={"lines": []}) for n, page in enumerate(document.pages, 1)]
    return Document(source=document.source, sha256=document.sha256, pages=pages)


def first_of_several(
    document: Document, whole: Extraction, apply: Callable[[Document], Extraction]
) -> tuple[Document, Extraction] | None:
    """Where pages are plainly separate receipts: the first of them, with a failed check that names the others."""
    if sum(bool(page.lines) for page in document.pages) < 2:
        return None
    pages = {number: apply(only_page(document, number)) for number in range(1, len(document.pages) + 1)}
    complete = {number: page for number, page in pages.items() if _is_complete(page)}
    if len(complete) < 2 or _repeat_one_bill(list(complete.values())):
        return None
    item_pages = {found.page for path, found in whole.evidence.items() if path.startswith("items.")}
    if status_of(whole.checks) == "verified" and item_pages >= {
        n for n, page in complete.items() if page.receipt.items
    }:
        return None
    number, first = next(iter(complete.items()))
    message = (
        f"Pages {', '.join(map(str, complete))} are separate receipts, and this is only page {number}. "
        "Read the file with --per-page (per_page=True) to get them all."
    )
    first.checks.append(Check(name="one_receipt", passed=False, message=message))
    return only_page(document, number), first


def _is_complete(page: Extraction) -> bool:
    """It prints a total of its own, and either adds up or has a date of its own."""
    printed = "total" in page.evidence and page.evidence["total"].by != "arithmetic"
    return printed and (status_of(page.checks) == "verified" or "date" in page.candidates)


def _repeat_one_bill(pages: list[Extraction]) -> bool:
    """A card slip or a copy repeats the total, and gives no other day, number or items."""
    listed = [page for page in pages if page.receipt.items]
    days = {page.receipt.date for page in pages} - {None}
    moments = {(page.receipt.number, page.receipt.time) for page in listed}
    baskets = {tuple(item.total for item in page.receipt.items) for page in listed}
    return len({page.receipt.total for page in pages}) == 1 and len(baskets) < 2 and len(days) < 2 and len(moments) < 2
