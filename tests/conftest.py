"""Fixtures for every test that starts from pixels."""

from collections.abc import Callable

import pytest
from PIL import Image, ImageDraw, ImageFont

from hybrid_kie.ocr import OcrEngine, load_engine


@pytest.fixture(scope="session")
def engine() -> OcrEngine:
    return load_engine("ppocr")


@pytest.fixture(scope="session")
def draw() -> Callable[..., Image.Image]:
    """Draws text as a receipt. What follows a line's last two spaces is set against the right margin."""

    def draw(text: str, size: int = 24, columns: int = 28) -> Image.Image:
        lines, font = text.strip("\n").split("\n"), ImageFont.load_default(size)
        width, pitch = int(size * (0.6 * columns + 2)), int(size * 1.5)
        image = Image.new("RGB", (width, pitch * len(lines) + 2 * size), "white")
        pen = ImageDraw.Draw(image)
        for number, line in enumerate(lines):
            left, right = line.rsplit("  ", 1) if "  " in line else (line, "")
            pen.text((size, size + number * pitch), left, "black", font)
            pen.text((width - size, size + number * pitch), right, "black", font, anchor="ra")
        return image

    return draw
