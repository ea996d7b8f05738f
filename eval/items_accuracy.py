"""Item attributes without a profile, and with profiles learned from more and more labels.

    python eval/items_accuracy.py TRAIN TEST [--sizes 10 100 1000]

Both files are labels as `hybrid-kie learn` reads them. Test lines that the training file holds are left out. Times
are processor time.
"""

import argparse
import random
import time

from hybrid_kie import Extractor, learn
from hybrid_kie.learning import Labels, read_labels
from hybrid_kie.learning.gains import f1, item_answers

PRINTED = ("brand", "weight", "weight_unit", "pack_units", "unit_price", "total")
FIELDS = {"printed": PRINTED} | {field: (field,) for field in (*PRINTED, "category", "pack")}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("train")
    parser.add_argument("test")
    parser.add_argument("--sizes", type=int, nargs="*", default=[10, 100, 1000])
    options = parser.parse_args()
    train = read_labels([options.train]).items
    seen = {item.text for item in train}
    test = [item for item in read_labels([options.test]).items if item.text not in seen]
    random.Random(0).shuffle(train)
    print(f"F1 on {len(test):,} lines\n\n| labels | {' | '.join(FIELDS)} | seconds to learn | lines a second |")
    print("|---" * (len(FIELDS) + 3) + "|")
    for size in (0, *options.sizes, len(train)):
        start = time.process_time()
        profile = learn(Labels(train[:size]), trial=False).profile if size else None
        learning = time.process_time() - start
        extractor, start = Extractor(llm="off", profile=profile), time.process_time()
        items = list(extractor.parse_items(item.text for item in test))
        rate = len(test) / (time.process_time() - start)
        scores = (
            f"{f1(fields, [item.values for item in test], item_answers(items)):.3f}" for fields in FIELDS.values()
        )
        print(f"| {size:,} | {' | '.join(scores)} | {learning:.1f} | {rate:,.0f} |", flush=True)


if __name__ == "__main__":
    main()
