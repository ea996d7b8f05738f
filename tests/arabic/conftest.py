"""Arabic drawn by Pillow, whose layout follows Unicode's own algorithm."""

from pathlib import Path

import pytest
from PIL import Image, ImageDraw, ImageFont, features


@pytest.fixture(scope="session")
def face() -> Path:
    try:
        path = ImageFont.truetype("DejaVuSans.ttf").path
    except OSError:
        pytest.skip("needs the DejaVu Sans font")
    return Path(path)


@pytest.fixture(scope="session")
def draw_rows(face):
    """Draws each line's cells, parted by two spaces, from the right; or from the left."""
    if not features.check("raqm"):
        pytest.skip("Pillow needs FriBiDi to shape Arabic")

    def draw_rows(text: str, leftwards: bool = True) -> Image.Image:
        rows, font = [line.split("  ") for line in text.split("\n")], ImageFont.truetype(face, 24)
        image = Image.new("RGB", (640, 44 * len(rows) + 50), "white")
        pen = ImageDraw.Draw(image)
        for number, (first, *rest) in enumerate(rows):
            places = [(20, "r" if leftwards else "l"), *((x, "l" if leftwards else "r") for x in (380, 500, 620))]
            for cell, (x, side) in zip([first, *rest], [places[0], *places[4 - len(rest) :]], strict=True):
                pen.text((640 - x if leftwards else x, 50 + 44 * number), cell, "black", font, side + "s")
        return image

    return draw_rows
