"""Amounts that a reading leaves out, though the page insists on them. Sums can hold and still miss half the bill."""

from collections.abc import Collection

from hybrid_kie.rules.sums.choices import SKIP_ITEM, Choices
from hybrid_kie.rules.sums.roles import DISCOUNT, ITEM, TOTAL
from hybrid_kie.rules.sums.search import Solution
from hybrid_kie.schema import Check


def unexplained(rows: list[Choices], solution: Solution, cited: Collection[int]) -> list[Check]:
    """A failed check for the first such row. `cited` are the lines that some value was read from."""
    steps = solution.items + solution.summary
    if solution.total is None or not steps:
        return []
    known = {abs(step.units) for step in steps} | {abs(solution.total), sum(step.units for step in solution.items)}
    taken = {step.row for step in steps}
    left = [choices for choices in rows if choices.row not in taken]
    items = [choices for choices in left if choices.plain_item and choices.row.scan.index not in cited]
    for choices in left:
        new = not any(abs(amount.units) in known for amount in choices.row.amounts)
        if _is_lost_item(choices, solution, cited) or (new and _is_rival_total(choices, solution, items)):
            text = " ".join(choices.row.scan.line.text.split())
            return [Check(name="unexplained", passed=False, message=f'The line "{text}" has no place in the sums.')]
    return []


def _is_lost_item(choices: Choices, solution: Solution, cited: Collection[int]) -> bool:
    """A plain item among the others, or above a summary that has none."""
    line = choices.row.scan.index
    first = solution.items[0].row.scan.index - 1 if solution.items else 0
    last = max((step.row.scan.index for step in solution.summary[:1] + solution.items), default=0)
    sums = {step.units for step in solution.summary} | {sum(step.units for step in solution.items)}
    plain = choices.plain_item and "included" not in choices.row.tags and choices.row.amounts[0].units not in sums
    return plain and choices.row.stray > 2 and first <= line < last and line not in cited


def _is_rival_total(choices: Choices, solution: Solution, unused_items: list[Choices]) -> bool:
    """A greater total, any total where ours has no label of its own, or the total of a second bill."""
    row, units = choices.row, abs(choices.row.amounts[0].units)
    if choices.likeliest in (ITEM, DISCOUNT) or row.scan.index < (solution.items + solution.summary)[0].row.scan.index:
        return False
    greater = units > abs(solution.total or 0)
    if not (solution.total_step and solution.total_step.cost < 1.5):
        return choices.skip >= SKIP_ITEM or (greater and row.priced and bool(row.tags & {"total", "subtotal"}))
    if choices.likeliest is not TOTAL or choices.skip < SKIP_ITEM:
        return False
    between = (
        other for other in unused_items if solution.total_step.row.scan.index < other.row.scan.index < row.scan.index
    )
    return greater or 0.75 * units <= sum(other.row.amounts[0].units for other in between) <= units
