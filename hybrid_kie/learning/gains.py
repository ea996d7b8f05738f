"""How much better the extractor does with a profile, on labels that the profile was not learned from."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from hybrid_kie.lexicon.products import key_of
from hybrid_kie.schema import Item

ITEM_FIELDS = ("brand", "category", "pack", "weight", "pack_units")
RECEIPT_FIELDS = ("merchant", "address")


class Gain(NamedTuple):
    field: str
    labels: int
    """How many of the held-back labels have a value for it."""
    before: float
    after: float
    """F1 without and with the profile."""


def item_answers(items: Iterable[Item]) -> list[dict[str, Any]]:
    """CORU's labels have one column for a pack's count and the number bought, so either counts."""
    return [
        dict(item) | {"pack_units": item.pack_units or (item.quantity_unit is None and item.quantity)} for item in items
    ]


def gains(
    fields: Sequence[str],
    labels: Sequence[Mapping[str, Any]],
    before: Sequence[Mapping[str, Any]],
    after: Sequence[Mapping[str, Any]],
) -> list[Gain]:
    labelled = {field: sum(bool(_comparable(field, label.get(field))) for label in labels) for field in fields}
    return [
        Gain(field, n, f1([field], labels, before), f1([field], labels, after)) for field, n in labelled.items() if n
    ]


def f1(fields: Sequence[str], labels: Sequence[Mapping[str, Any]], answers: Sequence[Mapping[str, Any]]) -> float:
    """Pooled over the fields, as far as the labels say anything of them."""
    right = values = 0
    for label, answer in zip(labels, answers, strict=True):
        for field in label.keys() & fields:
            wanted, given = _comparable(field, label[field]), _comparable(field, answer.get(field))
            values += bool(wanted) + bool(given)
            right += bool(wanted) and wanted == given
    return 2 * right / values if values else 0.0


def _comparable(field: str, value: Any) -> Any:
    """Text by its letters and digits. A count of one is no count."""
    if isinstance(value, str):
        return key_of(value)
    return None if field == "pack_units" and value == 1 else value
