"""Item lines, one case a row. The lines are invented and model-labelled."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hybrid_kie import parse_item
from hybrid_kie.lexicon.products import Products
from hybrid_kie.rules.attributes import ItemParser
from hybrid_kie.schema import Item

PARSER = ItemParser(Products.load())


def shown(item, *fields):
    return " ".join(str(getattr(item, field) or "-") for field in fields)


@pytest.mark.parametrize(
    ("line", "count_weight_unit"),
    [
        ("Cola 6x330ml", "6 330 ml"),
        ("Cola 6 × 0,33 L", "6 0.33 l"),
        ("Cola 330ml x 6", "6 330 ml"),
        ("WAFER 40G*12", "12 40 g"),
        ("Crisps 25gx6", "6 25 g"),
        ("SODA 12/12 FL OZ", "12 12 fl oz"),
        ("Water 1.5L pack of 6", "6 1.5 l"),
        ("Eggs half dozen", "6 - -"),
        ("Eier 10er", "10 - -"),
        ("Toilet paper 10+2 rolls", "12 - -"),
        ("Rice ½ kg", "- 0.5 kg"),
        ("Rice 1 1/2 kg", "- 1.5 kg"),
        ("Rice half kilo", "- 0.5 kg"),
        ("Rice 1.500 kg", "- 1.500 kg"),
        ("Mehl 1.000g", "- 1000 g"),
        ("Soap 400+100g", "- 500 g"),
        ("Ketchup570gm", "- 570 g"),
        ("HAM 16Z", "- 16 oz"),
        ("Agua litro", "- 1 l"),
        ("جبنة نص كيلو", "- 0.5 kg"),
        ("لحم كيلو ونص", "- 1.5 kg"),
        ("سكر ربع ك", "- 0.25 kg"),
        ("أرز ٢٫٥ كجم", "- 2.5 kg"),
        ("شاي جم ٢٥٠", "- 250 g"),
        ("عدس ٧٥٠ج", "- 750 g"),
        ("عصير ۲۰۰ مل × ۱۸", "18 200 ml"),
        ("عصير Rani 240ml ٦ قطع", "6 240 ml"),
        ("عصير تفاح ٢٤٠م", "- 240 ml"),
        ("Milk 3.5% 1L", "- 1 l"),
        ("Coffee 3 in 1", "- - -"),
        ("HDMI CABLE 4K", "- - -"),
        ("TAPE 48MM*100M", "- - -"),
        ("FOIL 30 cm x 20 metres", "- - -"),
        ("Crisps 80/85g", "- 85 g"),
        ("Shirt size S 10", "- - -"),
        ("PICTURE FRAME 20x30", "- - -"),
        ("GARDEN HOSE 150M", "- - -"),
        ("Cheese per litre", "- - -"),
    ],
)
def test_measures(line, count_weight_unit):
    assert shown(PARSER.parse(line), "pack_units", "weight", "weight_unit") == count_weight_unit


@pytest.mark.parametrize(
    ("line", "name", "quantity_unit_price_total"),
    [
        ("Heinz Ketchup 2x570g 7.98", "Heinz Ketchup 2x570g", "- - 7.98 7.98"),
        ("2 Bread 1.50 3.00", "Bread", "2 - 1.50 3.00"),
        ("3.00 1.50 2 Bread", "Bread", "2 - 1.50 3.00"),
        ("Bread 3 @ 1.20 3.60 A", "Bread", "3 - 1.20 3.60"),
        ("Bread 3 @ 1.20", "Bread", "3 - 1.20 -"),
        ("2 x Bread 3.00", "Bread", "2 - - 3.00"),
        ("Bread 4 15 60", "Bread", "4 - 15 60"),
        ("Bananen 0,922 kg x 1,99 1,83", "Bananen", "0.922 kg 1.99 1.83"),
        ("Bananas $0.59/lb", "Bananas", "- lb 0.59 -"),
        ("Sugar 1KG X 2 2.85 5.70", "Sugar 1KG", "2 - 2.85 5.70"),
        ("Beef 12.00 0.250 3.00", "Beef", "0.250 - 12.00 3.00"),
        ("Rolls 6 pcs 0.40 2.40", "Rolls", "6 - 0.40 2.40"),
        ("Rolls 6 pcs 2.40", "Rolls 6 pcs", "- - 2.40 2.40"),
        ("Sugar 2kg 3 1.50 4.50", "Sugar 2kg", "3 - 1.50 4.50"),
        ("Nasi Goreng 2 28,000 56,000", "Nasi Goreng", "2 - 28000 56000"),
        ("Jacket -64.00", "Jacket", "- - -64.00 -64.00"),
        ("Gum $2", "Gum", "- - 2 2"),
        ("لبان ٣ج", "لبان", "- - 3 3"),
        ("لبان ٨ جم", "لبان ٨ جم", "- - - -"),
        ("شاي ٢٠ ج.م", "شاي", "- - 20 20"),
        ("عدس ١ كجم ٢ ٣٢٫٥٠ ٦٥٫٠٠", "عدس ١ كجم", "2 - 32.50 65.00"),
        ("Water 1.5L", "Water 1.5L", "- - - -"),
        ("3 Pepsi", "Pepsi", "3 - - -"),
        ("3 Cheese Pizza", "3 Cheese Pizza", "- - - -"),
        ("Bread 2.49 G", "Bread", "- - 2.49 2.49"),
        ("7UP", "7UP", "- - - -"),
    ],
)
def test_prices(line, name, quantity_unit_price_total):
    item = PARSER.parse(line)
    assert (item.name, shown(item, "quantity", "quantity_unit", "unit_price", "total")) == (
        name,
        quantity_unit_price_total,
    )


@pytest.mark.parametrize(
    ("line", "field", "value"),
    [
        ("HEINZ KETCHUP", "brand", "Heinz"),
        ("HE1NZ KETCHUP", "brand", "Heinz"),
        ("Diet Coke", "brand", "Coke"),
        ("7 Up 330ml", "brand", "7 Up"),
        ("M&M PEANUT", "brand", "M&M"),
        ("KS ORG EGGS", "brand", "Kirkland Signature"),
        ("حليب المراعي", "brand", "المراعي"),
        ("حليب جهينه", "brand", "جهينه"),
        ("Tide detergent", "brand", "Tide"),
        ("High Tide Platter", "brand", None),
        ("DRILL BIT 3MM", "brand", None),
        ("GV 200 VALVE", "brand", None),
        ("Cajun Chicken 8oz", "brand", None),
        ("WOOD GLUE 8OZ", "brand", None),
        ("ORG WHL MLK", "expanded_name", "organic whole milk"),
        ("Heinz Ketch 2x570g", "expanded_name", "Heinz Ketchup 2x570g"),
        ("WHOLE M1LK", "expanded_name", "whole milk"),
        ("Iced Cappucino", "expanded_name", "Iced Cappuccino"),
        ("Fresh Aspara", "expanded_name", "Fresh Asparagus"),
        ("Pancake Batter", "expanded_name", "Pancake Batter"),
        ("WW LED LAMP", "expanded_name", "WW LED LAMP"),
        ("Orange Juice", "category", "juice"),
        ("Chocolate Milk", "category", "dairy"),
        ("Milk Chocolate", "category", "sweets"),
        ("Doritos Cheese", "category", "snacks"),
        ("Bergkäse", "category", "dairy"),
        ("لبن بالشوكولاتة", "category", "dairy"),
        ("Xyzzy", "category", None),
        ("Honey jar 500g", "pack", "jar"),
        ("Cola 6 cans", "pack", "can"),
        ("زيت زجاجة", "pack", "bottle"),
        ("LRG EGGS", "size", "large"),
        ("بيض كبير", "size", "large"),
        ("4006381333931 Pen 1.20", "code", "4006381333931"),
    ],
)
def test_words(line, field, value):
    assert getattr(PARSER.parse(line), field) == value


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({"name": "Ketchup 2x570g", "total": "7.98"}, "7.00 kg"),
        ({"name": "Ketchup 2x570g", "total": "7.98", "discount": "1.14"}, "6.00 kg"),
        ({"name": "Milk 500ml", "quantity": 4, "total": "3.00"}, "1.50 l"),
        ({"name": "Cola 12oz", "total": "1.00"}, "2.82 l"),
        ({"name": "Eggs 12 ct", "total": "3.00"}, "0.2500 piece"),
        ({"name": "Apples", "quantity": 2, "quantity_unit": "lb", "unit_price": "1.00", "total": "2.00"}, "2.20 kg"),
        ({"name": "Jacket", "total": "-64.00"}, "64.00 piece"),
        ({"name": "Milk 2 pints", "total": "1.20"}, "- -"),
        ({"name": "Milk 1L"}, "- -"),
    ],
)
def test_base_price(fields, expected):
    assert shown(PARSER.describe(Item(**fields))[0], "base_price", "base_unit") == expected


def test_describe_points_into_the_name_and_keeps_the_prices():
    given_item = Item(name="Large Pepsi can 6x330ml", total="4.50", quantity=1)
    item, spans = PARSER.describe(given_item)
    printed = {field: item.name[start:end] for field, (start, end) in spans.items()}
    assert printed == {
        "size": "Large",
        "brand": "Pepsi",
        "pack": "can",
        "pack_units": "6",
        "weight": "330",
        "weight_unit": "ml",
    }
    assert (item.total, item.unit_price, given_item.brand) == (given_item.total, None, None)


def test_the_public_function():
    assert shown(parse_item("Heinz Ketchup 2x570g 7.98", llm="off"), "brand", "pack_units", "total") == "Heinz 2 7.98"


PIECES = [
    "0",
    "1",
    "12",
    "0.5",
    "1,99",
    "1.000",
    "9" * 14,
    "½",
    "1/2",
    "x",
    "*",
    "@",
    "+",
    "/",
    "-",
    "%",
    "$",
    " ",
    " ",
]
PIECES += [
    "g",
    "kg",
    "l",
    "pcs",
    "of",
    "ج",
    "م",
    "ونص",
    "٣",
    "²",
    "ﷺ",
    "ـ",
    "İ",
    "ß",
    "Heinz",
    "milk",
    "mlk",
    "M1LK",
    ".",
]


@settings(max_examples=600, derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join) | st.text(max_size=30))
def test_any_line_gives_a_valid_item_whose_spans_are_in_its_name(line):
    item = PARSER.parse(line)
    assert Item.model_validate_json(item.model_dump_json()) == item
    assert all(0 <= start < end <= len(line) for start, end in PARSER.describe(Item(name=line))[1].values())


@settings(max_examples=100, derandomize=True, deadline=None, database=None)
@given(
    st.integers(2, 24),
    st.decimals("0.11", "99.99", places=2).filter(lambda price: price % 1),
    st.permutations(range(3)),
)
def test_arithmetic_finds_the_roles_in_any_column_order(quantity, price, order):
    numbers = (quantity, price, quantity * price)
    item = PARSER.parse("Rice 500g " + " ".join(str(numbers[index]) for index in order))
    assert (item.name, item.quantity, item.unit_price, item.total) == ("Rice 500g", *numbers)


@pytest.mark.parametrize("piece", ["1", "1 ", "1.", "a", "1a", "1x", "2 pcs ", "Tide ", "1.50 "])
def test_a_very_long_line_keeps_its_start(piece):
    assert PARSER.parse("Heinz " + piece * 3000).brand == "Heinz"
