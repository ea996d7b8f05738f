"""From pixels to lines, with the real models."""

import io
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageDraw

from hybrid_kie.ocr import TextBox, padded
from hybrid_kie.reading import Reading, read, read_photos
from hybrid_kie.reading.scan import Picture, Scan, scan

TEXT = "Corner Shop\nFresh orange juice  3.49\nWholemeal bread  2.95\nCoupon  -0.50\nTotal to pay  5.94"


def document_of(source, engine):
    (reading,) = read(source, engine)
    return reading.document


def test_the_example_photo(engine):
    document = document_of(Path(__file__).parents[2] / "examples" / "receipt.jpg", engine)
    wanted = {"Larkfield Market", "Barilla Spaghetti 500g  5.37", "3 @ 1.79", "Coupon  -1.00", "TOTAL  $28.89"}
    assert wanted <= set(document.text.splitlines())
    assert all(len(line.chars) == len(line.text) for line in document.lines)


def test_a_sideways_page_has_the_boxes_of_the_upright_one(engine, draw):
    upright, turned = (document_of(draw(TEXT).rotate(turn, expand=True), engine) for turn in (0, 270))
    assert turned.pages[0].rotation == 270
    assert turned.lines == upright.lines
    line, ink = upright.lines[1], np.asarray(draw(TEXT).convert("L")) < 128
    columns = np.flatnonzero(ink[60:90, 300:].any(0)) + 300
    assert (line.chars[-4][0], line.chars[-1][2]) == pytest.approx((columns[0], columns[-1]), abs=7)


def test_a_leaning_page_in_shadow(engine, draw):
    page = np.asarray(draw(TEXT).rotate(-14, Image.Resampling.BICUBIC, expand=True, fillcolor="white"))
    document = document_of((page * np.linspace(0.25, 1, page.shape[1])[:, None]).astype(np.uint8), engine)
    assert document.text == TEXT
    assert document.pages[0].skew == pytest.approx(14, abs=1)


def test_a_small_receipt_on_a_large_page(engine, draw):
    page = Image.new("RGB", (3500, 4900), "white")
    page.paste(draw(TEXT), (2400, 3100))
    document = document_of(page, engine)
    assert document.text == TEXT
    assert document.lines[0].box[:2] == pytest.approx((2424, 3128), abs=10)


def test_a_long_receipt_is_not_shrunk(engine, draw):
    lines = [f"Tea  {n}.25" if n % 8 == 0 else "" for n in range(321)]
    assert document_of(draw("\n".join(lines), size=18, columns=16), engine).text == "\n".join(filter(None, lines))


def test_each_page_of_a_tiff(engine, draw):
    file = io.BytesIO()
    draw("First page").save(file, "TIFF", save_all=True, append_images=[draw("Second page").rotate(180)])
    document = document_of(file.getvalue(), engine)
    assert (document.text, document.places) == ("First page\nSecond page", [(1, 1), (2, 1)])


@pytest.mark.parametrize("shape", [(1, 1), (2, 3000), (200, 200)])
def test_a_picture_of_nothing_has_no_lines(engine, shape):
    assert document_of(np.random.default_rng(0).integers(90, 140, shape, np.uint8), engine).lines == []


def test_overlapping_photos_count_each_line_once(engine, draw):
    text = "Corner Shop\nMilk  1.09\nMilk  1.09\nBread  2.95\nApples  3.10\nButter  2.49\nMilk  1.09\nTotal  11.81"
    page = draw(text)
    reading = read_photos([page.crop((0, 0, page.width, 254)), page.crop((0, 112, *page.size))], engine)
    assert reading.document.text == text
    assert len(reading.document.pages) == 2


class Forgetful:
    """The real engine, but its detector passes over some text."""

    def __init__(self, engine, text):
        self.read_at = engine.read_at
        self.read = lambda image: [box for box in engine.read(image) if box.text != text]


def test_a_lone_digit_that_the_detector_missed_is_found(engine, draw):
    assert (
        document_of(draw("Orange juice  3\nBread rolls  12"), Forgetful(engine, "3")).text
        == "Orange juice  3\nBread rolls  12"
    )


def test_a_second_look_finds_a_faded_price(engine, draw):
    page = draw(TEXT)
    ImageDraw.Draw(page, "RGBA").rectangle((340, 94, page.width, 128), (255, 255, 255, 130))
    (reading,) = read(page, Forgetful(engine, "2.95"))
    assert "2.95" not in reading.document.text
    assert next(reading.reread([1, 2])).text == TEXT


def test_a_second_look_finds_a_sign_and_leaves_other_lines_alone(engine, draw):
    first = scan(lambda: Picture(np.asarray(draw(TEXT))), engine)

    def misread(box):
        if box.text == "-0.50":
            return TextBox(
                "0.50", np.array([padded(box.quad, -0.45, 0)[0], *box.quad[1:3], padded(box.quad, -0.45, 0)[3]])
            )
        return TextBox("8.49", box.quad) if box.text == "3.49" else box

    reading = Reading([Scan(first.decode, 0, first.size, 1, [misread(box) for box in first.boxes])], engine)
    assert [document.text for document in reading.reread([3])] == [TEXT.replace("3.49", "8.49")]


def test_no_second_look_without_pixels_or_lines(engine, draw):
    assert list(next(read(TEXT.encode(), engine)).reread([1])) == []
    assert list(next(read(draw("Total  1.00"), engine)).reread([])) == []
