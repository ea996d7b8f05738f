"""The default engine: PaddleOCR's PP-OCR models on OpenVINO."""

import threading
from collections.abc import Sequence

from hybrid_kie.ocr.detector import Detector
from hybrid_kie.ocr.engine import Pixels, Quad, TextBox
from hybrid_kie.ocr.models import Models, default_models
from hybrid_kie.ocr.recogniser import Recogniser


class PpOcr:
    def __init__(self, models: Models | None = None) -> None:
        self._models = models or default_models()
        self._loaded: tuple[Detector, Recogniser] | None = None
        self._lock = threading.Lock()

    def read(self, image: Pixels) -> list[TextBox]:
        detector, recogniser = self._load()
        return recogniser.skim(image, detector.find(image))

    def read_at(self, image: Pixels, quads: Sequence[Quad]) -> list[TextBox]:
        _, recogniser = self._load()
        return recogniser.read(image, quads)

    def _load(self) -> tuple[Detector, Recogniser]:
        with self._lock:
            if self._loaded is None:
                models = self._models
                self._loaded = Detector(models.detector), Recogniser(models.recogniser, models.characters, models.tuned)
            return self._loaded
