"""From the rows that the search took as items to Items."""

from hybrid_kie.rules.attributes import ItemParser
from hybrid_kie.rules.fields.entries import Entry
from hybrid_kie.rules.fields.names import Naming, find_names
from hybrid_kie.rules.fields.quantities import Pricing, find_pricings
from hybrid_kie.rules.sheet import Sheet
from hybrid_kie.schema import Item, Span


def fill_items(sheet: Sheet, entries: list[Entry], parser: ItemParser) -> None:
    items = sheet.receipt.items
    pricings = find_pricings(entries)
    for entry, pricing, naming in zip(entries, pricings, find_names(entries, pricings), strict=True):
        if entry.step.units or naming.name:
            path = f"items.{len(items)}"
            items.append(_describe(sheet, path, _priced_item(sheet, path, entry, pricing), naming, parser))


def _priced_item(sheet: Sheet, path: str, entry: Entry, pricing: Pricing) -> Item:
    item = Item(total=sheet.enter_sum(f"{path}.total", [(entry.step.row, entry.step.amount)]))
    quantity, price, inline = pricing
    if quantity:
        row, figure, value = quantity
        item.quantity = sheet.enter(f"{path}.quantity", value, row.span(figure))
        if figure.unit:
            span = row.scan.span(row.end_of_unit(figure) - len(figure.suffix), row.end_of_unit(figure))
            item.quantity_unit = sheet.enter(f"{path}.quantity_unit", figure.unit, span)
    if price:
        item.unit_price = sheet.enter_sum(f"{path}.unit_price", [price], unsigned=True)
    if discounts := [(step.row, step.amount) for step in entry.discounts] or ([inline] if inline else []):
        item.discount = sheet.enter_sum(f"{path}.discount", discounts, unsigned=True)
    return item


def _describe(sheet: Sheet, path: str, item: Item, naming: Naming, parser: ItemParser) -> Item:
    """Add the code, the name, and what the name says: brand, weight, pack and the rest."""
    if naming.code:
        item.code = sheet.enter(f"{path}.code", sheet.text(naming.code), naming.code)
    if not naming.name:
        return item
    printed = item.name = sheet.enter(f"{path}.name", " ".join(map(sheet.text, naming.name)), *naming.name)
    item, places = parser.describe(item)
    item.name = " ".join(printed.split())
    for field, value in item:
        if value is None or f"{path}.{field}" in sheet.evidence:
            continue
        if field in places:
            sheet.enter(f"{path}.{field}", value, *_within(naming.name, *places[field]), by="lexicon")
        else:
            derived = field.startswith("base_")
            note = "from the amount and the content" if derived else "inferred from the name"
            update = {"by": "arithmetic" if derived else "lexicon", "note": note}
            sheet.evidence[f"{path}.{field}"] = sheet.evidence[f"{path}.name"].model_copy(update=update)
    return item


def _within(name: tuple[Span, ...], start: int, end: int) -> list[Span]:
    """Where the characters `start:end` of the joined name stand on the page."""
    spans = []
    for line, first, last in name:
        if start < last - first and end > 0:
            spans.append(Span(line, first + max(start, 0), min(first + end, last)))
        start, end = start - (last - first + 1), end - (last - first + 1)
    return spans or list(name)
