"""From a recogniser's probabilities, step by step along a strip, to text."""

from collections.abc import Sequence
from itertools import pairwise
from statistics import fmean, median

import numpy as np
from numpy.typing import NDArray

from hybrid_kie.ocr.engine import Quad, TextBox

DOUBT = 0.02  # least probability of a runner-up
SPACE = 0.15  # least probability of a space between words: the model is too shy of them
IN_FIGURES = frozenset("0123456789.,")
ARABIC = frozenset(map(chr, range(0x600, 0x700)))


def decode(steps: NDArray[np.float32], alphabet: Sequence[str], quad: Quad) -> TextBox:
    """`steps` is steps × classes, and `alphabet[0]` is the blank, ""."""
    best = _with_spaces(steps.argmax(1), steps, alphabet)
    starts = np.flatnonzero(np.diff(best, prepend=-1)).tolist()
    runs = [(start, end) for start, end in zip(starts, [*starts[1:], len(best)], strict=True) if best[start]]
    inked = [i for i, (start, _) in enumerate(runs) if alphabet[best[start]] != " "]
    if not inked:
        return TextBox("", quad, 0.0)
    runs = runs[inked[0] : inked[-1] + 1]
    text = "".join(alphabet[best[start]] for start, _ in runs)
    sureness = steps.max(1).tolist()
    peaks = [max(range(start, end), key=sureness.__getitem__) for start, end in runs]
    runners_up = {}
    for index, peak in enumerate(peaks):
        if sureness[peak] < 1 - DOUBT and text[index] != " ":
            others = np.argsort(-steps[peak])[1:4]
            if found := [(alphabet[c], round(float(steps[peak, c]), 3)) for c in others if steps[peak, c] >= DOUBT]:
                runners_up[index] = found
    confidence = fmean([sureness[peak] for peak, char in zip(peaks, text, strict=True) if char != " "])
    centres = [(start + end) / 2 / len(best) for start, end in runs]
    return TextBox(text, quad, confidence, _spans(text, centres), runners_up)


def _with_spaces(best: NDArray[np.intp], steps: NDArray[np.float32], alphabet: Sequence[str]) -> NDArray[np.intp]:
    """Turn blank steps that may well be spaces into spaces, except within a number or amid Arabic."""
    space, printed = alphabet.index(" "), np.flatnonzero(best)
    for step in np.flatnonzero((best == 0) & (steps[:, space] > SPACE)):
        after = int(np.searchsorted(printed, step))
        around = {alphabet[best[index]] for index in printed[max(after - 1, 0) : after + 1]}
        if not around <= IN_FIGURES | ARABIC:
            best[step] = space
    return best


def _spans(text: str, centres: list[float]) -> list[tuple[float, float]]:
    """A character reaches half way to its neighbours, or half a pitch; a space takes what is left between."""
    pitches = [b - a for a, b, x, y in zip(centres, centres[1:], text, text[1:], strict=False) if " " not in (x, y)]
    reach = 0.6 * median(pitches) if pitches else 0.5 / len(text)
    inked = [index for index, char in enumerate(text) if char != " "]
    at = [centres[index] for index in inked]
    fences = [0.0, *((a + b) / 2 for a, b in pairwise(at)), 1.0]
    spans: list[tuple[float, float]] = []
    for n, index in enumerate(inked):
        start, end = max(fences[n], at[n] - reach), min(fences[n + 1], at[n] + reach)
        if spans:
            spans += [(spans[-1][1], start)] * (index - len(spans))
        spans.append((start, end))
    return spans
