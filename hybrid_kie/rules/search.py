"""A beam search down the rows for the reading that adds up.

The items come first and the summary after them, and any row may be where the summary starts. Each step costs what
its row's label and ink say, and each equation that holds earns a reward.
"""

from typing import NamedTuple

from hybrid_kie.checks.equations import settles, tax_inclusion
from hybrid_kie.rules.amounts import SCALE
from hybrid_kie.rules.baskets import Basket, Trail, extend, unwind
from hybrid_kie.rules.roles import (
    CHANGE,
    DUE,
    ITEM,
    PAYMENT,
    ROUNDING,
    SKIP_ITEM,
    SUBTOTAL,
    TAX,
    TIP,
    TOTAL,
    Choices,
    Step,
)

WIDTH, MARGIN = 32, 11.0
ITEMS_ADD_UP, ADJUSTMENTS_ADD_UP, CHANGE_ADDS_UP, REPEATED = 7.5, 5.0, 5.5, 1.2
MISMATCH, OUT_OF_ORDER, NO_TOTAL, UNPRINTED_TOTAL = 3.0, 1.5, 3.0, 2.0
LABELLED = 2.6
"""A role that costs less is one that the row's label names."""


class Ledger(NamedTuple):
    """One way of reading the rows so far. Money is in thousandths."""

    cost: float
    baskets: dict[int, Basket]
    """The readings of the rows above the summary."""
    basket: Basket | None = None
    """The one that a subtotal or total has confirmed."""
    balance: int | None = None
    """The last subtotal or total."""
    pending: tuple[int, int, int] = (0, 0, 0)
    """Since then: the adjustments other than tax, the tax, and how many rows they came from."""
    adjusted: tuple[int, int] = (0, 0)
    """Since the items: the adjustments other than tax, and the tax."""
    total: int | None = None
    paid: int = 0
    change: int | None = None
    firm: bool = False
    """The total has a label, or adds up."""
    trail: Trail = None


class Solution(NamedTuple):
    cost: float
    items: list[Step]
    summary: list[Step]
    total: int | None
    total_printed: bool
    """If not, the total is the payment less the change."""

    @property
    def total_step(self) -> Step | None:
        totals = [step for step in self.summary if step.role is TOTAL]
        return totals[-1] if totals and self.total_printed else None


def search(rows: list[Choices], decimals: int) -> list[Solution]:
    """The best reading for each total that the receipt may have, best first."""
    unit = SCALE // 10**decimals
    baskets = {0: Basket(0.0, 0, 0, None)}
    beam: list[Ledger] = []
    for choices in rows:
        fresh = Ledger(_plainest(baskets).cost, baskets)
        grown = [ledger._replace(cost=ledger.cost + _skip(ledger, choices)) for ledger in beam]
        baskets = extend(baskets, choices)
        limit = min([_plainest(baskets).cost, *(ledger.cost for ledger in grown)]) + MARGIN
        for ledger in (*beam, fresh):
            at_best = ITEMS_ADD_UP if ledger.basket is None else ADJUSTMENTS_ADD_UP * bool(ledger.pending[2])
            for step in choices.in_summary:
                hope = at_best if step.role in (SUBTOTAL, TOTAL) else 0
                if ledger.cost + step.cost - hope < limit and (taken := _take(ledger, step, unit)):
                    grown.append(taken)
        beam = _prune(grown)
    beam.append(Ledger(_plainest(baskets).cost, baskets))
    best: dict[int | None, tuple[Ledger, bool]] = {}
    for ledger, printed in sorted((_close(ledger, unit) for ledger in beam), key=lambda closed: closed[0].cost):
        best.setdefault(ledger.total, (ledger, printed))
    return [
        Solution(end.cost, unwind((end.basket or _plainest(end.baskets)).trail), unwind(end.trail), end.total, printed)
        for end, printed in list(best.values())[:4]
    ]


def row_orders(rows: list[Choices]) -> list[list[Choices]]:
    """The rows as printed; and, where a total heads the items as in an e-mail, with that total last."""
    first = next(
        (index for index, choices in enumerate(rows) if choices.skip == SKIP_ITEM and choices.likeliest is ITEM), 0
    )
    heading = [choices for choices in rows[:first] if choices.likeliest is TOTAL]
    rest = [choices for choices in rows[:first] if choices.likeliest is not TOTAL] + rows[first:]
    return [rows, rest + heading] if heading else [rows]


