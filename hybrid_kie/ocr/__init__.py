"""OCR engines: pixels to text boxes."""

from collections.abc import Callable
from pathlib import Path

from hybrid_kie.ocr.engine import OcrEngine, Pixels, Quad, TextBox, padded, quad_of, size_of
from hybrid_kie.ocr.models import models_in
from hybrid_kie.ocr.paddle import PaddleOcr
from hybrid_kie.ocr.ppocr import PpOcr, suited_to
from hybrid_kie.ocr.second import second_reader
from hybrid_kie.ocr.tesseract import Tesseract
from hybrid_kie.schema import SettingsError

ENGINES: dict[str, Callable[[], OcrEngine]] = {"ppocr": PpOcr, "paddleocr": PaddleOcr, "tesseract": Tesseract}


def load_engine(name_or_folder: str | Path = "ppocr") -> OcrEngine:
    """One of `ENGINES`, or the default one with a folder of PP-OCR models. Models load on first use.

    "tesseract:ara+eng" names Tesseract's languages. "ppocr+NAME" puts another recogniser in place of the Arabic one.
    """
    if isinstance(name := name_or_folder, str):
        if name in ENGINES:
            return ENGINES[name]()
        if name.startswith("tesseract:"):
            return Tesseract(name.removeprefix("tesseract:"))
        if name.startswith("ppocr+"):
            return PpOcr(second=second_reader(name.removeprefix("ppocr+")))
    if name_or_folder and (folder := Path(name_or_folder).expanduser()).is_dir():
        return PpOcr(models_in(folder))
    raise SettingsError(f"unknown OCR engine '{name_or_folder}': give {', '.join(ENGINES)} or a folder of models")


__all__ = [
    "ENGINES",
    "OcrEngine",
    "PaddleOcr",
    "Pixels",
    "PpOcr",
    "Quad",
    "Tesseract",
    "TextBox",
    "load_engine",
    "padded",
    "quad_of",
    "size_of",
    "suited_to",
]
