import pytest

from hybrid_kie import SettingsError
from hybrid_kie.lexicon.products import Products
from hybrid_kie.rules.attributes import ItemParser


def test_the_shipped_lexicons_are_broad_and_consistent():
    products = Products.load()
    categories = {term.name for term in products.categories.values()}
    assert len({brand.name for brand in products.brands.values()}) >= 1500
    assert len({brand.name for brand in products.brands.values() if "\u0600" < brand.spelling[0] < "\u06ff"}) >= 500
    assert len(categories) >= 25
    assert {brand.remark for brand in products.brands.values()} - {""} <= categories
    assert {*products.ranks, *products.not_groceries} <= categories
    assert set(products.conversions) <= {unit.name for unit in products.units.values()}


def test_a_users_file_adds_to_the_shipped_ones_and_overrules_them(tmp_path):
    file = tmp_path / "mine.txt"
    file.write_text(
        "[brands: tonics]\nZorblax = زوربلاكس\nHeinz\nFresh\n[abbreviations]\nZorblax = zbx\n"
        "[units]\nkati = kt\n[conversions]\nkati = 0.6 kg\n",
        encoding="utf-8",
    )
    parse = ItemParser(Products.load([file])).parse
    assert parse("Milk Fresh").brand == "Fresh"
    item = parse("ZBX 2 kt 6.00")
    assert (item.brand, item.category, item.weight_unit, item.base_price) == ("Zorblax", "tonics", "kati", 5)
    assert (parse("زوربلاكس").category, parse("Heinz").category, parse("Pepsi").brand) == ("tonics", "tonics", "Pepsi")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[categories]\n\nteas", "line 3: 'teas' needs its spellings"),
        ("[conversions]\nkati = 600 g", "line 2: a conversion is written in kg or l"),
        ("[conversions]\nkati = 0 kg", "line 2: '0' is not a positive number"),
        ("[numbers]\nhalf = halv", "line 2: 'half' is not a positive number"),
        ("[brands]\nA = b = c", "line 2: a second '='"),
    ],
)
def test_a_bad_file_is_reported_by_line(tmp_path, text, message):
    file = tmp_path / "bad.txt"
    file.write_text(text)
    with pytest.raises(SettingsError, match=f"bad.txt, {message}"):
        Products.load([file])
