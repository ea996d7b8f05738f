"""Invented, model-labelled receipts, each with a fault that is common in receipt parsers."""

import json
import re
from decimal import Decimal
from pathlib import Path

import pytest

from hybrid_kie import Extractor, Item, Receipt

FOLDER = Path(__file__).parents[1] / "receipts"
CASES = {record["source"]: record["receipt"] for record in map(json.loads, (FOLDER / "expected.jsonl").open("rb"))}
extractor = Extractor(llm="off")


def paths_of(value, prefix=""):
    if isinstance(value, dict | list):
        for key, part in value.items() if isinstance(value, dict) else enumerate(value):
            yield from paths_of(part, f"{prefix}{key}.")
    elif value is not None:
        yield prefix.rstrip(".")


@pytest.mark.parametrize("name", CASES)
def test_receipt_is_read_right(name):
    result = extractor.extract(FOLDER / name)
    expected = Receipt(**CASES[name])
    assert result.status == "verified"
    for field in expected.model_fields_set - {"items"}:
        assert getattr(result.receipt, field) == getattr(expected, field), field
    for item, wanted in zip(result.receipt.items, expected.items, strict=bool(expected.items)):
        fields = Item.model_fields.keys() & wanted.model_fields_set
        assert item.model_dump(include=fields) == wanted.model_dump(include=fields)


@pytest.mark.parametrize("name", CASES)
def test_every_value_has_evidence_on_its_line(name):
    lines = [line for line in (FOLDER / name).read_text("utf-8").splitlines() if line.strip()]
    result = extractor.extract(FOLDER / name)
    assert set(paths_of(result.receipt.model_dump())) == set(result.evidence)
    for found in result.evidence.values():
        assert found.text.split("\n")[0] in lines[found.line - 1]
        assert 0 < found.confidence < 1


@pytest.mark.parametrize("name", CASES)
def test_one_changed_digit_never_leaves_a_wrong_total_verified(name):
    text = (FOLDER / name).read_text("utf-8")
    for amount in re.finditer(r"\d*[.,٫]\d{2,3}(?![\d.])", text):
        for at in range(*amount.span()):
            for step in (1, 4) if text[at].isdecimal() else ():
                changed = text[:at] + str((int(text[at]) + step) % 10) + text[at + 1 :]
                result = extractor.extract_text(changed)
                assert result.status != "verified" or result.receipt.total == Decimal(CASES[name]["total"]), changed
