"""Plain image processing around text that is already found: cleaning it, and finding ink that was passed over."""

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from hybrid_kie.ocr import Pixels, Quad, TextBox, padded, quad_of, size_of
from hybrid_kie.reading.rows import lean_of


class Band:
    """The stretch of a page that holds some rows, as ink apart from paper and shadow."""

    def __init__(self, image: Pixels, wanted: Sequence[Quad], known: Sequence[Quad], text_height: int) -> None:
        """It is as tall as `wanted`, as wide as all `known` text, and shrunk to print of at most `text_height`."""
        height = max(float(np.median([size_of(quad)[1] for quad in wanted])), 4)
        across, down = np.array(known)[..., 0], np.array(wanted)[..., 1]
        self._origin = np.array([across.min() - 3 * height, down.min() - height]).clip(0).astype(int)
        (x0, y0), x1, y1 = self._origin, int(across.max() + 3 * height) + 1, int(down.max() + height) + 1
        grey = cv2.cvtColor(image[y0:y1, x0:x1], cv2.COLOR_RGB2GRAY)
        size = np.maximum(np.array(grey.shape[::-1]) * min(text_height / height, 1), 1).astype(int)
        self._zoom = size / grey.shape[::-1]
        grey = cv2.resize(grey, size.tolist(), interpolation=cv2.INTER_AREA)
        self._height = min(height, text_height)
        self._known = self.inside(known)
        paper = cv2.morphologyEx(cv2.blur(grey, (3, 3)), cv2.MORPH_CLOSE, self._window(0.6, 0.6))
        self._darkness = (1 - grey.astype(np.float32) / np.maximum(paper, 1)).clip(0)

    def inside(self, quads: Sequence[Quad]) -> list[Quad]:
        return [(quad - self._origin) * self._zoom for quad in quads]

    def on_page(self, boxes: Sequence[TextBox]) -> list[TextBox]:
        return [replace(box, quad=box.quad / self._zoom + self._origin) for box in boxes]

    def cleaned(self, bold: bool = False) -> Pixels:
        """Black on white, with faded print as dark as the rest. `bold` joins the dots of worn or dotted print."""
        darkness = cv2.GaussianBlur(self._darkness, (0, 0), max(self._height / 28, 0.6)) if bold else self._darkness
        window = self._window(1, 1)
        nearby = cv2.blur(cv2.dilate(darkness, window), window.shape)
        ink = darkness / np.maximum(nearby, 0.4 * nearby.max() + 1e-3) * (1.3 if bold else 1.1)
        return np.asarray(cv2.cvtColor((255 * (1 - ink.clip(0, 1))).astype(np.uint8), cv2.COLOR_GRAY2RGB), np.uint8)

    def stray_marks(self, darkest: float) -> list[Quad]:
        """Where on the page there is print-sized ink, on clear paper, that no known box covers.

        Some of it must be `darkest` times as dark as the print, which creases and the paper's edge are not.
        """
        covered = np.zeros(self._darkness.shape, np.uint8)
        for quad in self._known:
            cv2.fillConvexPoly(covered, quad.round().astype(np.int32), (1,))
        if not covered.any():
            return []
        printed = max(float(np.quantile(self._darkness[covered > 0][::7], 0.95)), 0.1)
        loose = np.where(covered, np.float32(0), self._darkness / printed)
        ink = cv2.morphologyEx((loose > darkest / 2).astype(np.uint8), cv2.MORPH_CLOSE, self._window(0.5, 0.05))
        lean, side = lean_of(self._known), int(self._height / 2)
        axes = np.array([[np.cos(lean), np.sin(lean)], [-np.sin(lean), np.cos(lean)]])
        marks = []
        for x, y, width, height, area in cv2.connectedComponentsWithStats(ink)[2][1:].tolist():
            if not (0.4 < height / self._height < 1.05 and width < 6 * self._height and area > 0.2 * width * height):
                continue
            own, around = (
                loose[y : y + height, x : x + width],
                loose[y : y + height, max(x - side, 0) : x + width + side],
            )
            if own.max() > darkest and around.sum() - own.sum() < 0.07 * height * 2 * side:
                level = padded(quad_of(-width / 2, -height / 2, width / 2, height / 2), 0.35, 0.22)
                marks.append((level @ axes + (x + width / 2, y + height / 2)) / self._zoom + self._origin)
        return marks[: len(self._known)]

    def _window(self, across: float, down: float) -> np.ndarray:
        return np.ones((int(down * self._height) | 1, int(across * self._height) | 1), np.uint8)
