"""Choosing a line's brand with a profile: each short phrase is scored by a linear model over the features here."""

from collections.abc import Container, Iterator
from functools import lru_cache
from math import log2
from typing import NamedTuple

from hybrid_kie.lexicon.products import Products
from hybrid_kie.lexicon.profile import Brands, Tally
from hybrid_kie.rules.attributes.scan import Scan
from hybrid_kie.rules.attributes.spelling import NearKeys

LONGEST_BRAND = 4
RULES_CHOICE = "the rules' choice"
_LONGEST_NEW_BRAND = 3
_MOST_WORDS = 40
_UNSEEN = Tally(0, 0)


class Phrase(NamedTuple):
    """The printed tokens `first:after` of a line."""

    key: str
    first: int
    after: int


def phrases(scan: Scan) -> Iterator[Phrase]:
    printed = scan.printed[:_MOST_WORDS]
    for first in range(len(printed)):
        key = ""
        for after, token in enumerate(printed[first : first + LONGEST_BRAND], first + 1):
            if token.kind not in "wn":
                break
            key += token.key
            if not key.isdecimal():
                yield Phrase(key, first, after)


class BrandRanker:
    def __init__(self, products: Products, brands: Brands) -> None:
        self.products, self.brands = products, brands
        self._near = lru_cache(100_000)(NearKeys(brands.labels).nearest)

    def choose(self, scan: Scan) -> tuple[str, tuple[int, int]] | None:
        """The brand, and where it stands."""
        weight = self.brands.weights.get
        phrase, _ = max(self.choices(scan), key=lambda choice: sum([weight(feature, 0.0) for feature in choice[1]]))
        if phrase is None:
            return None
        start, end = scan.printed[phrase.first].start, scan.printed[phrase.after - 1].end
        return self.brands.labels.get(phrase.key) or scan.text[start:end], (start, end)

    def choices(self, scan: Scan, own: Container[int] | None = None) -> Iterator[tuple[Phrase | None, list[str]]]:
        """No brand, then each phrase that may be one, with its features.

        While learning, `own` holds the places of the line's brand, and the line's part in the tallies is taken out:
        so the weights are fitted for lines that the tallies have not seen.
        """
        brands, printed = self.brands, scan.printed[:_MOST_WORDS]
        listed = scan.brand[0] if scan.brand else None
        keys = ["^", *(token.key if token.kind == "w" else token.kind for token in printed), "$"]
        words = ["^", *(self._word(t.key, own, i) if t.kind == "w" else t.kind for i, t in enumerate(printed)), "$"]
        packed = bool(scan.weight)
        yield (
            None,
            ["none", f"none {scan.category}", f"none {packed}", f"none {keys[1]}"] + [RULES_CHOICE] * (not listed),
        )
        for phrase in phrases(scan):
            key, first, after = phrase
            tally = brands.phrases.get(key, _UNSEEN)
            if own is not None and key in brands.phrases:
                tally = _without(tally, _is_exactly(own, first, after))
            chosen = listed is not None and (listed.start, listed.end) == (printed[first].start, printed[after - 1].end)
            known = tally.brand > 0
            if not (known or chosen or self._may_be_new(scan, phrase)):
                continue
            size, history = after - first, _history(*tally)
            kind = "known" if known else "like" if self._resembles_known(key) else "new"
            features = [
                f"phrase {history if known else kind} {min(size, 2)}",
                f"listed {kind} {key in self.products.brands}",
                f"place {kind} {min(first, 2)} {size} {words[after + 1] in 'nd$'}",
                f"first {known} {size > 1} {words[first + 1]}",
                f"last {known} {size > 1} {words[after]}",
                f"before {words[first]}",
                f"after {words[after + 1]}",
                f"word before {keys[first]}",
                f"word after {keys[after + 1]}",
                f"last word {size > 1} {keys[after]}",
                f"first word {size > 1} {keys[first + 1]}",
                f"letters {known} {size > 1} {min(len(key), 6)} {key.isascii()}",
            ]
            yield phrase, [*features, RULES_CHOICE] if chosen else features

    def _may_be_new(self, scan: Scan, phrase: Phrase) -> bool:
        """A phrase that no label or lexicon names is a guess, which a dish or a tool does not get."""
        tokens = scan.printed[phrase.first : phrase.after]
        guessable = scan.grocery or scan.category not in self.products.not_groceries
        return guessable and len(tokens) <= _LONGEST_NEW_BRAND and all(token.kind == "w" for token in tokens)

    def _resembles_known(self, key: str) -> bool:
        return self._near(key) is not None

    def _word(self, key: str, own: Container[int] | None, place: int) -> str:
        tally = self.brands.words.get(key, _UNSEEN)
        if own is not None:
            tally = _without(tally, place in own)
        return _history(*tally) + "p" * (key in self.products.words)


def _is_exactly(places: Container[int], first: int, after: int) -> bool:
    return first in places and after - 1 in places and first - 1 not in places and after not in places


def _without(tally: Tally, is_brand: bool) -> Tally:
    return Tally(max(tally.brand - is_brand, 0), max(tally.other - (not is_brand), 0))


@lru_cache(100_000)
def _history(brand: int, other: int) -> str:
    """A tally in coarse steps: how often it was seen, and what share of that as a brand."""
    seen = brand + other
    return (
        f"{min(int(log2(seen + 1) / 1.5 + 0.4), 3)}/{round(6 * brand / seen) if brand else '-'}" if seen else "unseen"
    )
