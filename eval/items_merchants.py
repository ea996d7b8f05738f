"""Merchants and addresses on SROIE, without and with a profile from the receipts that have no picture.

    python eval/items_merchants.py SROIE_FOLDER [--ocr FILE]

`--ocr` takes the output of `hybrid-kie ocr` on the pictures, to save reading them twice.
"""

import argparse
from pathlib import Path

from hybrid_kie import Extractor, learn
from hybrid_kie.learning import Labels, read_labels

FIELDS = ("merchant", "address", "date", "total")


def unspaced(value: object) -> str:
    return "".join(str(value).casefold().split())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder")
    parser.add_argument("--ocr")
    options = parser.parse_args()
    receipts = read_labels([options.folder]).receipts
    test = {receipt.file.name: receipt for receipt in receipts if receipt.file}
    train = [receipt for receipt in receipts if not receipt.file]
    print(f"{len(train)} receipts to learn from, {len(test)} to read. Share right, but for case and spaces:")
    for name, profile in {"no profile": None, "profile": learn(Labels(receipts=train), trial=False).profile}.items():
        results = Extractor(llm="off", profile=profile).extract_many(options.ocr or [r.file for r in test.values()])
        read = {Path(result.source).name: dict(result.receipt or {}) for result in results}
        for field in FIELDS:
            marks = [
                unspaced(r.values[field]) == unspaced(read[file].get(field))
                for file, r in test.items()
                if field in r.values
            ]
            print(f"{name:12}{field:10}{sum(marks) / len(marks):.3f}")


if __name__ == "__main__":
    main()
