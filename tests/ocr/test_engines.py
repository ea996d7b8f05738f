"""Each engine against the real program. Those that are not installed are skipped."""

import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import yaml

from hybrid_kie.ocr import Tesseract, load_engine, quad_of
from hybrid_kie.ocr.models import default_models
from hybrid_kie.ocr.recogniser import characters_of
from hybrid_kie.ocr.runtime import read_model
from hybrid_kie.reading import read
from hybrid_kie.schema import ReadError, SettingsError

TEXT = "Corner Shop\nFresh orange juice  3.49\nWholemeal bread  2.95\nTotal to pay  6.44"


@pytest.fixture(scope="module", params=["ppocr", "tesseract", "paddleocr"])
def any_engine(request, engine):
    try:
        return engine if request.param == "ppocr" else load_engine(request.param)
    except SettingsError as error:
        pytest.skip(str(error))


@pytest.mark.parametrize("turn", [0, 90, 180])
def test_reads_a_page_whichever_way_up(any_engine, draw, turn):
    document = next(read(draw(TEXT, size=32).rotate(turn, expand=True), any_engine)).document
    assert (document.text, document.pages[0].rotation) == (TEXT, turn)


def test_reads_given_places_in_order(any_engine, draw):
    quads = [quad_of(490, 76, 590, 122), quad_of(300, 4, 400, 30), quad_of(20, 28, 240, 76)]
    boxes = any_engine.read_at(np.asarray(draw(TEXT, size=32)), quads)
    assert [box.text for box in boxes[::2]] == ["3.49", "Corner Shop"]
    assert boxes[1].confidence < 0.5
    assert any_engine.read_at(np.asarray(draw(TEXT)), []) == []


def test_blank_paper_has_no_text(any_engine):
    assert any_engine.read(np.full((200, 200, 3), 255, np.uint8)) == []


def test_threads_may_share_an_engine(engine, draw):
    images = [np.asarray(draw(f"Amount due today {n}.75", size=16)) for n in range(11, 15)]
    with ThreadPoolExecutor(4) as threads:
        texts = [[box.text for box in boxes] for boxes in threads.map(engine.read, images)]
    assert texts == [[f"Amount due today {n}.75"] for n in range(11, 15)]


def test_models_load_late_and_send_nothing():
    script = """if True:
        import sys
        sys.addaudithook(lambda event, _: print(event) if event in ("socket.connect", "socket.getaddrinfo") else None)
        import numpy
        from hybrid_kie.ocr import load_engine
        from hybrid_kie.reading import read
        engine = load_engine("ppocr")
        next(read(b"Total 1.00", engine))
        assert "openvino" not in sys.modules
        next(read(numpy.zeros((32, 32), "uint8"), engine))
        assert "openvino" in sys.modules and not any("telemetry" in name or ".ovc" in name for name in sys.modules)
    """
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, check=True).stdout == b""


@pytest.mark.parametrize("layout", ["dictionary", "export"])
def test_a_folder_brings_its_own_recogniser_and_alphabet(tmp_path, draw, layout):
    model = default_models().recogniser
    shouting = [char.upper()[0] for char in characters_of(read_model(model), model)]
    if layout == "dictionary":
        shutil.copy(model, tmp_path / "my_rec.onnx")
        (tmp_path / "keys.txt").write_text("\n".join(shouting) + "\n", encoding="utf-8")
    else:
        (folder := tmp_path / "my_rec_infer").mkdir()
        shutil.copy(model, folder / "inference.onnx")
        (folder / "inference.yml").write_text(yaml.safe_dump({"PostProcess": {"character_dict": shouting}}))
    assert [box.text for box in load_engine(tmp_path).read(np.asarray(draw("Corner Shop")))] == ["CORNER SHOP"]


def test_wrong_engines_are_named(tmp_path, monkeypatch):
    blank = np.zeros((32, 32, 3), np.uint8)
    with pytest.raises(SettingsError, match="unknown OCR engine 'easyocr'"):
        load_engine("easyocr")
    with pytest.raises(SettingsError, match="holds no PP-OCR model"):
        load_engine(tmp_path)
    shutil.copy(default_models().recogniser, tmp_path / "rec.onnx")
    (tmp_path / "keys.txt").write_text("a\nb\n")
    with pytest.raises(SettingsError, match="dictionary of 2 characters"):
        load_engine(tmp_path).read(blank)
    (tmp_path / "det.onnx").write_text("not a model")
    with pytest.raises(SettingsError, match="not a model that OpenVINO can read"):
        load_engine(tmp_path).read(blank)
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(SettingsError, match="install tesseract-ocr"):
        load_engine("tesseract")


@pytest.mark.skipif(not shutil.which("tesseract"), reason="needs the tesseract program")
def test_tesseract_names_a_missing_language(draw):
    with pytest.raises(ReadError, match="klingon"):
        Tesseract("klingon").read(np.asarray(draw("Total")))
