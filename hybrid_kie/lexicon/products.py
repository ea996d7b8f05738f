"""The product lexicons: brands, till abbreviations, units, packs, sizes and product words."""

import re
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from functools import lru_cache
from pathlib import Path
from typing import Literal, NamedTuple

from hybrid_kie.lexicon.files import SHIPPED, Entry, read_sections
from hybrid_kie.lexicon.folding import normalise

SECTIONS = frozenset(
    {"abbreviations", "brands", "categories", "conversions", "counts", "numbers", "packs", "sizes", "units", "words"}
)
"""A `brands` heading may name a category after a colon, as in `[brands: dairy]`."""

_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")
_NUMBER = re.compile(r"\d{1,9}(\.\d{1,18})?")


def key_of(phrase: str) -> str:
    """Letters and digits only, so that Coca-Cola, COCA COLA and CocaCola are one."""
    return _NOT_ALPHANUMERIC.sub("", normalise(phrase))


class Brand(NamedTuple):
    name: str
    category: str | None = None
    doubtful: bool = False
    """The spelling is a plain word too, so it needs support from the rest of the line."""


class Conversion(NamedTuple):
    factor: Decimal
    base_unit: Literal["kg", "l"]


class Products:
    """Tables by `key_of` a spelling. Where two entries share a spelling, the later one holds."""

    def __init__(self, sections: Mapping[str, Sequence[Entry]]) -> None:
        def table(section: str, with_name: bool = True) -> dict[str, str]:
            return {key: entry.name for entry in sections.get(section, ()) for key in _keys(entry, with_name)}

        self.units, self.counts = table("units"), table("counts")
        self.packs, self.sizes, self.words = table("packs"), table("sizes"), table("words")
        self.categories = table("categories", with_name=False)
        self.abbreviations = table("abbreviations", with_name=False)
        self.brands = dict(_brands(sections))
        self.numbers = {key: _number(e, e.name) for e in sections.get("numbers", ()) for key in _keys(e, False)}
        self.conversions = {entry.name: _conversion(entry) for entry in sections.get("conversions", ())}

    @staticmethod
    def load(extra: Sequence[Path] = ()) -> "Products":
        """The shipped lexicons, then the user's files and folders."""
        return Products(read_sections([SHIPPED / "products", *map(Path, extra)])) if extra else _shipped()


@lru_cache(maxsize=1)
def _shipped() -> Products:
    return Products(read_sections([SHIPPED / "products"]))


def _keys(entry: Entry, with_name: bool) -> list[str]:
    spellings = (entry.name, *entry.spellings) if with_name else entry.spellings
    if not spellings:
        raise entry.error(f"'{entry.name}' needs its spellings, as in '{entry.name} = one | another'")
    keys = list(map(key_of, spellings))
    if not all(keys):
        raise entry.error("a spelling has no letter or digit")
    return keys


def _brands(sections: Mapping[str, Sequence[Entry]]) -> Iterator[tuple[str, Brand]]:
    for heading, entries in sections.items():
        section, _, category = heading.partition(":")
        for entry in entries if section.strip() == "brands" else ():
            for key, spelling in zip(_keys(entry, True), (entry.name, *entry.spellings), strict=True):
                yield key, Brand(entry.name.rstrip("?"), category.strip() or None, spelling.endswith("?"))


def _number(entry: Entry, text: str) -> Decimal:
    if not _NUMBER.fullmatch(text) or not Decimal(text):
        raise entry.error(f"'{text}' is not a positive number such as 0.5")
    return Decimal(text)


def _conversion(entry: Entry) -> Conversion:
    match " ".join(entry.spellings).split():
        case [factor, ("kg" | "l") as unit]:
            return Conversion(_number(entry, factor), "kg" if unit == "kg" else "l")
    raise entry.error("a conversion is written in kg or l, as in 'lb = 0.45359237 kg'")
