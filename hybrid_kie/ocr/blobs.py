"""From a detector's heat map to leaning boxes."""

import math

import cv2
import numpy as np
from numpy.typing import NDArray

from hybrid_kie.ocr.engine import Quad, quad_of

INK, SURE = 0.3, 0.5  # least probability of a text pixel, and of a blob on average
UNCLIP = 1.6  # the model marks the core of a line; this grows it back
LONG = 3  # a blob this many times longer than thick has a direction of its own


def quads_in(heat: NDArray[np.float32]) -> list[Quad]:
    mask = cv2.dilate((heat > INK).astype(np.uint8), np.ones((2, 2), np.uint8))
    blobs = []
    for contour in cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        x, y, width, height = cv2.boundingRect(contour)
        inside = np.zeros((height, width), np.uint8)
        cv2.drawContours(inside, [contour], 0, (1,), cv2.FILLED, offset=(-x, -y))
        weights = heat[y : y + height, x : x + width] * inside
        if min(width, height) >= 3 and weights.sum() >= SURE * np.count_nonzero(inside):
            blobs.append((contour[:, 0].astype(float), *_axis(weights)))
    leans = [lean for _, lean, stretch in blobs if stretch > LONG]
    usual = float(np.median(leans)) if leans else 0.0
    return [_grown(outline, lean if stretch > LONG else usual) for outline, lean, stretch in blobs]


def _axis(weights: NDArray[np.float32]) -> tuple[float, float]:
    """A blob's lean, within 45° of level, and how many times longer than thick it is."""
    m = cv2.moments(weights)
    spread, mean = math.hypot(m["mu20"] - m["mu02"], 2 * m["mu11"]), m["mu20"] + m["mu02"]
    angle = math.atan2(2 * m["mu11"], m["mu20"] - m["mu02"]) / 2
    return (angle + math.pi / 4) % (math.pi / 2) - math.pi / 4, math.sqrt((mean + spread) / max(mean - spread, 1e-6))


def _grown(outline: NDArray[np.float64], lean: float) -> Quad:
    axes = np.array([[math.cos(lean), math.sin(lean)], [-math.sin(lean), math.cos(lean)]])
    level = outline @ axes.T
    (x0, y0), (x1, y1) = level.min(0), level.max(0)
    margin = UNCLIP * (x1 - x0) * (y1 - y0) / (2 * (x1 - x0 + y1 - y0))
    return quad_of(x0 - margin, y0 - margin, x1 + margin, y1 + margin) @ axes
