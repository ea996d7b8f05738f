"""Seeded property tests of the rules."""

from decimal import Decimal

from hypothesis import given, settings
from hypothesis import strategies as st

from hybrid_kie import Extractor, Result

extractor = Extractor(llm="off")
seeded = settings(derandomize=True, deadline=None, max_examples=150, database=None)

names = st.sampled_from(["Oat milk", "Rye loaf", "Green olives", "Lamp oil", "Roast duck", "Blue towel", "Chips"])
items = st.lists(st.tuples(names, st.integers(1, 9), st.integers(1, 300_000)), min_size=1, max_size=12)
separators = st.sampled_from([("", "."), (",", "."), (".", ","), ("", ","), ("'", ".")])
pieces = st.sampled_from(
    [*"0123456789.,-:/%$€()x@*  \n\n", "total", "tax", "cash", "change", "kg", "discount", "jan", "0.00", "1.50", "٣"]
)


@seeded
@given(items, separators, st.sampled_from([0, 7, 20]), st.integers(0, 5000))
def test_a_consistent_bill_is_read_exactly(bought, separators, rate, change):
    def money(cents):
        return f"{cents // 100:,}".replace(",", separators[0]) + f"{separators[1]}{cents % 100:02}"

    subtotal = sum(count * price for _, count, price in bought)
    total = subtotal + subtotal * rate // 100
    rows = [(f"{name:14}{count} x {money(price)}", count * price) for name, count, price in bought]
    rows += [("Subtotal", subtotal), ("Tax", total - subtotal), ("Total", total)]
    rows += [("Cash", total + change), ("Change", change)]
    result = extractor.extract_text("\n".join(f"{label:30}{money(cents):>12}" for label, cents in rows))
    assert result.status == "verified"
    assert result.receipt.total == Decimal(total) / 100
    assert [(item.name, item.quantity, item.unit_price * 100) for item in result.receipt.items] == bought


@seeded
@given(st.lists(pieces | st.text(st.characters(exclude_categories=["C"]), max_size=3), max_size=80))
def test_any_text_gives_a_result_that_can_be_stored(parts):
    result = extractor.extract_text("Shop\n" + "".join(parts))
    assert Result.model_validate_json(result.model_dump_json()).model_dump() == result.model_dump()
    assert result.checks
