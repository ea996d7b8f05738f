"""Cutting a row of text out of a page."""

import cv2
import numpy as np

from hybrid_kie.ocr.engine import Pixels, Quad, quad_of, size_of


def cut_strip(image: Pixels, quad: Quad, height: int, width: int | None = None) -> Pixels:
    """The quad's pixels, level and `height` tall; in proportion unless `width` is given."""
    across, down = size_of(quad)
    width = width or min(max(round(height * across / max(down, 1)), height // 3), height * 100)
    oversample = min(max(round(down / height + 0.2), 1), 4)  # warping alone would skip the dots of large print
    size = (width * oversample, height * oversample)
    corners = (quad_of(0, 0, *size) - 0.5).astype(np.float32), (quad - 0.5).astype(np.float32)
    flags = cv2.WARP_INVERSE_MAP | (cv2.INTER_CUBIC if down < height else cv2.INTER_LINEAR)
    strip = cv2.warpPerspective(
        image, cv2.getPerspectiveTransform(*corners), size, flags=flags, borderMode=cv2.BORDER_REPLICATE
    )
    return np.asarray(cv2.resize(strip, (width, height), interpolation=cv2.INTER_AREA), np.uint8)
