"""Results and documents as a terminal shows them."""

from collections.abc import Iterator
from typing import Any

from rich import box
from rich.console import Group, RenderableType
from rich.panel import Panel
from rich.table import Table
from rich.text import Text

from hybrid_kie.cli.console import plain
from hybrid_kie.schema import Document, Item, Receipt, Result

_COLOURS = {"verified": "green", "review": "yellow", "failed": "red"}
_SUMS = ("subtotal", "discount", "service", "tax", "tip", "rounding", "total", "amount_due")
_SHOWN_APART = {*_SUMS, "items", "taxes", "tax_included", "payments", "change"}


def draw_result(result: Result[Any]) -> RenderableType:
    parts: list[RenderableType] = []
    if isinstance(result.receipt, Receipt):
        parts += [_fields(result.receipt.model_dump(mode="json", exclude=_SHOWN_APART)), _bill(result.receipt)]
    elif result.receipt is not None:
        parts.append(_fields(result.receipt.model_dump(mode="json")))
    parts += [
        plain(f"✓ {c.message}", "green") if c.passed else plain(f"✗ {c.message}", "yellow") for c in result.checks
    ]
    if result.error:
        parts.append(plain(result.error, "red"))
    source = plain(f"{result.source or ''}{f', page {result.page}' if result.page else ''} ")
    title = source + plain(result.status, f"bold {_COLOURS[result.status]}")
    return Panel(Group(*parts), title=title, title_align="left", expand=False)


def draw_document(document: Document) -> RenderableType:
    return Panel(plain(document.text), title=plain(document.source), title_align="left", expand=False)


def _fields(values: dict[str, Any]) -> Table:
    table = Table.grid(padding=(0, 2))
    for name, value in _flatten(values):
        table.add_row(plain(name.replace("_", " "), "dim"), plain(value))
    return table


def _flatten(value: Any, path: str = "") -> Iterator[tuple[str, Any]]:
    if isinstance(value, dict | list):
        for key, part in value.items() if isinstance(value, dict) else enumerate(value, 1):
            yield from _flatten(part, f"{path} {key}".strip())
    elif value is not None:
        yield path, value


def _bill(receipt: Receipt) -> Table:
    rows = [_item_cells(item) for item in receipt.items]
    columns = [
        name for name in (rows[0] if rows else ()) if any(row[name] for row in rows) or name in ("Item", "Total")
    ]
    columns = columns or ["Item", "Total"]
    table = Table(box=box.SIMPLE, pad_edge=False, show_header=bool(rows))
    for name in columns:
        words = name in ("Item", "Brand")
        table.add_column(name, justify="left" if words else "right", no_wrap=not words, overflow="fold")
    for row in rows:
        table.add_row(*(plain(row[name]) for name in columns))
    table.add_section()
    sums = [(name.replace("_", " "), getattr(receipt, name)) for name in _SUMS]
    sums += [(payment.method or "paid", payment.amount) for payment in receipt.payments] + [("change", receipt.change)]
    for name, amount in sums:
        if amount is not None:
            label = "tax, included" if name == "tax" and receipt.tax_included else name
            blanks = [Text()] * (len(columns) - 2)
            table.add_row(plain(label), *blanks, plain(f"{amount:f}"), style="bold" if name == "total" else "")
    return table


def _item_cells(item: Item) -> dict[str, object]:
    content = f"{item.weight:f} {item.weight_unit or ''}" if item.weight else ""
    return {
        "Item": item.name,
        "Brand": item.brand,
        "Content": " × ".join(filter(None, [str(item.pack_units or ""), content])),
        "Qty": f"{item.quantity:f} {item.quantity_unit or ''}".strip() if item.quantity else None,
        "Price": item.unit_price,
        "Less": item.discount,
        "Total": item.total,
    }
