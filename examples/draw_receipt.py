"""Draw receipt.jpg: an invented supermarket's receipt, as if photographed on a table.

Run `python examples/draw_receipt.py`. It needs the DejaVu fonts.
"""

from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

COLUMNS = 38
RULE = "-" * COLUMNS
# A string is centred, a pair is set left and right, and a leading "!" prints large.
ROWS: list[str | tuple[str, str]] = [
    "!Larkfield Market",
    "418 Alder Street",
    "Brookhaven, PA 19015",
    "Tel (610) 555-0142",
    "",
    ("03/14/2026 17:22", "Receipt No 40817"),
    RULE,
    ("Heinz Ketchup 570g", "3.99"),
    ("Coca-Cola 6x330ml", "5.49"),
    ("Barilla Spaghetti 500g", "5.37"),
    ("   3 @ 1.79", ""),
    ("Bananas", "1.37"),
    ("   0.922 kg @ 1.49/kg", ""),
    ("Nutella Jar 400g", "4.79"),
    ("   Coupon", "-1.00"),
    ("Tropicana Orange Juice 1.5l", "4.29"),
    ("Colgate Toothpaste 100ml", "2.95"),
    RULE,
    ("SUBTOTAL", "27.25"),
    ("SALES TAX 6%", "1.64"),
    ("!TOTAL", "$28.89"),
    ("CASH", "40.00"),
    ("CHANGE", "11.11"),
    RULE,
    "Thank you for shopping with us!",
]
PHOTO = (900, 1250)
CORNERS = np.float32([(128, 62), (776, 84), (806, 1196), (84, 1178)])
random = np.random.default_rng(0)


def print_ink() -> np.ndarray:
    """How much ink lies on each pixel of the flat paper, from 0 to 1."""
    width, margin, y = 900, 50, 80
    paper = Image.new("L", (width, 1480))
    pen = ImageDraw.Draw(paper)
    for row in ROWS:
        first = row if isinstance(row, str) else row[0]
        large = first.startswith("!")
        font = ImageFont.truetype("DejaVuSansMono-Bold.ttf" if large else "DejaVuSansMono.ttf", 52 if large else 35)
        if isinstance(row, str):
            pen.text((width / 2, y), row.lstrip("!"), 255, font, anchor="ma")
        else:
            pen.text((margin, y), first.lstrip("!"), 255, font)
            pen.text((width - margin, y), row[1], 255, font, anchor="ra")
        y += 74 if large else 51
    worn_head = random.uniform(0.7, 0.92, width)
    return np.asarray(paper) / 255 * worn_head


def clouds(size: tuple[int, int], cells: tuple[int, int]) -> np.ndarray:
    return cv2.resize(random.normal(size=cells[::-1]), size, interpolation=cv2.INTER_CUBIC)


def photograph(ink: np.ndarray) -> Image.Image:
    height, width = ink.shape
    x, y = np.meshgrid(np.arange(width, dtype=np.float32), np.arange(height, dtype=np.float32))
    curled = cv2.remap(ink, x, y + 9 * np.sin(x / width * 3 + y / 420), cv2.INTER_LINEAR)
    paper = ((1 - curled) * (0.95 + 0.014 * clouds((width, height), (4, 14))))[..., None] * (250, 247, 240)
    camera = cv2.getPerspectiveTransform(np.float32([(0, 0), (width, 0), (width, height), (0, height)]), CORNERS)
    cover = cv2.warpPerspective(np.ones_like(ink), camera, PHOTO)
    shadow = 1 - 0.6 * np.roll(cv2.GaussianBlur(cover, (0, 0), 10), (10, 8), (0, 1))
    grain = 1 + 0.07 * clouds(PHOTO, (90, 4)) + 0.04 * clouds(PHOTO, (400, 12))
    table = (grain * shadow * (1 - cover))[..., None] * (134, 98, 66)
    light = np.linspace(1.02, 0.86, PHOTO[1])[:, None] + 0.015 * clouds(PHOTO, (3, 3))
    photo = cv2.GaussianBlur((cv2.warpPerspective(paper, camera, PHOTO) + table) * light[..., None], (0, 0), 0.7)
    return Image.fromarray((photo + random.normal(0, 2.5, photo.shape)).clip(0, 255).astype(np.uint8))


if __name__ == "__main__":
    photograph(print_ink()).save(Path(__file__).with_name("receipt.jpg"), quality=82)
