"""The Tesseract program, through its standard input and output."""

import csv
import io
import os
import shutil
import subprocess
from collections.abc import Sequence
from itertools import groupby

import cv2
import numpy as np
from PIL import Image

from hybrid_kie.ocr.engine import Pixels, Quad, TextBox, quad_of
from hybrid_kie.ocr.strips import cut_strip
from hybrid_kie.schema import ReadError, SettingsError

SIDES = 1200, 2400  # a page's shorter side is scaled to within these: Tesseract wants print about 30 pixels tall
LONGEST = 30_000  # it refuses a side over 32,767
ONE_BLOCK, ONE_LINE = "6", "7"  # page segmentation modes
TIMEOUT = 300


class Tesseract:
    def __init__(self, language: str = "eng") -> None:
        """`language` as Tesseract names it, such as "deu" or "eng+fra"."""
        if not shutil.which("tesseract"):
            raise SettingsError("the tesseract engine needs the tesseract program on the PATH: install tesseract-ocr")
        self._language = language

    def read(self, image: Pixels) -> list[TextBox]:
        short, long = sorted(image.shape[:2])
        zoom = min(float(np.clip(short, *SIDES)) / short, LONGEST / long, 3)
        size = max(round(image.shape[1] * zoom), 1), max(round(image.shape[0] * zoom), 1)
        page = cv2.resize(image, size, interpolation=cv2.INTER_AREA if zoom < 1 else cv2.INTER_CUBIC)
        words = self._words([Image.fromarray(page)], ONE_BLOCK)
        lines = groupby(words, lambda word: (word["block_num"], word["par_num"], word["line_num"]))
        return [box for _, line in lines for box in _boxes(list(line), zoom)]

    def read_at(self, image: Pixels, quads: Sequence[Quad]) -> list[TextBox]:
        strips = [Image.fromarray(cut_strip(image, quad, 48)) for quad in quads]
        words = self._words(strips, ONE_LINE) if strips else []
        boxes = []
        for number, quad in enumerate(quads, 1):
            own = [word for word in words if int(word["page_num"]) == number]
            confidence = sum(float(word["conf"]) for word in own) / max(len(own), 1) / 100
            boxes.append(TextBox(" ".join(word["text"] for word in own), quad, confidence))
        return boxes

    def _words(self, pages: list[Image.Image], mode: str) -> list[dict[str, str]]:
        tiff = io.BytesIO()
        pages[0].save(tiff, "TIFF", save_all=True, append_images=pages[1:], dpi=(300, 300))
        command = ["tesseract", "stdin", "stdout", "-l", self._language, "--psm", mode, "tsv"]
        environment = {"OMP_THREAD_LIMIT": "1", **os.environ}  # its threads mostly wait for each other
        try:
            done = subprocess.run(command, input=tiff.getvalue(), capture_output=True, env=environment, timeout=TIMEOUT)
        except subprocess.TimeoutExpired as error:
            raise ReadError(f"Tesseract did not finish in {TIMEOUT} seconds") from error
        if done.returncode:
            raise ReadError(f"Tesseract failed: {' '.join(done.stderr.decode(errors='replace').split())}")
        rows = csv.DictReader(done.stdout.decode().splitlines(), delimiter="\t", quoting=csv.QUOTE_NONE)
        return [row for row in rows if row["text"].strip()]


def _boxes(line: list[dict[str, str]], zoom: float) -> list[TextBox]:
    """Words come boxed tightly, so each is given the height and the lean of its line."""
    left, top, width, height = (np.array([int(w[key]) for w in line]) for key in ("left", "top", "width", "height"))
    across, down = left + width / 2, top + height / 2
    lean = np.polyfit(across, down, 1, w=width)[0] if np.ptp(across) > 6 * height.max() else 0.0
    middle, reach = np.median(down - lean * across), 0.7 * np.median(height)
    boxes = []
    for word, x0, x1 in zip(line, left, left + width, strict=True):
        quad = quad_of(x0, middle - reach, x1, middle + reach)
        quad[:, 1] += lean * quad[:, 0]
        boxes.append(TextBox(word["text"], quad / zoom, float(word["conf"]) / 100))
    return boxes
