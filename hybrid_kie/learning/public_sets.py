"""Folders of SROIE and CORD receipts, as their authors publish them. Files are told apart by what they hold."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from hybrid_kie.learning.labels import LabelledReceipt
from hybrid_kie.lexicon.folding import fold
from hybrid_kie.lexicon.vocabulary import Vocabulary
from hybrid_kie.reading import from_boxes
from hybrid_kie.rules.amounts import number_readings
from hybrid_kie.rules.dates import calendar_of, find_dates
from hybrid_kie.schema import Document, ReadError

_PICTURES = (".jpg", ".jpeg", ".png")
_SROIE_BOX = re.compile(r"^((?:-?\d{1,6},){8})(.+?)\r?$", re.MULTILINE)
_CORD_SUMS = {
    "sub_total.subtotal_price": "subtotal",
    "sub_total.discount_price": "discount",
    "sub_total.service_price": "service",
    "sub_total.tax_price": "tax",
    "total.total_price": "total",
    "total.changeprice": "change",
}
_CORD_ITEMS = {"cnt": "quantity", "unitprice": "unit_price", "discountprice": "discount", "price": "total"}


def read_public_set(folder: Path) -> Iterator[LabelledReceipt]:
    """A receipt's files share their name, in one folder or in folders side by side."""
    groups: dict[tuple[Path, str], list[Path]] = defaultdict(list)
    for file in sorted(folder.rglob("*")):
        if file.suffix.lower() in (*_PICTURES, ".txt", ".csv", ".json") and not file.name.startswith("."):
            groups[file.parent.parent, file.stem].append(file)
    for files in groups.values():
        picture = next((file for file in files if file.suffix.lower() in _PICTURES), None)
        texts = {file: _text(file) for file in files if file.suffix.lower() not in _PICTURES}
        for file, text in texts.items():
            try:
                record = json.loads(text) if text.lstrip().startswith("{") else {}
                if "valid_line" in record:
                    yield LabelledReceipt(str(picture or file), _cord_values(record), _cord_words(record), picture)
                elif record.keys() & {"company", "address"}:
                    yield LabelledReceipt(str(picture or file), _sroie_values(record), _sroie_boxes(texts), picture)
            except (ValueError, KeyError, TypeError, AttributeError) as error:
                raise ReadError(f"{file}: not a SROIE or CORD label: {error!r}") from error


def _text(file: Path) -> str:
    try:
        return file.read_text(encoding="utf-8-sig", errors="replace")
    except OSError as error:
        raise ReadError(f"{file}: {error.strerror}") from error


def _sroie_values(record: dict[str, str]) -> dict[str, Any]:
    dates = find_dates(fold(record.get("date", "")), calendar_of(Vocabulary.load()))
    readings = dates[0].readings if dates else {}
    date = readings.get("dmy") or next(iter(readings.values()), None)
    values = {
        "merchant": record.get("company", "").strip(),
        "address": record.get("address", "").strip(),
        "date": date and date.isoformat(),
        "total": _last_number(str(record.get("total", "")), decimals=2),
    }
    return {name: value for name, value in values.items() if value}


def _sroie_boxes(texts: dict[Path, str]) -> Document | None:
    boxes = next(filter(None, map(_SROIE_BOX.findall, texts.values())), [])
    return from_boxes((text, [*map(int, corners.split(",")[:8])]) for corners, text in boxes) if boxes else None


def _cord_words(record: dict[str, Any]) -> Document:
    """Only text and boxes, from the top down: the set's own order and groups would give the answer away."""
    words = [word for line in record["valid_line"] for word in line["words"] if word["text"].strip()]
    boxes = [(word["text"], [word["quad"][f"{axis}{n}"] for n in "1234" for axis in "xy"]) for word in words]
    return from_boxes(sorted(boxes, key=lambda box: (box[1][1], box[1][0])))


def _cord_values(record: dict[str, Any]) -> dict[str, Any]:
    values: dict[str, Any] = {}
    items: dict[int, dict[str, str]] = defaultdict(dict)
    for line in record["valid_line"]:
        category = line["category"]
        text = " ".join(word["text"] for word in line["words"] if not word.get("is_key"))
        number = _last_number(text, decimals=0)
        if category == "menu.nm":
            items[line["group_id"]]["name"] = f"{items[line['group_id']].get('name', '')} {text}".strip()
        elif number and (name := _CORD_ITEMS.get(category.removeprefix("menu."))):
            items[line["group_id"]][name] = number.lstrip("-") if name == "discount" else number
        elif number and (name := _CORD_SUMS.get(category)):
            values[name] = number.lstrip("-") if name in ("discount", "change") else number
    return {"items": [item for item in items.values() if "name" in item], **values}


def _last_number(text: str, decimals: int) -> str | None:
    numbers = re.findall(r"(-?)(\d+(?:[.,]\d+)*)", text)
    readings = number_readings(numbers[-1][1], decimals) if numbers else ()
    return f"{numbers[-1][0]}{readings[0][0]}" if readings else None
