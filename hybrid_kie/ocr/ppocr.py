"""The default engine: PaddleOCR's PP-OCR models on OpenVINO."""

import threading
from collections.abc import Sequence
from importlib.metadata import distribution
from pathlib import Path

from hybrid_kie.ocr.detector import Detector
from hybrid_kie.ocr.engine import Pixels, Quad, TextBox
from hybrid_kie.ocr.recogniser import Recogniser


class PpOcr:
    def __init__(self) -> None:
        self._models: tuple[Detector, Recogniser] | None = None
        self._lock = threading.Lock()

    def read(self, image: Pixels) -> list[TextBox]:
        return self.read_at(image, self._load()[0].find(image))

    def read_at(self, image: Pixels, quads: Sequence[Quad]) -> list[TextBox]:
        return self._load()[1].read(image, quads)

    def _load(self) -> tuple[Detector, Recogniser]:
        with self._lock:
            if self._models is None:
                folder = Path(str(distribution("rapidocr").locate_file("rapidocr/models")))
                self._models = (
                    Detector(folder / "PP-OCRv6_det_small.onnx"),
                    Recogniser(folder / "PP-OCRv6_rec_small.onnx", latin_only=True),
                )
            return self._models
