"""From the rows that the search took as items to Items: names, codes, quantities and discounts."""

import re
from dataclasses import dataclass, field
from itertools import pairwise

from hybrid_kie.checks.equations import ZERO, is_share
from hybrid_kie.lexicon.vocabulary import SUMMARY_KEYWORDS
from hybrid_kie.rules.amounts import Figure
from hybrid_kie.rules.attributes import ItemParser
from hybrid_kie.rules.quantities import Pricing, find_product, lone_price, lone_quantities, stated_product
from hybrid_kie.rules.roles import DISCOUNT, Step, is_column_heading
from hybrid_kie.rules.rows import MEASURES, PLAIN, Row
from hybrid_kie.rules.sheet import Sheet
from hybrid_kie.schema import Item, Span

_LEADING_JUNK = re.compile(r"(?:[^\w(\[<\"']|[x×](?= )|\w{1,2}(?=  ))*")
_TRAILING_JUNK = re.compile(r"(?:[-\s\0@*×:=$#,_(/|]|\.\.+| \.| x|  \w{1,2}\b){1,80}$")


@dataclass
class _Entry:
    step: Step
    above: list[Row]
    """The rows between this item and the one before that carry no amount of the bill, nearest first."""
    below: list[Row] = field(default_factory=list)
    discounts: list[Step] = field(default_factory=list)
    pricing: Pricing = field(default_factory=Pricing)
    name: Span | None = None
    code: Span | None = None


def fill_items(sheet: Sheet, rows: list[Row], steps: list[Step], end: Row | None, parser: ItemParser) -> list[Step]:
    """Enter the items, which stand above `end`. Returns the discounts among them that are on the whole basket."""
    entries, basket_discounts = _group(rows, steps, end)
    _find_pricing(entries)
    _find_names(entries)
    entries = [entry for entry in entries if entry.step.units or entry.name]
    sheet.receipt.items = [_make_item(sheet, f"items.{n}", entry, parser) for n, entry in enumerate(entries)]
    return basket_discounts


def _group(rows: list[Row], steps: list[Step], end: Row | None) -> tuple[list[_Entry], list[Step]]:
    taken = {id(step.row): step for step in steps}
    entries: list[_Entry] = []
    basket_discounts: list[Step] = []
    free: list[Row] = []
    for row in rows:
        if row is end:
            break
        step = taken.get(id(row))
        if step is None:
            free.append(row)
            if entries and len(entries[-1].below) < 3:
                entries[-1].below.append(row)
        elif not _is_discount(step, entries):
            entries.append(_Entry(step, free[:-4:-1]))
            free = []
        elif step.units:
            (entries[-1].discounts if _is_on_last_item(step, entries) else basket_discounts).append(step)
    return entries, basket_discounts


def _is_discount(step: Step, entries: list[_Entry]) -> bool:
    """A negative line reduces the item above it, unless it is goods going back."""
    if step.role is DISCOUNT:
        return True
    if step.units >= 0 or not entries or step.row.tags & {"void", "refund", "deposit"}:
        return False
    voided = any(step.units == -entry.step.units for entry in entries[-30:]) and step.row.stray > 2
    return -step.units <= entries[-1].step.units and not voided and len(step.row.money) == 1


def _is_on_last_item(step: Step, entries: list[_Entry]) -> bool:
    if not entries or -step.units > entries[-1].step.units or "total" in step.row.tags:
        return False
    if len(entries) == 1 or not step.row.rates:
        return True
    basket = sum((entry.step.amount.value for entry in entries), ZERO)
    return not is_share(step.row.rates[0].values()[0], basket, step.amount.value)


