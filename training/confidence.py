"""Fit the confidence model, and report its calibration.

    python training/confidence.py --fit GOLD OCR [--fit ...] [--test GOLD OCR ...]

GOLD has one {"source", "receipt"} a line, and OCR is the output of `hybrid-kie ocr` for the same files. The weights
come from the --fit sets alone, whose figures are cross-validated with each merchant kept to one fold.
"""

import argparse
import json
import re
import zlib
from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from rapidfuzz import fuzz

from hybrid_kie import Document
from hybrid_kie.rules import Rules, confidence
from hybrid_kie.rules.sheet import Sheet

FOLDS = 5
PRIOR = np.array([0.0, 1.5, 1.5, -0.5, 0.5])
"""What the weights shrink towards, as some kinds of field have few wrong examples."""


class Case(NamedTuple):
    kind: str
    features: tuple[float, ...]
    right: bool
    fold: int


def cases_in(gold_file: Path, ocr_file: Path) -> Iterator[Case]:
    gold = {Path(record["source"]).name: record["receipt"] for record in map(json.loads, gold_file.open("rb"))}
    rules = Rules()
    for document in map(Document.model_validate_json, ocr_file.open("rb")):
        if wanted := gold.get(name := Path(document.source or "").name):
            sheet = rules.read(document)
            fold = zlib.crc32(_letters(wanted.get("merchant", name))[:8].encode()) % FOLDS
            for path, right in _marks(sheet, wanted):
                yield Case(confidence.kind_of(path), confidence.features(sheet, path), right, fold)


def _marks(sheet: Sheet, wanted: dict[str, Any]) -> Iterator[tuple[str, bool]]:
    receipt = sheet.receipt
    for field in wanted.keys() & sheet.evidence.keys():
        value, answers = getattr(receipt, field), wanted[field] if isinstance(wanted[field], list) else [wanted[field]]
        same = (
            Decimal(str(a)) == value if isinstance(value, Decimal) else _letters(a) == _letters(value) for a in answers
        )
        yield field, any(same)
    for number, item in enumerate(receipt.items if "items" in wanted else []):
        if item.total:
            matches = [other for other in wanted["items"] if Decimal(str(other["total"])) == item.total]
            yield f"items.{number}.total", bool(matches)
            if item.name and matches and "name" in matches[0]:
                alike = max(fuzz.ratio(_letters(other["name"]), _letters(item.name)) for other in matches)
                yield f"items.{number}.name", alike >= 80


def _letters(value: object) -> str:
    return re.sub(r"[\W_]", "", str(value).casefold())


def fit(cases: list[Case]) -> list[float]:
    """Logistic regression by Newton's method, with a Gaussian prior."""
    x, y = np.array([case.features for case in cases]), np.array([case.right for case in cases])
    weights = PRIOR.copy()
    for _ in range(50):
        p = 1 / (1 + np.exp(-x @ weights))
        weights -= np.linalg.solve((x.T * (p * (1 - p))) @ x + np.eye(len(PRIOR)), x.T @ (p - y) + weights - PRIOR)
    return [round(float(weight), 3) for weight in weights]


def report(label: str, scored: list[tuple[float, bool]]) -> None:
    """Expected calibration error over ten bins of equal width."""
    p, y = np.array(scored).T
    bins = np.minimum((p * 10).astype(int), 9)
    error = sum(abs((p - y)[bins == number].sum()) for number in range(10)) / len(p)
    print(f"{label:28} n={len(p):4}  confidence={p.mean():.3f}  right={y.mean():.3f}  calibration error={error:.3f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--fit", nargs=2, action="append", type=Path, required=True, metavar=("GOLD", "OCR"))
    parser.add_argument("--test", nargs=2, action="append", type=Path, default=[], metavar=("GOLD", "OCR"))
    arguments = parser.parse_args()
    cases = [case for files in arguments.fit for case in cases_in(*files)]
    weights = {}
    for kind in sorted({case.kind for case in cases}):
        own = [case for case in cases if case.kind == kind]
        weights[kind] = fit(own)
        held_out = [fit([case for case in own if case.fold != fold]) for fold in range(FOLDS)]
        report(kind, [(confidence.probability(held_out[case.fold], case.features), case.right) for case in own])
    for files in arguments.test:
        tested = [(confidence.probability(weights[c.kind], c.features), c.right) for c in cases_in(*files)]
        report(files[1].name, tested)
    model = {"features": confidence.FEATURES, "weights": weights}
    Path(confidence.__file__).with_suffix(".json").write_text(json.dumps(model) + "\n")


if __name__ == "__main__":
    main()
