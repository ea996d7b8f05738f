"""The default engine: PaddleOCR's PP-OCR models on OpenVINO, and a recogniser for a second script."""

import threading
from collections.abc import Callable, Sequence
from copy import copy
from functools import cache
from typing import Generic, TypeVar

from hybrid_kie.ocr.detector import Detector
from hybrid_kie.ocr.engine import OcrEngine, Pixels, Quad, TextBox
from hybrid_kie.ocr.models import ARABIC, Models, default_models
from hybrid_kie.ocr.recogniser import Recogniser
from hybrid_kie.ocr.scripts import Scripts, StripReader, has_second_script

T = TypeVar("T")


class PpOcr:
    def __init__(self, models: Models | None = None, second: StripReader | None = None) -> None:
        """`second` reads another script, and sees every line. Without it, Arabic is read on pages that show some."""
        models = models or default_models()
        self._detector = _Lazy(lambda: Detector(models.detector))
        latin = _Lazy(lambda: Recogniser(models.recogniser, models.characters, models.tuned))
        self._scripts = _Lazy(lambda: Scripts(latin(), second or strip_reader(lambda: Recogniser(ARABIC))))
        self._expects_second = second is not None

    def read(self, image: Pixels) -> list[TextBox]:
        quads = self._detector().find(image)
        return self._scripts().read(image, quads, skim=True, expected=self._expects_second)

    def read_at(self, image: Pixels, quads: Sequence[Quad]) -> list[TextBox]:
        return self._scripts().read(image, quads, skim=False, expected=self._expects_second)


def suited_to(engine: OcrEngine, boxes: Sequence[TextBox]) -> OcrEngine:
    """The engine for more of the page that these boxes are from: only the page tells a lone ٥ from a 0."""
    if isinstance(engine, PpOcr) and has_second_script(boxes):
        engine = copy(engine)
        engine._expects_second = True
    return engine


def strip_reader(load: Callable[[], Recogniser]) -> StripReader:
    """Reads with a recogniser that is loaded on first use."""
    recogniser = _Lazy(load)
    return lambda image, quads: recogniser().read(image, quads)


class _Lazy(Generic[T]):
    """Makes its value on the first call, once however many threads ask."""

    def __init__(self, make: Callable[[], T]) -> None:
        self._make, self._lock = cache(make), threading.Lock()

    def __call__(self) -> T:
        with self._lock:
            return self._make()
