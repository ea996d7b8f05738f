"""Labelled item lines, in CORU's columns or under our own field names."""

import re
from collections.abc import Iterator, Mapping
from decimal import Decimal
from pathlib import Path
from typing import Any

from hybrid_kie.learning.labels import LabelledItem, Labels
from hybrid_kie.learning.tables import read_table
from hybrid_kie.lexicon.folding import fold
from hybrid_kie.lexicon.products import Products, key_of
from hybrid_kie.rules.amounts import number_readings
from hybrid_kie.schema import ReadError

_TEXTS = ("brand", "category", "pack", "size")
_NUMBERS = ("pack_units", "quantity", "unit_price", "total")
_CORU = {
    "class": "category",
    "Number of units": "pack_units",  # or the number bought: CORU has one column for both
    "units": "pack_units",
    "Size of units": "size",
    "Price": "unit_price",
    "T.Price": "total",
    "Unit": "weight_unit",
}
_OURS = {name: name for name in (*_TEXTS, *_NUMBERS, "weight", "weight_unit")}
FIELDS = {key_of(column): name for column, name in (_CORU | _OURS).items()}
_AMOUNT = re.compile(r"[$€£]? ?(-?)(\d(?:[\d.,']| (?=\d{3})){0,20}) ?([^\d+/-]{0,20})")
_NOTHING = {"", "-", "n/a", "#n/a", "null", "none", "nan"}


def add_item_table(labels: Labels, path: Path, products: Products, column: str | None = None) -> None:
    table = read_table(path, column)
    columns = {FIELDS[key]: at for at, key in enumerate(table.header) if key in FIELDS and at != table.text_column}
    if not columns:
        raise ReadError(f"{path}: no column holds labels: head them {', '.join(_OURS)}, or as CORU does")
    # A column that is empty from top to bottom was not labelled.
    columns = {name: at for name, at in columns.items() if any(row.cell(at) for row in table.rows)}
    for row in table.rows:
        cells = {name: row.cell(at) for name, at in columns.items()}
        add_item(labels, row.cell(table.text_column), cells, products, f"{path}, line {row.line}")


def add_item(labels: Labels, text: str, cells: Mapping[str, Any], products: Products, place: str) -> None:
    """`cells` is by our field names. A value that is not of its field's kind is left out, and noted."""
    if not text.strip():
        labels.skipped.append(f"{place}: the item has no text")
        return
    written = {name: " ".join(str(cell).split()) for name, cell in cells.items()}
    written = {name: "" if cell.lower() in _NOTHING else cell for name, cell in written.items()}
    values = dict(_values(written, products))
    for name in sorted(written.keys() - values.keys() - {"weight_unit"}):
        labels.skipped.append(f"{place}: {name} {written[name]!r} is not one number")
    labels.items.append(LabelledItem(text.strip(), values))


def _values(cells: Mapping[str, str], products: Products) -> Iterator[tuple[str, Any]]:
    for name, cell in cells.items():
        if name in _TEXTS or (not cell and name != "weight_unit"):
            yield name, cell or None
        elif name in _NUMBERS and (amount := _amount(cell)):
            yield name, amount[0]
    if cells.get("weight") == "":
        yield "weight_unit", None
    elif amount := _amount(cells.get("weight", "")):
        yield "weight", amount[0]
        if unit := products.units.get(key_of(amount[1] or cells.get("weight_unit", ""))):
            yield "weight_unit", unit.name


def _amount(cell: str) -> tuple[Decimal, str] | None:
    """A number, and the word after it."""
    match = _AMOUNT.fullmatch(fold(cell))
    readings = number_readings(match[2], 3) if match else ()
    return (readings[0][0] * (-1 if match[1] else 1), match[3]) if match and readings else None
