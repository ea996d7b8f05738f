"""Cutting a row of text out of a page."""

import cv2
import numpy as np

from hybrid_kie.ocr.engine import Pixels, Quad, quad_of, size_of


def cut_strip(image: Pixels, quad: Quad, height: int) -> Pixels:
    """The quad's pixels, level and `height` tall."""
    across, down = size_of(quad)
    width = int(np.clip(round(height * across / max(down, 1)), height // 3, height * 100))
    oversample = int(np.clip(round(down / height), 1, 4))  # warping alone would skip the dots of large print
    size = (width * oversample, height * oversample)
    to_page = cv2.getPerspectiveTransform(np.float32(quad_of(0, 0, *size) - 0.5), np.float32(quad - 0.5))
    flags = cv2.WARP_INVERSE_MAP | (cv2.INTER_CUBIC if down < height else cv2.INTER_LINEAR)
    strip = cv2.warpPerspective(image, to_page, size, flags=flags, borderMode=cv2.BORDER_REPLICATE)
    return strip if oversample == 1 else cv2.resize(strip, (width, height), interpolation=cv2.INTER_AREA)
