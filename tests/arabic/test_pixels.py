import shutil
import subprocess
from decimal import Decimal

import numpy as np
import pytest

from hybrid_kie import Extractor
from hybrid_kie.lexicon.folding import fold
from hybrid_kie.ocr import PpOcr, load_engine
from hybrid_kie.ocr.arabic import MODEL, ArabicRecogniser
from hybrid_kie.reading import read
from hybrid_kie.schema import SettingsError

RECEIPT = """سوبر ماركت النيل
التاريخ  15/08/2026
أرز مصري  2  32.50  65.00
Sprite  3  16.25  48.75
الإجمـــالي  113.75
المدفوع  120.00
الباقي  6.25"""
INDIC = RECEIPT.translate(str.maketrans("0123456789.", "٠١٢٣٤٥٦٧٨٩٫"))
SHORT = "شاي ناعم  48.00\nالمجموع  48.00"


def text_of(image, engine):
    return next(read(image, engine)).document.text


@pytest.mark.parametrize(
    ("text", "leftwards", "turn"), [(RECEIPT, True, 0), (INDIC, True, 0), (RECEIPT, False, 0), (INDIC, True, 180)]
)
def test_a_receipt_is_read_with_no_flag(engine, draw_rows, text, leftwards, turn):
    result = Extractor(llm="off", ocr=engine).extract(draw_rows(text, leftwards).rotate(turn))
    receipt = result.receipt
    assert (result.status, receipt.merchant, str(receipt.date)) == ("verified", "سوبر ماركت النيل", "2026-08-15")
    assert [(item.name, item.quantity, item.total) for item in receipt.items] == [
        ("أرز مصري", 2, Decimal("65.00")),
        ("Sprite", 3, Decimal("48.75")),
    ]
    assert receipt.total == Decimal("113.75")
    assert (result.evidence["total"].box[2] < 320) == leftwards


def test_one_arabic_word_on_an_english_page(engine, draw_rows):
    text = "Corner Cafe\nGreen tea  12.00\nسحلب  30.00\nTotal  42.00"
    assert text_of(draw_rows(text, leftwards=False), engine) == text


def test_numbers_and_latin_words_within_a_line(engine, draw_rows):
    text = "عصير Tropicana حجم 330 مل\nصدرت الفاتورة 15/08/2026"
    assert text_of(draw_rows(text), engine) == text


def test_a_latin_page_never_loads_the_arabic_model(draw, monkeypatch):
    monkeypatch.setattr(ArabicRecogniser, "__init__", lambda _: pytest.fail("it was loaded"))
    assert text_of(draw("Corner Cafe\nGreen tea  12.00"), PpOcr()) == "Corner Cafe\nGreen tea  12.00"


def test_the_model_is_small():
    assert MODEL.stat().st_size < 10_000_000


def test_a_second_recogniser_by_hub_id_from_the_cache(draw_rows, tmp_path, monkeypatch):
    constants = pytest.importorskip("huggingface_hub.constants")
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    with pytest.raises(SettingsError, match="cannot be had from Hugging Face"):
        load_engine("ppocr+someone/recogniser")
    repository, commit = tmp_path / "models--someone--recogniser", "0" * 40
    for folder in "refs", f"snapshots/{commit}":
        (repository / folder).mkdir(parents=True)
    (repository / "refs/main").write_text(commit)
    shutil.copy(MODEL, repository / "snapshots" / commit / "inference.onnx")
    assert text_of(draw_rows(SHORT), load_engine("ppocr+someone/recogniser")) == SHORT


def test_a_second_recogniser_in_a_folder_brings_its_dictionary(tmp_path):
    shutil.copy(MODEL, tmp_path / "cyrillic.onnx")
    (tmp_path / "keys.txt").write_text("а\nб\n", encoding="utf-8")
    with pytest.raises(SettingsError, match="dictionary of 2 characters"):
        load_engine(f"ppocr+{tmp_path}").read(np.zeros((32, 32, 3), np.uint8))


@pytest.mark.parametrize("name", ["ppocr+tesseract:ara", "tesseract:ara+eng"])
def test_tesseract_reads_arabic_in_order(draw_rows, name):
    if not shutil.which("tesseract") or b"ara" not in subprocess.check_output(["tesseract", "--list-langs"]).split():
        pytest.skip("needs Tesseract's Arabic")
    assert fold(text_of(draw_rows(SHORT), load_engine(name))) == fold(SHORT)


def test_a_wrong_second_recogniser_is_named(tmp_path):
    with pytest.raises(SettingsError, match="unknown second recogniser 'korean'"):
        load_engine("ppocr+korean")
    with pytest.raises(SettingsError, match=r"must hold one \.onnx recogniser, not 0"):
        load_engine(f"ppocr+{tmp_path}")