def _plainest(baskets: dict[int, Basket]) -> Basket:
    return next(iter(baskets.values()))


def _prune(ledgers: list[Ledger]) -> list[Ledger]:
    ledgers.sort(key=lambda ledger: ledger.cost)
    kept: dict[object, Ledger] = {}
    for ledger in ledgers:
        if len(kept) == WIDTH or ledger.cost > ledgers[0].cost + MARGIN:
            break
        kept.setdefault((ledger.basket is not None or id(ledger.baskets), *ledger[3:10]), ledger)
    return list(kept.values())


def _skip(ledger: Ledger, choices: Choices) -> float:
    """A row matters less once the bill is complete, or when it repeats a figure."""
    role, units = choices.likeliest, abs(choices.row.amounts[0].units)
    if role is CHANGE:
        return choices.skip if ledger.change is None else 0.3
    if role is PAYMENT:
        return choices.skip if not ledger.paid else 0.3 if units == ledger.paid or ledger.change is not None else 1.0
    if units in (ledger.balance, ledger.adjusted[1]) and role is not ITEM:
        return min(choices.skip, 0.5)
    if not ledger.firm:
        return choices.skip * (0.7 if ledger.basket and role is ITEM else 1.0)
    if role is TOTAL:
        return choices.skip * (0.4 if ledger.paid else 0.9)
    return choices.skip * (0.2 if ledger.paid else 0.45)


