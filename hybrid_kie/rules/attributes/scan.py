"""One pass over an item's text: its tokens, its measures, and the brand and category that the lexicons give."""

from typing import NamedTuple

from hybrid_kie.lexicon.products import Products, Term
from hybrid_kie.lexicon.profile import Spellings
from hybrid_kie.rules.attributes import words
from hybrid_kie.rules.attributes.measures import Measure, Measures
from hybrid_kie.rules.attributes.tokens import Token, Tokeniser


class Scan(NamedTuple):
    text: str
    printed: list[Token]
    """One for each printed word or number."""
    tokens: list[Token]
    """With listed phrases joined."""
    grocery: bool
    weight: Measure | None
    pack_units: Measure | None
    brand: tuple[Token, Term] | None
    category: str | None


class Scanner:
    def __init__(self, products: Products, spellings: Spellings) -> None:
        self.products = products
        self._tokeniser = Tokeniser(products)
        self._measures = Measures(products, spellings)

    def scan(self, text: str) -> Scan:
        printed = self._tokeniser.split(text)
        tokens = self._tokeniser.read(printed)
        grocery = words.is_grocery(self.products, tokens)
        weight, count = self._measures.find(tokens, grocery)
        brand = words.find_brand(self.products, tokens, packed=bool(weight or count))
        category = words.find_category(self.products, tokens, brand)
        return Scan(text, printed, tokens, grocery, weight, count, brand, category)
