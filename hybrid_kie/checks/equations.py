"""The equations of a receipt. They take Decimals, or the whole numbers that the search counts in."""

from decimal import Decimal
from typing import TypeVar

from hybrid_kie.schema import Item

Money = TypeVar("Money", int, Decimal)
ZERO = Decimal(0)


def last_place(number: Decimal) -> Decimal:
    """The value of the last printed digit: 0.01 for 7.98."""
    return Decimal(1).scaleb(min(int(number.as_tuple().exponent), 0))


def multiplies(quantity: Decimal, price: Decimal, total: Decimal) -> bool:
    """Quantity × price gives the total, as far as the rounding of a weight or a unit price lets one tell."""
    gap = abs(abs(quantity * price) - abs(total))
    if not gap or abs(quantity) == 1:
        return not gap
    slack = abs(quantity) * last_place(price) / 2
    if quantity != quantity.to_integral_value():
        slack += abs(price) * last_place(quantity) / 2
    return gap <= min(max(slack, last_place(total)), max(abs(total) / 50, last_place(total))) and gap * 10 < abs(total)


def is_share(rate: Decimal, base: Decimal, amount: Decimal) -> bool:
    """The amount is `rate` per cent of the base. Tills round tax line by line, so it may be two units off."""
    return abs(abs(base) * rate / 100 - abs(amount)) <= 2 * last_place(amount)


def net_total(item: Item) -> Decimal:
    """What an item adds to the bill. A total that is already quantity × price less the discount loses nothing more."""
    total, discount = item.total or ZERO, item.discount or ZERO
    if discount and item.unit_price and multiplies(item.quantity or Decimal(1), item.unit_price, total + discount):
        return total
    return total - discount


def tax_inclusion(before_tax: Money, tax: Money, total: Money, slack: Money) -> bool | None:
    """Whether the total is reached with the tax already in (True), by adding it (False), or not at all (None)."""
    added, included = abs(before_tax + tax - total), abs(before_tax - total)
    return included < added if min(added, included) <= slack else None


def settles(paid: Money, change: Money, owed: Money, unit: Money, cash: bool) -> bool:
    """Payment less change is what was owed. Cash may go to the next five minor units without a line that says so."""
    kept, owed = abs(paid) - abs(change), abs(owed)
    return kept == owed or (cash and kept % (5 * unit) == 0 and abs(kept - owed) < 5 * unit)
