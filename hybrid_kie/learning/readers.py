"""Any file or folder of labels to `Labels`."""

import json
import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from hybrid_kie.learning.item_labels import FIELDS, add_item, add_item_table
from hybrid_kie.learning.labels import LabelledReceipt, Labels
from hybrid_kie.learning.public_sets import read_public_set
from hybrid_kie.learning.tables import TEXT_COLUMNS, read_text
from hybrid_kie.lexicon.products import Products, key_of
from hybrid_kie.reading import from_text
from hybrid_kie.schema import Document, ReadError, Receipt

_ATTRIBUTES = ("brand", "category", "pack", "size", "weight", "weight_unit", "pack_units")


def read_labels(paths: Iterable[str | Path], products: Products | None = None, column: str | None = None) -> Labels:
    """Tables of items, JSON Lines of items or receipts, and SROIE or CORD folders."""
    labels, products = Labels(), products or Products.load()
    for path in map(Path, paths):
        before = len(labels.items) + len(labels.receipts)
        if path.is_dir():
            labels.receipts += read_public_set(path)
        elif path.suffix.lower() in (".jsonl", ".ndjson", ".json"):
            for place, record in _records(path):
                if "receipt" in record:
                    _add_receipt(labels, record, path, products, place)
                else:
                    _add_item(labels, record, products, place, column)
        else:
            add_item_table(labels, path, products, column)
        if len(labels.items) + len(labels.receipts) == before:
            hint = ": a folder must be SROIE's or CORD's; name other files one by one" if path.is_dir() else ""
            raise ReadError(f"{path} holds no labels{hint}")
    return labels


def _records(path: Path) -> Iterator[tuple[str, dict[str, Any]]]:
    """JSON objects one after another, or in one array, each with its place."""
    text, decoder = read_text(path), json.JSONDecoder(parse_float=str)
    at, line = 0, 1
    while at < len(text):
        if text[at].isspace():
            at, line = at + 1, line + (text[at] == "\n")
            continue
        try:
            value, end = decoder.raw_decode(text, at)
        except (ValueError, RecursionError) as error:
            raise ReadError(f"{path}, line {line}: not JSON: {error}") from error
        for number, record in enumerate(value if isinstance(value, list) else [value], 1):
            place = f"{path}, record {number}" if isinstance(value, list) else f"{path}, line {line}"
            if not isinstance(record, dict):
                raise ReadError(f'{place}: a label is an object, with "receipt", or with "text" and an item\'s fields')
            yield place, record
        at, line = end, line + text.count("\n", at, end)


def _add_item(labels: Labels, record: dict[str, Any], products: Products, place: str, column: str | None) -> None:
    keyed = {key_of(name): value for name, value in record.items()}
    name = next((key for key in map(key_of, [column] if column else TEXT_COLUMNS) if key in keyed), None)
    cells = {FIELDS[key]: value for key, value in keyed.items() if key in FIELDS}
    if name is None or not cells:
        raise ReadError(
            f'{place}: a label has "receipt", or "{column or "text"}" and an item\'s fields, such as "brand"'
        )
    if nested := [field for field, value in cells.items() if isinstance(value, list | dict)]:
        raise ReadError(f"{place}: {nested[0]} is a list or an object, not one value")
    add_item(labels, str(keyed[name] or ""), cells, products, place)


def _add_receipt(labels: Labels, record: dict[str, Any], path: Path, products: Products, place: str) -> None:
    if not isinstance(fields := record["receipt"], dict):
        labels.skipped.append(f"{place}: there is no receipt")
        return
    # Where a label lists several readings, the first is taken.
    fields = {n: v[0] if v and isinstance(v, list) and not isinstance(v[0], dict) else v for n, v in fields.items()}
    try:
        values = Receipt.model_validate(fields).model_dump(mode="json", exclude_unset=True)
        document = Document.model_validate(record) if "pages" in record else None
    except ValidationError as error:
        first = error.errors()[0]
        raise ReadError(f"{place}: {'.'.join(map(str, first['loc']))}: {first['msg']}") from error
    if isinstance(record.get("text"), str):
        document = from_text(record["text"])
    source = str(record.get("source") or place)
    file = next((file for file in (path.parent / source, Path(source)) if os.path.isfile(file)), None)
    labels.receipts.append(LabelledReceipt(source, values, document, file))
    for item in values.get("items", ()):
        if item.get("name") and (cells := {name: item[name] for name in _ATTRIBUTES if name in item}):
            add_item(labels, item["name"], cells, products, place)