def _find_pricing(entries: list[_Entry]) -> None:
    used: set[int] = set()
    for entry in entries:
        step = entry.step
        near = [row for row in (*entry.below[:1], *entry.above[:2], *entry.below[1:2]) if id(row) not in used]
        near = [row for row in near if row.figures and not row.tags & (SUMMARY_KEYWORDS | {"note"})]
        for rows in ([step.row], *([step.row, row] for row in near)):
            if pricing := find_product(step, rows):
                entry.pricing = pricing
                used |= {id(row) for row in rows}
                break
    unpriced = [entry for entry in entries if not entry.pricing.quantity]
    counts = [lone_quantities(entry.step, [entry.step.row]) for entry in unpriced]
    places = _count_places(counts)
    for entry, found in zip(unpriced, counts, strict=True):
        step = entry.step
        details = [row for row in entry.below[:1] if row.per_unit and row.stray < 4 and id(row) not in used]
        quantity = next((found[place] for place in places if place in found), None)
        price = lone_price(step, [step.row, *details])
        stated = None if price or entry.discounts else stated_product(step, step.row)
        entry.pricing = stated or (Pricing(None, price) if price else Pricing(quantity))


def _count_places(counts: list[dict]) -> list[str]:
    """Where this receipt prints its counts. Numbers that lead the lines as 1, 2, 3 are only positions."""
    leading = [found["leading"].value for found in counts if "leading" in found]
    positions = len(leading) > 2 and all(b - a == 1 for a, b in pairwise(leading))
    codes = sum(value > 99 for value in leading) * 2 > len(leading)
    places = ["marked"]
    if sum("column" in found for found in counts) > len(leading) * (not positions and not codes):
        places.append("column")
    if not positions and not codes:
        places.append("leading")
    if not leading and sum("last" in found or "column" in found for found in counts) == len(counts):
        places.append("last")
    return places


def _find_names(entries: list[_Entry]) -> None:
    """An item with no words on its own line takes the name above or below, whichever the receipt does throughout."""
    for entry in entries:
        entry.name, entry.code = _name_in(entry.step.row, entry)
    nameless = [
        (entry, _name_rows(entry, entry.above), _name_rows(entry, entry.below))
        for entry in entries
        if not entry.name or (entry.name.end - entry.name.start < 5 and _priced_in_line(entry))
    ]
    downwards = sum(bool(below) - bool(above) for _, above, below in nameless) > 0
    used: set[int] = set()
    for entry, above, below in nameless:
        if (price := entry.pricing.price) and price.row is not entry.step.row and price.row.stray > 4:
            above = below = [price.row]
        choices = below[:1] + above[:1] if downwards else above[:1] + below[:1] * (not entry.name)
        if row := next((row for row in choices if id(row) not in used), None):
            used.add(id(row))
            entry.name, code = _name_in(row, entry)
            entry.code = entry.code or code


def _priced_in_line(entry: _Entry) -> bool:
    return bool(entry.pricing.price and entry.pricing.price.row is entry.step.row)


def _name_rows(entry: _Entry, rows: list[Row]) -> list[Row]:
    found = []
    for row in rows:
        heading = is_column_heading(row) or (row.tags & {"title", "date", "staff", "number"} and row.stray < 12)
        if (heading and (not row.stray or ":" in row.scan.text)) or row.scan.dates or row.scan.times:
            break
        if row.stray > 2 and not row.priced and _name_in(row, entry)[0]:
            found.append(row)
    return found


