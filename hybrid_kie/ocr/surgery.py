"""Changes to the default recogniser's graph that make it cheaper to run. Its weights stay as they are."""

import unicodedata
from typing import Any

import numpy as np

from hybrid_kie.ocr.runtime import openvino

LOOK_ALIKES = dict(zip("。、‘’“”—–−•【】《》〔〕", ".,''\"\"---·[]<>()", strict=True))


def allow_any_height(model: Any) -> None:
    """The model averages three rows of features into one. Averaging all there are lets a strip be lower."""
    ops = openvino().opset13
    pool = next(op for op in model.get_ops() if op.get_type_name() == "AvgPool")
    row = ops.reduce_mean(pool.input_value(0), np.array([2]), keep_dims=True)
    pool.output(0).replace(ops.avg_pool(row, [1, 2], [0, 0], [0, 0], [1, 2], exclude_pad=True).output(0))
    model.reshape([1, 3, -1, -1])


def keep_latin(model: Any, alphabet: list[str]) -> tuple[Any, list[str]]:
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


def _latin(char: str) -> str | None:
    """The character as a Latin receipt would print it, if it might."""
    if char and unicodedata.east_asian_width(char) == "F":
        char = unicodedata.normalize("NFKC", char)[0]
    char = LOOK_ALIKES.get(char, char)
    return char if char < "ƀ" or char in "ȘșȚțƠơƯư№™" or "Ḁ" <= char <= "ỹ" or "₠" <= char <= "₿" else None
