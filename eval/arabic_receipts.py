"""Draw Arabic and mixed receipts, in fonts that training never sees, as photos with their answers.

    python -m eval.arabic_receipts FOLDER --fonts FONT_FOLDER... [--count 100] [--seed 0]

FOLDER gets `img/` and `gold.jsonl`. Pillow lays the text out by Unicode's own algorithm, and the damage is not that
of training, so that neither shares a fault with what it measures.
"""

import argparse
import json
from pathlib import Path
from random import Random

import cv2
import numpy as np
from PIL import Image, ImageDraw

from eval.arabic_bills import Bill, make_bill
from training.arabic.fonts import HELD_OUT, Fonts, sized
from training.arabic.lines import ARABIC_SAMPLE

COLUMN_GAP = 0.9  # of the text's height, at least


def draw(bill: Bill, face: Path, random: Random) -> np.ndarray:
    """Black dots on white, as a till prints them. A row's first cell is at the side that the bill starts from."""
    size = random.randint(21, 28)
    font, pitch = sized(face, size, ARABIC_SAMPLE), round(size * random.uniform(1.35, 1.8))
    table = [row for row in bill.rows if len(row) == bill.columns]
    widths = [max(font.getlength(row[at]) for row in table) + COLUMN_GAP * size for at in range(bill.columns)]
    longest = max(sum(font.getlength(cell) + COLUMN_GAP * size for cell in row) for row in bill.rows)
    inner = max(sum(widths), longest, 520)
    ends = np.cumsum(widths) * inner / sum(widths)
    page = Image.new("L", (round(inner) + 2 * size, pitch * (len(bill.rows) + 3)), 255)
    pen, ruled = ImageDraw.Draw(page), random.random() < 0.3

    def write(cell: str, along: float, y: int, anchor: str) -> None:
        x = size + (inner - along if bill.leftwards else along)
        anchor = {"start": "lr", "middle": "mm", "end": "rl"}[anchor][bill.leftwards]
        pen.text((x, y), cell, 0, font, anchor + "s")

    for y, row in zip(range(2 * pitch, page.height, pitch), bill.rows, strict=False):
        if not row:
            write("-" * int(inner / font.getlength("-")), inner / 2, y, "middle")
        elif len(row) == 1:
            write(row[0], inner / 2, y, "middle")
        else:
            write(row[0], 0, y, "start")
            for cell, end in zip(
                row[1:], ends[1:] if row in table else np.linspace(0, inner, len(row))[1:], strict=True
            ):
                write(cell, end, y, "end" if end > inner - 1 or row in table else "middle")
            if ruled and row in table:
                pen.line([(size, y + size // 2), (size + inner, y + size // 2)], 0)
    return np.where(np.asarray(page) < random.randint(150, 200), 0, 255).astype(np.uint8)


def photograph(page: np.ndarray, random: Random) -> np.ndarray:
    """Faded, on a table, from an angle, in uneven light and a little out of focus."""
    noise = np.random.default_rng(random.getrandbits(32))
    height, width = page.shape
    strength = cv2.resize(noise.uniform(random.uniform(0.45, 0.8), 0.9, (8, 30)), (width, height))
    paper = 1 - strength * (page == 0)
    corners = np.array([(0, 0), (width, 0), (width, height), (0, height)], np.float32)
    zoom, lean = random.uniform(1.1, 1.7), np.radians(random.uniform(-4, 4))
    turned = corners @ np.array([[np.cos(lean), np.sin(lean)], [-np.sin(lean), np.cos(lean)]])
    places = zoom * (turned + noise.normal(0, 0.012 * width, (4, 2)))
    places += 60 - places.min(0)
    size = (places.max(0) + 60).astype(int).tolist()
    view = cv2.getPerspectiveTransform(corners, places.astype(np.float32))
    photo = cv2.warpPerspective(paper, view, size, borderValue=random.uniform(0.1, 0.6))
    photo = cv2.GaussianBlur(photo, (0, 0), zoom * random.uniform(0.4, 0.9))
    photo *= cv2.resize(noise.uniform(170, 245, (3, 3)), size, interpolation=cv2.INTER_CUBIC)
    return (photo + noise.normal(0, 3, photo.shape)).clip(0, 255).astype(np.uint8)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--fonts", type=Path, nargs="+", required=True, help="folders to search for the fonts")
    parser.add_argument("--count", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    fonts = Fonts(HELD_OUT, options.fonts)
    (options.folder / "img").mkdir(parents=True, exist_ok=True)
    with (options.folder / "gold.jsonl").open("w", encoding="utf-8") as gold:
        for number in range(options.count):
            random = Random(f"{options.seed} {number}")
            bill, face, source = make_bill(random), fonts.pick(random), f"img/{number:03}.jpg"
            Image.fromarray(photograph(draw(bill, face, random), random)).save(options.folder / source, quality=80)
            record = {"source": source, "font": face.stem, "rows": bill.rows, "receipt": bill.receipt}
            print(json.dumps(record, ensure_ascii=False), file=gold)


if __name__ == "__main__":
    main()