def _name_in(row: Row, entry: _Entry) -> tuple[Span | None, Span | None]:
    """The wordiest stretch of the row between its figures, and the article code if it has one."""
    quantity, price, _ = entry.pricing
    codes = [figure for figure in row.figures if _is_code(row, figure) and not (quantity and figure is quantity.figure)]
    cuts = [(figure.start, figure.end) for figure in codes]
    cuts += [
        (part.start, part.end)
        for at, part in [(entry.step.row, entry.step.amount), *[price] * bool(price)]
        if at is row
    ]
    for figure, readings in zip(row.figures, row.readings, strict=True):
        text, end = row.scan.text, figure.end
        alone = text[: figure.start].endswith("  ") and text[end:].lstrip(" %") != text[
            end + 2 * figure.percent :
        ].lstrip("%")
        if quantity and figure is quantity.figure:
            unit = next((k for k in row.scan.keywords if k.start - end in (0, 1) and "unit" in k.labels), None)
            cuts.append((figure.start, unit.end if unit else end))
        elif (alone and not figure.suffix.isalpha()) or (readings and readings[0].cost < PLAIN and not figure.glued):
            cuts.append((figure.start, end + figure.percent))
    edges = [(row.start, row.start), *sorted(cuts), (row.end, row.end)]
    stretches = [_trim(row, start, end) for (_, start), (end, _) in pairwise(edges) if start < end]
    name = max(stretches, key=lambda span: _letters(row, span), default=None)
    code = next(
        (row.span(f) for f in codes if not f.start <= entry.step.amount.start < f.end or row is not entry.step.row),
        None,
    )
    # With no other figure on the line, even "9PC" or "K7" is the item's name.
    bare = (
        row is entry.step.row
        and not price
        and not codes
        and name
        and re.search(r"[^\W\d]", row.scan.text[name.start : name.end])
    )
    return (
        name
        if name
        and (
            _letters(row, name) > 1
            or (bare and name.start < entry.step.amount.start and not row.per_unit and not (quantity and quantity.unit))
        )
        else None
    ), code


def _is_code(row: Row, figure: Figure) -> bool:
    if not figure.whole or figure.percent or figure.suffix in MEASURES:
        return False
    text = row.scan.text
    leading = (
        not any(map(str.isalpha, text[row.start : figure.start])) and not text[figure.end : figure.end + 1].isalpha()
    )
    return len(figure.digits) >= (4 if leading else 7)


def _trim(row: Row, start: int, end: int) -> Span:
    text = row.scan.text
    if (junk := _LEADING_JUNK.match(text, start, end)) and any(map(str.isalpha, text[junk.end() : end])):
        start = junk.end()
    junk = _TRAILING_JUNK.search(text, max(start, end - 80), end)
    return row.scan.span(start, junk.start() if junk else end)


def _letters(row: Row, span: Span) -> int:
    """How much of a name the stretch holds. Units and tax marks hold none."""
    units = {phrase.start for phrase in row.scan.keywords if "unit" in phrase.labels}
    words = [w.key for w in row.scan.words if span.start <= w.start < span.end and w.start not in units]
    words = [word for word in words if word not in MEASURES and len(word) > 1]
    after_amount = row.priced and span.start >= row.amounts[0].end
    return 0 if after_amount and max(map(len, words), default=0) < 4 else sum(map(len, words))


def _make_item(sheet: Sheet, path: str, entry: _Entry, parser: ItemParser) -> Item:
    item = Item(total=entry.step.amount.value)
    sheet.enter_amount(f"{path}.total", entry.step.row, entry.step.amount)
    quantity, price, inline = entry.pricing
    if quantity:
        item.quantity = sheet.enter(f"{path}.quantity", quantity.value, quantity.row.span(quantity.figure))
        if quantity.unit:
            item.quantity_unit = sheet.enter(f"{path}.quantity_unit", quantity.unit, quantity.row.scan.span())
    if price:
        item.unit_price = abs(price.amount.value)
        sheet.enter_amount(f"{path}.unit_price", *price)
    if discounts := [(step.row, step.amount) for step in entry.discounts] or [inline] * bool(inline):
        item.discount = sheet.enter_sum(f"{path}.discount", discounts, unsigned=True)
    if entry.code:
        item.code = sheet.enter(f"{path}.code", sheet.text(entry.code), entry.code)
    if not entry.name:
        return item
    line, start, _ = entry.name
    item.name = sheet.enter(f"{path}.name", sheet.text(entry.name), entry.name)
    described, places = parser.describe(item)
    for name, value in described:
        if value is not None and f"{path}.{name}" not in sheet.evidence:
            span = Span(line, start + places[name][0], start + places[name][1]) if name in places else entry.name
            derived = name.startswith("base_")
            note = (
                None if name in places else "from the amount and the content" if derived else "inferred from the name"
            )
            sheet.enter(f"{path}.{name}", value, span, by="arithmetic" if derived else "lexicon", note=note)
    described.name = " ".join(item.name.split())
    return described
