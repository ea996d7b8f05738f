"""What each row may be, and at what cost, going by its label and its looks alone."""

from collections.abc import Iterator
from decimal import ROUND_HALF_UP
from enum import Enum, auto
from typing import NamedTuple

from hybrid_kie.lexicon.vocabulary import SUMMARY_KEYWORDS
from hybrid_kie.rules.amounts import Amount
from hybrid_kie.rules.rows import Row


class Role(Enum):
    ITEM = auto()
    SUBTOTAL = auto()
    DISCOUNT = auto()
    SERVICE = auto()
    TAX = auto()
    TIP = auto()
    ROUNDING = auto()
    TOTAL = auto()
    PAYMENT = auto()
    CHANGE = auto()
    DUE = auto()


ITEM, SUBTOTAL, DISCOUNT, SERVICE, TAX, TIP, ROUNDING, TOTAL, PAYMENT, CHANGE, DUE = Role
METHODS = ("prepayment", "voucher", "wallet", "transfer", "card", "cash")


class Step(NamedTuple):
    """A row taken in one role, with one reading of its amount."""

    row: Row
    role: Role
    amount: Amount
    cost: float
    units: int


class Choices(NamedTuple):
    row: Row
    likeliest: Role | None
    in_basket: list[Step]
    in_summary: list[Step]
    skip: float
    """The cost of leaving the row unexplained."""


# The first entry whose keywords are all in the label applies: the cost of each role, and of skipping the row.
_LABELS: list[tuple[set[str], dict[Role, float], float]] = [
    ({"suggested"}, {}, 0),
    ({"arrears"}, {}, 0),
    ({"with arrears"}, {DUE: 0}, 3),
    ({"table", "tax"}, {TAX: 1}, 0),
    ({"table"}, {TAX: 2.5, TOTAL: 3}, 0),
    ({"note"}, {DISCOUNT: 3, PAYMENT: 3, ITEM: 1.2}, 0),
    ({"change"}, {CHANGE: 0, PAYMENT: 3}, 3.5),
    ({"savings"}, {DISCOUNT: 1}, 0.3),
    ({"prepayment"}, {PAYMENT: 0}, 3),
    ({"rounding", "total"}, {TOTAL: 0, SUBTOTAL: 1, ROUNDING: 1}, 4),
    ({"rounding"}, {ROUNDING: 0, TOTAL: 1, DISCOUNT: 2}, 2),
    ({"department", "subtotal"}, {SUBTOTAL: 0.3, TOTAL: 3}, 0.7),
    ({"department", "total"}, {SUBTOTAL: 0.3, TOTAL: 1}, 0.7),
    ({"subtotal"}, {SUBTOTAL: 0, TOTAL: 2.5}, 2.5),
    ({"total", "excluded"}, {SUBTOTAL: 0, TOTAL: 3}, 0.7),
    ({"total", "included", "tax"}, {TOTAL: 0, SUBTOTAL: 0.5, TAX: 0.7}, 2.5),
    ({"total", "included"}, {TOTAL: 0, SUBTOTAL: 0.5}, 3.5),
    ({"tax", "excluded"}, {SUBTOTAL: 0.5, TAX: 1}, 0.5),
    ({"tax", "total", "final"}, {TOTAL: 0, TAX: 1}, 3),
    ({"tax", "included"}, {TAX: 0, TOTAL: 1.5, SUBTOTAL: 1.5}, 1),
    ({"tax", "total"}, {TAX: 0, TOTAL: 2.5, SUBTOTAL: 2.5}, 1.5),
    ({"tax"}, {TAX: 0, SUBTOTAL: 3, TOTAL: 4, ITEM: 4}, 2.5),
    ({"discount", "included"}, {SUBTOTAL: 0.3, TOTAL: 0.5}, 1),
    ({"discount", "total"}, {DISCOUNT: 0.3, SUBTOTAL: 1.5, TOTAL: 1.5}, 0.7),
    ({"discount"}, {DISCOUNT: 0, SUBTOTAL: 3, PAYMENT: 2.5}, 1.5),
    ({"tip"}, {TIP: 0, TOTAL: 4}, 1.5),
    ({"service"}, {SERVICE: 0, ITEM: 1}, 2.5),
    ({"count", "total"}, {SUBTOTAL: 0.5, TOTAL: 1.5}, 0.5),
    ({"final"}, {TOTAL: 0, SUBTOTAL: 0.7}, 5),
    ({"total", "rate"}, {SUBTOTAL: 0.7, TOTAL: 1.5, TAX: 1.5}, 0.7),
    ({"total", "paid"}, {PAYMENT: 0, TOTAL: 0.7}, 2.5),
    ({"total", "payment"}, {PAYMENT: 0, TOTAL: 1}, 2),
    ({"total", "due"}, {TOTAL: 0, SUBTOTAL: 1, DUE: 0}, 4),
    ({"total"}, {TOTAL: 0, SUBTOTAL: 0.3}, 4),
    ({"due"}, {TOTAL: 0.2, DUE: 0, SUBTOTAL: 1, CHANGE: 1.5}, 3),
    ({"payment"}, {PAYMENT: 0, TOTAL: 4, ITEM: 3.5}, 3.2),
    ({"paid", "amount"}, {PAYMENT: 0, TOTAL: 1}, 2.5),
    ({"paid"}, {PAYMENT: 0, TOTAL: 2.5}, 2.5),
    ({"department"}, {ITEM: 0.7, SUBTOTAL: 3, TAX: 3.6}, 0.7),
    ({"count"}, {SUBTOTAL: 1, TOTAL: 2, ITEM: 1}, 0.5),
    ({"excluded"}, {SUBTOTAL: 0.7}, 0.5),
    ({"amount"}, {SUBTOTAL: 1, TOTAL: 1.3, PAYMENT: 1.5, DISCOUNT: 2, TAX: 2.5}, 2),
]
# Whatever the label says, as it may be misread, on another line, or in a language that is not listed.
_UNLABELLED = {SUBTOTAL: 3.2, TAX: 3.6, SERVICE: 3.8, TOTAL: 4.2, PAYMENT: 2.8, CHANGE: 2.8}
SKIP_ITEM = 3.5
_UNPRINTED = 1.8
_DEAREST = 6.0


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
            more = any(other.likeliest is ITEM and other.skip == SKIP_ITEM for other in following)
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
    tags = row.tags | ({"payment"} if row.tags.intersection(METHODS) else set()) | ({"rate"} if row.rates else set())
    label = next(((roles, skip) for needs, roles, skip in _LABELS if needs <= tags), None)
    item, skip = _as_item(row, named, above_table)
    costs = dict(_UNLABELLED)
    if row.amounts[0].value < 0 and len(row.money) < 2 and not tags & {"deposit", "void", "refund"}:
        costs |= {DISCOUNT: 1.0, PAYMENT: 2.0, ROUNDING: 2.5}
    elif row.rates:
        costs |= {TAX: 2.2, SERVICE: 2.6}
    likeliest: Role | None = ITEM
    if not label and item == 0 and row.stray > 3 and not row.rates:
        costs = {role: cost + 0.8 * (cost > 3) for role, cost in costs.items()}
    if label:
        # Other words beside a keyword make it likelier to be part of a name: "Colgate Total".
        doubt = min(
            row.stray / (12 if row.tags & SUMMARY_KEYWORDS else 6)
            + 0.25 * row.guessed
            + 0.3 * (len(row.money) > 1 and row.stray > 2),
            1,
        )
        doubt = 1 if row.multiplied and not row.tags & {"discount", "total"} else doubt
        doubt = 0 if row.tags & {"suggested", "table"} else doubt
        roles, label_skip = label
        costs = {role: cost + 1.5 * (1 - doubt) for role, cost in costs.items()} if roles and doubt > 0.2 else {}
        costs |= {role: cost + 1.8 * doubt for role, cost in roles.items() if role is not ITEM}
        as_item = item + roles.get(ITEM, 6.0) * (1 - doubt) ** 2
        if "department" in tags and row.stray and not row.tags & SUMMARY_KEYWORDS:
            as_item = item
        elif row.multiplied and doubt == 1:
            costs = {role: cost + 2 for role, cost in costs.items()}
        elif doubt < 0.75 or (DISCOUNT in roles and min(roles.values()) == roles[DISCOUNT]) or "note" in tags:
            likeliest, skip = min(roles, key=roles.__getitem__, default=None), label_skip * (1 - doubt / 2)
            as_item = max(as_item, 0.7)
        item = min(as_item, item + 1.5) if row.guessed and row.scan.words else as_item
    skip *= max(0.0, min(1.0, 1 - (row.amounts[0].cost - 0.5) / (2.8 if likeliest is ITEM else 5)))
    if not row.amounts[0].value and likeliest is not TOTAL:
        skip = min(skip, 0.5)
    in_summary = [step for role, cost in costs.items() for step in _steps(row, role, cost)]
    return Choices(row, likeliest, _basket_steps(row, item, likeliest), in_summary, skip)


