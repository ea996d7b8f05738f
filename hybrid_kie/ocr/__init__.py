"""OCR engines: pixels to text boxes."""

from hybrid_kie.ocr.engine import OcrEngine, Pixels, Quad, TextBox, quad_of, size_of
from hybrid_kie.ocr.ppocr import PpOcr


def load_engine(name_or_folder: str = "ppocr") -> OcrEngine:
    return PpOcr()


__all__ = ["OcrEngine", "Pixels", "Quad", "TextBox", "load_engine", "quad_of", "size_of"]
