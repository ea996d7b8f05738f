"""The steps from an item's text to an Item."""

import re
from decimal import Decimal

from hybrid_kie.lexicon.folding import fold
from hybrid_kie.lexicon.products import Products
from hybrid_kie.lexicon.profile import Profile
from hybrid_kie.schema import Item


class ItemParser:
    def __init__(self, products: Products, profile: Profile | None = None) -> None:
        self.products, self.profile = products, profile

    def parse(self, text: str) -> Item:
        return self.describe(Item(name=text))[0]

    def describe(self, item: Item) -> tuple[Item, dict[str, tuple[int, int]]]:
        for match in re.finditer(r"(\d{1,5}(?:\.\d{1,3})?) ?([^\W\d]+)", fold(item.name or "")):
            if unit := self.products.units.get(match[2]):
                found = {"weight": Decimal(match[1]), "weight_unit": unit}
                return item.model_copy(update=found), {"weight": match.span(1), "weight_unit": match.span(2)}
        return item, {}