def _as_item(row: Row, named: bool, above_table: bool) -> tuple[float, float]:
    """The cost of taking the row as an item, and of not doing so."""
    trailing = sum(len(word.key) for word in row.scan.words if row.amounts[0].end < word.start < row.end)
    prose = trailing > 5 and row.amounts[0].start > row.start + 4
    if row.per_unit and (len(row.money) == 1 or row.stray < 4):
        return 1.5, 0.2 if row.stray < 4 else 1.2
    if above_table or prose or row.scan.dates or (row.tags & {"phone", "fax", "time", "tax id"} and row.stray < 6):
        return 2.0, 0.6
    if not named and not row.multiplied:
        return 1.5, 2.0
    return (0.5, 1.5) if row.indented else (0.0, SKIP_ITEM)


def _basket_steps(row: Row, item: float, likeliest: Role | None) -> list[Step]:
    steps = _steps(row, ITEM, item)
    if likeliest is DISCOUNT or ("discount" in row.tags and "included" not in row.tags):
        return _steps(row, DISCOUNT, 1.0 if row.tags & {"total", "savings"} else 0.2) + _steps(
            row, ITEM, 1.0 if len(row.money) > 1 else max(item, 1)
        )
    if likeliest is ITEM and (product := _unprinted_total(row)):
        steps.append(Step(row, ITEM, product, min(item, 1) + _UNPRINTED, product.units))
    if first := row.amounts[0].value:  # a minus is easily lost, and a dash easily taken for one
        flipped = row.amounts[0]._replace(value=-first, repair="the sign follows from the sum")
        cost = item + flipped.cost + (2.5 if first < 0 else 1.0 if row.tags & {"void", "refund", "deposit"} else 4.5)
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
    if (
        (row.per_unit or (counted and row.scan.text[: figure.start].endswith("  ")))
        and 0 < quantity < 100
        and quantity != 1
    ):
        value = (quantity * price.value).quantize(price.value, ROUND_HALF_UP)
        return Amount(value, 0, figure.start, price.end, f"{quantity} × {price.value}", computed=True)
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
