"""What the text says: PP-OCR's recogniser, on one strip for each core at a time."""

import threading
import unicodedata
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from hybrid_kie.ocr.ctc import decode
from hybrid_kie.ocr.engine import Pixels, Quad, TextBox
from hybrid_kie.ocr.runtime import compile_for_pixels, openvino, read_model
from hybrid_kie.ocr.strips import cut_strip
from hybrid_kie.schema import SettingsError

HEIGHT = 48
LOOK_ALIKES = dict(zip("。、‘’“”—–−·•【】《》〔〕", ".,''\"\"---··[]<>()", strict=True))


class Recogniser:
    def __init__(self, path: Path, characters: Sequence[str] | None = None, latin_only: bool = False) -> None:
        model = read_model(path)
        self._alphabet = ["", *(characters or _own_characters(model, path)), " "]
        if latin_only:
            model, self._alphabet = _keep_latin(model, self._alphabet)
        self._queue = openvino().AsyncInferQueue(compile_for_pixels(model, [127.5] * 3, [127.5] * 3, "THROUGHPUT"))
        self._queue.set_callback(lambda request, keep: keep(request.get_output_tensor().data[0].copy()))
        self._lock = threading.Lock()

    def read(self, image: Pixels, quads: Sequence[Quad]) -> list[TextBox]:
        steps: list[list[Any]] = [[] for _ in quads]
        with self._lock:
            for quad, found in zip(quads, steps, strict=True):
                self._queue.start_async(cut_strip(image, quad, HEIGHT)[None], found.append)
            self._queue.wait_all()
        return [decode(found[0], self._alphabet, quad) for quad, found in zip(quads, steps, strict=True)]


def _own_characters(model: Any, path: Path) -> list[str]:
    if not model.has_rt_info(["framework", "character"]):
        raise SettingsError(f"{path} lists no characters: put its dictionary beside it as a .txt file")
    return model.get_rt_info(["framework", "character"]).astype(str).removesuffix("\n").split("\n")


def _latin(char: str) -> str | None:
    """The character as a Latin receipt would print it, if it might."""
    if char and unicodedata.east_asian_width(char) == "F":
        char = unicodedata.normalize("NFKC", char)[0]
    char = LOOK_ALIKES.get(char, char)
    return char if char < "ƀ" or char in "ȘșȚțƠơƯư№™" or "Ḁ" <= char <= "ỹ" or "₠" <= char <= "₿" else None


def _keep_latin(model: Any, alphabet: list[str]) -> tuple[Any, list[str]]:
    """Cut the output layer to Latin characters, adding each wide look-alike's probability to its plain form."""
    ov = openvino()
    ops = ov.opset13
    kept = {index: plain for index, char in enumerate(alphabet) if (plain := _latin(char)) is not None}
    latin = list(dict.fromkeys(kept.values()))
    layers = model.get_ordered_ops()
    product, bias = (next(op for op in layers[::-1] if op.get_type_name() == kind) for kind in ("MatMul", "Add"))
    weights, offsets = (op.input_value(1).get_node().get_data()[..., list(kept)].copy() for op in (product, bias))
    scores = ops.softmax(ops.add(ops.matmul(product.input_value(0), weights, False, False), offsets), 2)
    merge = np.eye(len(latin), dtype=np.float32)[[latin.index(plain) for plain in kept.values()]]
    return ov.Model([ops.matmul(scores, merge, False, False)], model.get_parameters()), latin
