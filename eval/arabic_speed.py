"""The time to extract an Arabic receipt, against its English twin with the same lines, figures, font and damage.

python -m eval.arabic_speed --fonts FONT_FOLDER... [--count 20]
"""

import argparse
import time
from collections import Counter
from pathlib import Path
from random import Random

from eval.arabic_bills import in_english, make_bill
from eval.arabic_receipts import draw, photograph
from hybrid_kie import Extractor
from training.arabic.fonts import HELD_OUT, Fonts

WARM_UP = 4  # pairs that are not timed, while the models load


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fonts", type=Path, nargs="+", required=True, help="folders to search for the fonts")
    parser.add_argument("--count", type=int, default=20)
    options = parser.parse_args()
    fonts, seconds = Fonts(HELD_OUT, options.fonts), Counter()
    extractor = Extractor(llm="off")
    for number in range(-WARM_UP, options.count):
        random = Random(f"speed {number}")
        bill, face = make_bill(random), fonts.pick(random)
        twins = [("Arabic", bill), ("English", in_english(bill))]
        for name, twin in twins[:: 1 if number % 2 else -1]:  # the second of a pair may find its kernels made
            photo = photograph(draw(twin, face, Random(number)), Random(number))
            start = time.perf_counter()
            extractor.extract(photo)
            seconds[name] += (time.perf_counter() - start) * (number >= 0) / options.count
    print(
        *(f"{name} {mean:.2f} s," for name, mean in seconds.items()), f"{seconds['Arabic'] / seconds['English']:.2f}×"
    )


if __name__ == "__main__":
    main()
