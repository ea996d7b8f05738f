"""Where the text is: PP-OCR's detector, run at the size that the print calls for."""

import math
import threading
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

from hybrid_kie.ocr.engine import Pixels, Quad, size_of
from hybrid_kie.ocr.runtime import compile_for_pixels, read_model

FIRST_AREA = 600_000  # pixels of the first look
MIN_SIDE = 480  # a long receipt is never shrunk narrower than this
MAX_ZOOM = 2.5
SMALL_PRINT, GOOD_PRINT = 12, 18  # heights of a text box as the detector sees it
INK, SURE = 0.3, 0.5  # least probability of a text pixel, and of a box on average
UNCLIP = 1.6  # the model marks the core of a line; this grows it back


class Detector:
    def __init__(self, path: Path) -> None:
        self._request = compile_for_pixels(read_model(path), [127.5] * 3, [127.5] * 3, "LATENCY").create_infer_request()
        self._lock = threading.Lock()

    def find(self, image: Pixels) -> list[Quad]:
        height, width = image.shape[:2]
        scale = min(max(math.sqrt(FIRST_AREA / (height * width)), min(MIN_SIDE / min(height, width), 1)), MAX_ZOOM)
        quads = self._find_at(image, scale)
        if not quads:
            return quads
        print_size = float(np.median([min(size_of(quad)) for quad in quads]))
        if print_size * scale >= SMALL_PRINT:
            return quads
        corners = np.concatenate(quads)
        x0, y0 = np.maximum(corners.min(0) - 4 * print_size, 0).astype(int)
        x1, y1 = (corners.max(0) + 4 * print_size).astype(int)
        return [quad + np.array([x0, y0]) for quad in self._find_at(image[y0:y1, x0:x1], GOOD_PRINT / print_size)]

    def _find_at(self, image: Pixels, scale: float) -> list[Quad]:
        size = np.array(image.shape[1::-1])
        seen = np.maximum(np.round(size * scale / 32), 1).astype(int) * 32
        small = cv2.resize(image, seen.tolist(), interpolation=cv2.INTER_AREA if scale < 0.7 else cv2.INTER_LINEAR)
        with self._lock:
            heat = self._request.infer(small[None])[0][0, 0]
        return [quad * size / seen for quad in _quads(heat)]


def _quads(heat: NDArray[np.float32]) -> list[Quad]:
    mask = cv2.dilate((heat > INK).astype(np.uint8), np.ones((2, 2), np.uint8))
    blobs = []
    for contour in cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        x, y, w, h = cv2.boundingRect(contour)
        inside = mask[y : y + h, x : x + w] * 0
        cv2.drawContours(inside, [contour], 0, 1, cv2.FILLED, offset=(-x, -y))
        weights = heat[y : y + h, x : x + w] * inside
        if min(w, h) >= 3 and weights.sum() >= SURE * np.count_nonzero(inside):
            blobs.append((contour[:, 0].astype(float), *_axis(weights)))
    # A short blob has no direction of its own, so it takes that of the long ones.
    long = [angle for _, angle, stretch in blobs if stretch > 3 and abs(angle) < math.pi / 4]
    usual = float(np.median(long)) if long else 0.0
    return [_grown(points, angle if stretch > 3 else usual) for points, angle, stretch in blobs]


def _axis(weights: NDArray[np.float32]) -> tuple[float, float]:
    """A blob's lean, within 45° of level, and how many times longer than thick it is."""
    m = cv2.moments(weights)
    spread, mean = math.hypot(m["mu20"] - m["mu02"], 2 * m["mu11"]), m["mu20"] + m["mu02"]
    angle = math.atan2(2 * m["mu11"], m["mu20"] - m["mu02"]) / 2
    return (angle + math.pi / 4) % (math.pi / 2) - math.pi / 4, math.sqrt((mean + spread) / max(mean - spread, 1e-6))


def _grown(points: NDArray[np.float64], angle: float) -> Quad:
    axes = np.array([[math.cos(angle), math.sin(angle)], [-math.sin(angle), math.cos(angle)]])
    level = points @ axes.T
    (x0, y0), (x1, y1) = level.min(0), level.max(0)
    margin = UNCLIP * (x1 - x0) * (y1 - y0) / (2 * (x1 - x0 + y1 - y0))
    x0, y0, x1, y1 = x0 - margin, y0 - margin, x1 + margin, y1 + margin
    return np.array([(x0, y0), (x1, y0), (x1, y1), (x0, y1)]) @ axes
