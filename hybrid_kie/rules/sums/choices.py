"""What each row may be, and at what cost, going by its label and its looks alone."""

from collections.abc import Iterator
from decimal import ROUND_HALF_UP
from typing import NamedTuple, cast

from hybrid_kie.lexicon.vocabulary import SUMMARY_KEYWORDS
from hybrid_kie.rules.amounts import Amount
from hybrid_kie.rules.sums.roles import (
    CHANGE,
    DISCOUNT,
    GOING_BACK,
    ITEM,
    METHODS,
    PAYMENT,
    ROUNDING,
    SERVICE,
    SUBTOTAL,
    TAX,
    TOTAL,
    Role,
    Step,
    roles_named,
)
from hybrid_kie.rules.sums.rows import Row
from hybrid_kie.schema import GAP

# Whatever the label says, as it may be misread, on another line, or in a language that is not listed.
_UNLABELLED = {SUBTOTAL: 3.2, TAX: 3.6, SERVICE: 3.8, TOTAL: 4.2, PAYMENT: 2.8, CHANGE: 2.8}
SKIP_ITEM = 3.5
_UNPRINTED = 1.8
_DEAREST = 6.0


class Choices(NamedTuple):
    row: Row
    likeliest: Role | None
    in_basket: list[Step]
    in_summary: list[Step]
    skip: float
    """The cost of leaving the row unexplained."""

    @property
    def plain_item(self) -> bool:
        """It has a name, a clear amount in the money column, and no keyword."""
        return self.likeliest is ITEM and self.skip == SKIP_ITEM


def list_choices(rows: list[Row]) -> list[Choices]:
    """The choices for each row that has an amount."""
    heading = next((i for i, row in enumerate(rows) if is_column_heading(row)), -1)
    if sum(row.priced for row in rows[:heading]) * 2 > sum(row.priced for row in rows):
        heading = -1
    choices = [_choices(row, _is_named(rows, i), i < heading) for i, row in enumerate(rows) if row.amounts]
    return list(_excuse_section_totals(choices))


def _excuse_section_totals(rows: list[Choices]) -> Iterator[Choices]:
    """The sum of one seat, course or group of items is cheap to pass over where more items follow it."""
    section = 0
    for index, choices in enumerate(rows):
        units = choices.row.amounts[0].units
        if choices.likeliest in (SUBTOTAL, TOTAL):
            following = [other for other in rows[index + 1 : index + 5] if other.row.priced][:3]
            more = any(other.plain_item for other in following)
            yield _as_section_total(choices) if units == section and more else choices
            section = 0
        else:
            section += units * (choices.likeliest is ITEM and choices.skip > 2)
            yield choices


def _as_section_total(choices: Choices) -> Choices:
    dearer = [step._replace(cost=step.cost + 2) for step in choices.in_summary]
    return choices._replace(skip=min(choices.skip, 0.5), in_summary=dearer)


def is_column_heading(row: Row) -> bool:
    return not row.priced and sum(bool(k.labels & {"column", "total"}) for k in row.scan.keywords) >= 2


def _is_named(rows: list[Row], index: int) -> bool:
    """The row or a neighbour has words that could name an item."""
    return rows[index].stray > 1 or any(r.stray > 2 and not r.priced for r in rows[max(index - 2, 0) : index + 2])


def _choices(row: Row, named: bool, above_table: bool) -> Choices:
    item, skip = _as_item(row, named, above_table)
    costs, likeliest = _unlabelled_costs(row), cast(Role | None, ITEM)
    if label := roles_named(row):
        roles, label_skip = label
        doubt, named_role = _doubt(row), min(roles, key=roles.__getitem__, default=None)
        # A clear label rules the other roles out, or the search would prove that a total less itself is nothing.
        costs = {role: cost + 1.5 * (1 - doubt) for role, cost in costs.items() if roles and doubt > 0.2}
        costs |= {role: cost + 1.8 * doubt for role, cost in roles.items() if role is not ITEM}
        as_item = item + roles.get(ITEM, 6.0) * (1 - doubt) ** 2
        if row.multiplied and doubt == 1:
            costs = {role: cost + 2 for role, cost in costs.items()}
        elif doubt < 0.75 or named_role is DISCOUNT or "note" in row.tags:
            likeliest, skip, as_item = named_role, label_skip * (1 - doubt / 2), max(as_item, 0.7)
        item = min(as_item, item + 1.5) if row.guessed and row.scan.words else as_item
    elif item == 0 and row.stray > 3 and not row.rates:
        costs = {role: cost + 0.8 * (cost > 3) for role, cost in costs.items()}
        costs[TAX] += 0.4 * (row.stray > 8)  # a charge with a long name is no garbled "tax"
    amount = row.amounts[0]
    skip *= max(0.0, min(1.0, 1 - (amount.cost - 0.5) / (2.8 if likeliest is ITEM else 5)))
    if not amount.value and likeliest is not TOTAL:
        skip = min(skip, 0.5)
    in_summary = [step for role, cost in costs.items() for step in _steps(row, role, cost)]
    return Choices(row, likeliest, _basket_steps(row, item, likeliest), in_summary, skip)


