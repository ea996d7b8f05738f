"""The Arabic recogniser's character error on synthetic lines, in the fonts of training and in those held out.

python -m eval.arabic_lines --fonts FONT_FOLDER...
"""

import argparse
from pathlib import Path

import cv2
from rapidfuzz.distance import Levenshtein

from hybrid_kie.ocr import quad_of
from hybrid_kie.ocr.arabic import MODEL
from hybrid_kie.ocr.recogniser import Recogniser
from training.arabic.fonts import ARABIC, HELD_OUT, LATIN, Fonts
from training.arabic.lines import Lines
from training.arabic.words import DICTIONARY, Words

SEED = 2**31  # no round of training has it


def character_error(lines: Lines, recogniser: Recogniser) -> float:
    """Over the lines that hold any Arabic, spaces aside."""
    edits = length = 0
    for strips, labels in lines.batches(SEED, count=50, size=40, longest=20):
        for strip, label in zip(strips, labels, strict=True):
            if not label.isascii():
                [box] = recogniser.read(cv2.cvtColor(strip, cv2.COLOR_GRAY2RGB), [quad_of(0, 0, *strip.shape[::-1])])
                edits += Levenshtein.distance(box.text.replace(" ", ""), wanted := label.replace(" ", ""))
                length += len(wanted)
    return edits / length


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fonts", type=Path, nargs="+", required=True, help="folders to search for the fonts")
    parser.add_argument("--dictionary", type=Path, default=DICTIONARY)
    options = parser.parse_args()
    for name, faces in ("training fonts", ARABIC), ("held-out fonts", HELD_OUT):
        lines = Lines(Fonts(faces, options.fonts), Fonts(LATIN, options.fonts), Words(options.dictionary))
        print(f"{name}: {character_error(lines, Recogniser(MODEL)):.3f}")
