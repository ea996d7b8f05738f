"""Amounts that a reading leaves out, though the page insists on them. Sums can hold and still miss half the bill."""

from collections.abc import Iterator

from hybrid_kie.rules.roles import ITEM, SKIP_ITEM, Choices
from hybrid_kie.rules.search import Solution
from hybrid_kie.schema import Check


def unexplained(rows: list[Choices], solution: Solution) -> Iterator[Check]:
    steps = solution.items + solution.summary
    if solution.total is None or not solution.summary:
        return
    taken, values = {step.row for step in steps}, {abs(step.units) for step in steps}
    values |= {abs(solution.total), sum(step.units for step in solution.items)}
    first, last = steps[0].row.scan.index, (solution.total_step or steps[-1]).row.scan.index
    for choices in rows:
        row, amount = choices.row, choices.row.amounts[0]
        insists = choices.skip >= SKIP_ITEM or (
            not _is_plain(solution)
            and row.priced
            and row.tags & {"total", "subtotal"}
            and amount.units > solution.total
        )
        if row in taken or not insists or any(abs(other.units) in values for other in row.amounts):
            continue
        smaller = abs(amount.units) < abs(solution.total) and solution.total_printed
        rival_total = choices.likeliest is not ITEM and row.scan.index > first and not (smaller and _is_plain(solution))
        lost_item = choices.likeliest is ITEM and not solution.items and row.scan.index < last and smaller
        if rival_total or lost_item:
            text = " ".join(row.scan.line.text.split())
            yield Check(name="unexplained", passed=False, message=f'The line "{text}" has no place in the sums.')
            return


def _is_plain(solution: Solution) -> bool:
    """The total stands under a label of its own."""
    return bool(solution.total_step and solution.total_step.cost < 1.5)