def _unlabelled_costs(row: Row) -> dict[Role, float]:
    if row.amounts[0].value < 0 and len(row.money) < 2 and not row.tags & GOING_BACK:
        return _UNLABELLED | {DISCOUNT: 1.0, PAYMENT: 2.0, ROUNDING: 2.5}
    return _UNLABELLED | ({TAX: 2.2, SERVICE: 2.6} if row.rates else {})


def _doubt(row: Row) -> float:
    """From 0 to 1, how likely the keyword is to be part of a name, as in "Colgate Total"."""
    if row.tags & {"suggested", "table"}:
        return 0.0
    if (row.multiplied or _is_dated_entry(row)) and not row.tags & {"discount", "total", *METHODS}:
        return 1.0
    other_words = row.stray / (12 if row.tags & SUMMARY_KEYWORDS else 3 if "department" in row.tags else 6)
    return min(other_words + 0.25 * row.guessed + 0.3 * (len(row.money) > 1 and row.stray > 2), 1.0)


def _as_item(row: Row, named: bool, above_table: bool) -> tuple[float, float]:
    """The cost of taking the row as an item, and of not doing so."""
    trailing = sum(len(word.key) for word in row.scan.words if row.amounts[0].end < word.start < row.end)
    prose = trailing > 5 and row.amounts[0].start > row.start + 4
    if row.per_unit and (len(row.money) == 1 or row.stray < 4):
        return 1.5, 0.2 if row.stray < 4 else 1.2
    if (
        above_table
        or prose
        or (row.scan.dates and not _is_dated_entry(row))
        or (row.tags & {"phone", "fax", "time", "tax id"} and row.stray < 6)
    ):
        return 2.0, 0.6
    if not named and not row.multiplied:
        return 1.5, 2.0
    return (0.5, 1.5) if row.indented else (0.0, SKIP_ITEM)


def _is_dated_entry(row: Row) -> bool:
    """A date, a description and an amount, as on a hotel's or a consultant's bill."""
    dated = any(date.start < 2 for date in row.scan.dates) and not row.scan.times
    return dated and row.priced and row.stray > 3


def _basket_steps(row: Row, item: float, likeliest: Role | None) -> list[Step]:
    steps = _steps(row, ITEM, item)
    if likeliest is DISCOUNT or ("discount" in row.tags and "included" not in row.tags):
        discounts = _steps(row, DISCOUNT, 1.0 if row.tags & {"total", "savings"} else 0.2)
        return discounts + _steps(row, ITEM, 1.0 if len(row.money) > 1 else max(item, 1))
    if likeliest is ITEM and (product := _unprinted_total(row)):
        steps.append(Step(row, ITEM, product, min(item, 1) + _UNPRINTED, product.units))
    if first := row.amounts[0].value:  # a minus is easily lost, and a dash easily taken for one
        flipped = row.amounts[0]._replace(value=-first, repair="the sign follows from the sum")
        cost = item + flipped.cost + (2.5 if first < 0 else 1.0 if row.tags & GOING_BACK else 4.5)
        if cost < _DEAREST and ((row.scan.line.box and not row.scan.exact) or cost < 4):
            steps.append(Step(row, ITEM, flipped, cost, flipped.units))
    return steps


def _unprinted_total(row: Row) -> Amount | None:
    """Quantity × price, for a row that prints those two and no amount."""
    if len(row.money) != 1 or not row.main or row.money[0].value <= 0:
        return None
    price, figure = row.money[0], row.figures[row.main - 1]
    counted = figure.whole and not figure.suffix.strip("x") and not row.scan.text[figure.end : price.start].strip(" \0")
    quantity = min(figure.values(), default=0)
    own_cell = counted and row.scan.text.endswith(GAP, 0, figure.start)
    if not own_cell and not row.per_unit and row.figures[0].whole and not row.scan.text[: row.figures[0].start].strip():
        figure, own_cell = row.figures[0], len(row.figures[0].digits) == 1 and not row.figures[0].unit
        quantity = min(figure.values(), default=0)
    if (row.per_unit or own_cell) and 0 < quantity < 100 and quantity != 1:
        value = (quantity * price.value).quantize(price.value, ROUND_HALF_UP)
        return Amount(value, 0, price.start, price.end, f"{quantity} × {price.value}", computed=True)
    return None


def _steps(row: Row, role: Role, cost: float) -> list[Step]:
    steps = []
    for amount in row.amounts:
        if cost + amount.cost >= _DEAREST:
            break
        units = amount.units
        signed = -abs(units) if role is DISCOUNT else abs(units) if role in (PAYMENT, CHANGE) else units
        steps.append(Step(row, role, amount, cost + amount.cost, signed))
        if units and (role is ROUNDING or (units < 0 and role in (TAX, SUBTOTAL, TOTAL))):
            flipped = amount._replace(value=-amount.value, repair="the sign follows from the sum")
            steps.append(Step(row, role, flipped, cost + amount.cost + 0.7, -units))
    return steps
