"""Plain image processing around text that is already found: cleaning it, and finding ink that was passed over."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import NDArray

from hybrid_kie.ocr import Pixels, Quad, padded, quad_of
from hybrid_kie.reading.rows import lean_of


def darkness_of(image: Pixels, text_height: float) -> NDArray[np.float32]:
    """How much darker than the paper around it each pixel is, from 0 to 1, so that shadows drop out."""
    grey = cv2.cvtColor(image, cv2.COLOR_RGB2GRAY)
    window = np.ones((int(text_height * 0.6) | 1,) * 2, np.uint8)
    paper = cv2.morphologyEx(cv2.blur(grey, (3, 3)), cv2.MORPH_CLOSE, window)
    return (1 - grey.astype(np.float32) / np.maximum(paper, 1)).clip(0).astype(np.float32)


def cleaned(darkness: NDArray[np.float32], text_height: float, bold: bool = False) -> Pixels:
    """Black on white, with faded print as dark as the rest. `bold` joins the dots of worn or dot-matrix print."""
    if bold:
        darkness = np.asarray(cv2.GaussianBlur(darkness, (0, 0), max(text_height / 28, 0.6)), np.float32)
    reach = int(text_height) | 1
    nearby = cv2.blur(cv2.dilate(darkness, np.ones((reach, reach), np.uint8)), (reach, reach))
    ink = darkness / np.maximum(nearby, 0.4 * nearby.max() + 1e-3) * (1.3 if bold else 1.1)
    return np.asarray(cv2.cvtColor((255 * (1 - ink.clip(0, 1))).astype(np.uint8), cv2.COLOR_GRAY2RGB), np.uint8)


def stray_marks(darkness: NDArray[np.float32], known: Sequence[Quad], text_height: float) -> list[Quad]:
    """Boxes around print-sized ink that no known box covers, such as a lone digit."""
    covered = np.zeros(darkness.shape, np.uint8)
    for quad in known:
        cv2.fillConvexPoly(covered, quad.round().astype(np.int32), (1,))
    if not covered.any():
        return []
    ink = (darkness > max(0.4 * float(np.quantile(darkness[covered > 0][::7], 0.95)), 0.08)).astype(np.uint8)
    joined = cv2.morphologyEx(
        ink * (1 - covered), cv2.MORPH_CLOSE, np.ones((max(int(text_height / 14), 1), int(text_height / 2) | 1))
    )
    lean = lean_of(known)
    axes = np.array([[np.cos(lean), np.sin(lean)], [-np.sin(lean), np.cos(lean)]])
    marks = []
    for x, y, width, height, area in cv2.connectedComponentsWithStats(joined)[2][1:].tolist():
        if 0.4 < height / text_height < 1.05 and width < 6 * text_height and area > 0.2 * width * height:
            level = padded(quad_of(-width / 2, -height / 2, width / 2, height / 2), 0.35, 0.22)
            marks.append(level @ axes + (x + width / 2, y + height / 2))
    return marks