def _take(ledger: Ledger, step: Step, unit: int) -> Ledger | None:
    role, units = step.role, step.units
    cost, trail = ledger.cost + step.cost, (step, ledger.trail)
    if role is PAYMENT:
        late = ledger.change is not None and bool(ledger.paid)
        covered = ledger.paid >= abs(ledger.balance or 0) > 0
        cost += OUT_OF_ORDER * (late + covered + (ledger.balance is None))
        return ledger._replace(cost=cost, paid=ledger.paid + units, trail=trail)
    if role is CHANGE:
        if ledger.change is not None and not (units and ledger.change and step.cost < 1):  # cash back, then change
            return None
        cost += OUT_OF_ORDER * ((ledger.change is not None) + (ledger.balance is None))
        return ledger._replace(cost=cost, change=units + (ledger.change or 0), trail=trail)
    if role is DUE:
        if "with arrears" in step.row.tags:
            return ledger._replace(cost=cost, trail=trail)
        settled = ledger.total and ledger.paid and max(abs(ledger.total) - ledger.paid, 0) == abs(units)
        paid = abs(ledger.total or 0) if units else ledger.paid
        return (
            ledger._replace(cost=cost - (ADJUSTMENTS_ADD_UP if units else 0), paid=paid, trail=trail)
            if settled
            else None
        )
    if ledger.paid and role is not ROUNDING:
        cost += OUT_OF_ORDER / (1 if role in (SUBTOTAL, TOTAL) else 3)
    if role in (SUBTOTAL, TOTAL):
        cost += OUT_OF_ORDER * (role is SUBTOTAL and ledger.total is not None)
        balanced = _balance(ledger, cost, units, role is TOTAL, unit, trail)
        pointless = step.cost > 3 and balanced.cost >= cost and (role is SUBTOTAL or ledger.firm)
        return None if pointless else balanced
    if role is TAX and ledger.firm and ledger.adjusted[1] != ledger.pending[1]:
        cost += OUT_OF_ORDER  # most often the same tax again
    size = abs(_plainest(ledger.baskets).units if ledger.balance is None else ledger.balance)
    if role is ROUNDING and abs(units) > max(100 * unit, size // 100):
        return None
    if size and abs(units) > size * (0.35 if role is TAX else 0.6 if role is TIP else 1):
        cost += MISMATCH
    tax = units if role is TAX else 0
    (added, taxed, count), (all_added, all_taxed) = ledger.pending, ledger.adjusted
    pending = (added + units - tax, taxed + tax, count + bool(units))
    return ledger._replace(cost=cost, pending=pending, adjusted=(all_added + units - tax, all_taxed + tax), trail=trail)


def _balance(ledger: Ledger, cost: float, units: int, final: bool, unit: int, trail: Trail) -> Ledger:
    """Hold a subtotal or total against the items and against the last such figure."""
    labelled = trail is ledger.trail or (trail is not None and trail[0].cost - trail[0].amount.cost < LABELLED)
    basket = ledger.basket or _find_basket(ledger, units, unit)
    gain = _gain_on_balance(ledger, basket, units, final, unit)
    if basket and not ledger.basket:
        gain += ITEMS_ADD_UP - (basket.cost - _plainest(ledger.baskets).cost)
        gain += REPEATED * (ledger.balance is None and basket.units != units)
        gain -= ITEMS_ADD_UP / 2 * (basket.size == 1 and basket.units == units and not labelled)  # two equal prices
    elif ledger.balance is None:
        gain -= 2 * (not labelled) + 2 * (abs(units) * 10 < _plainest(ledger.baskets).units)
    if not units and (ledger.paid or not basket):
        gain = min(gain, 0) - MISMATCH  # any figure less itself is nothing
    total, firm = (units, labelled or gain > REPEATED) if final else (ledger.total, ledger.firm)
    return Ledger(
        cost - gain, ledger.baskets, basket, units, (0, 0, 0), ledger.adjusted, total, *ledger[7:9], firm, trail
    )


def _gain_on_balance(ledger: Ledger, basket: Basket | None, units: int, final: bool, unit: int) -> float:
    (added, tax, count), (all_added, all_tax) = ledger.pending, ledger.adjusted
    if ledger.balance is None:
        return 0.0
    if tax_inclusion(ledger.balance + added, tax, units, unit * count) is not None:
        if units in (ledger.balance, ledger.total):
            return REPEATED * (units == ledger.balance)
        exact = units in (ledger.balance + added + tax, ledger.balance + added)
        return ADJUSTMENTS_ADD_UP - (not exact) - 2 * (abs(added + tax) <= unit) - 2 * (not final)
    if basket and tax_inclusion(basket.units + all_added, all_tax, units, unit * count) is not None:
        return -1.0
    ratio = abs(units) / max(abs(ledger.balance + added + tax), 1)
    return -MISMATCH * (0.6 if 0.97 < ratio < 1.03 else 0.9 if 0.9 < ratio < 1.4 else 1.5)


def _find_basket(ledger: Ledger, units: int, unit: int) -> Basket | None:
    added, tax = ledger.adjusted
    wanted = (units - added - tax, units - added) if tax else (units - added,)
    gaps = (0, unit, -unit) if unit == SCALE or ledger.pending[2] > 1 else (0,)
    found = [
        basket._replace(cost=basket.cost + 1.5) if gap else basket
        for target in wanted
        for gap in gaps
        if (basket := ledger.baskets.get(target + gap)) and basket.size
    ]
    return min(found, key=lambda basket: basket.cost) if found else None


def _close(ledger: Ledger, unit: int) -> tuple[Ledger, bool]:
    """Settle the payment against the total. Where no final total is printed, the payment may stand in for it."""
    added, tax, count = ledger.pending
    change, total = ledger.change or 0, ledger.total
    cost = ledger.cost + (NO_TOTAL if total is None else 0.9 * count)
    owed = ledger.balance if total is None else total
    if ledger.paid and owed is not None:
        if any(settles(ledger.paid, change, owed + extra, unit, cash=True) for extra in (0, added)):
            cost -= CHANGE_ADDS_UP if change else REPEATED * 1.5
        elif ledger.change is not None or ledger.paid < abs(owed):
            cost += MISMATCH * 0.8
    elif change:
        cost += MISMATCH * 0.8
    closed = ledger._replace(cost=cost)
    kept = ledger.paid - change
    if kept > 0 and total is None:
        implied = _balance(ledger, ledger.cost + UNPRINTED_TOTAL, kept, True, unit, ledger.trail)
        return (implied, False) if implied.cost < closed.cost else (closed, True)
    if total is not None and kept != total and kept in (total + added + tax, total + added):
        settled = CHANGE_ADDS_UP if change else ADJUSTMENTS_ADD_UP - UNPRINTED_TOTAL
        if ledger.paid and not _rounded_in_cash(ledger.trail):
            return ledger._replace(cost=ledger.cost - settled, total=kept), False
    return closed, True


def _rounded_in_cash(trail: Trail) -> bool:
    """Rounding that is printed below the payment belongs to the cash, not to the bill."""
    roles = [step.role for step in unwind(trail) if step.role in (PAYMENT, ROUNDING)]
    return roles[-1:] == [ROUNDING]
