"""Labelled items and receipts, whatever file they came from."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from hybrid_kie.schema import Document


class LabelledItem(NamedTuple):
    text: str
    values: dict[str, Any]
    """By Item's field names. None says that the line has no such value; a missing key says nothing."""


class LabelledReceipt(NamedTuple):
    source: str
    values: dict[str, Any]
    """The labelled fields of a Receipt, as in JSON."""
    document: Document | None = None
    """The set's own text, where it has one."""
    file: Path | None = None
    """The picture or other original, where it was found."""


@dataclass
class Labels:
    items: list[LabelledItem] = field(default_factory=list)
    receipts: list[LabelledReceipt] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)
    """One message for each label that could not be used, with its place."""
