"""Second looks at some of a scan's lines, cheapest first."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import cv2
import numpy as np

from hybrid_kie.ocr import OcrEngine, Pixels, Quad, TextBox, padded, size_of
from hybrid_kie.reading.ink import cleaned, darkness_of, stray_marks
from hybrid_kie.reading.scan import Scan, is_text

TEXT_HEIGHT = 40  # pixels; larger print is shrunk to this before it is cleaned
SURE = 0.995


class Band:
    """The stretch of the page that holds some rows, cut out. Its methods take and give the page's own positions."""

    def __init__(self, scan: Scan, suspects: Sequence[TextBox], engine: OcrEngine) -> None:
        self._engine = engine
        height = float(np.median([size_of(box.quad)[1] for box in suspects]))
        across = np.concatenate([box.quad[:, 0] for row in scan.rows for box in row])
        down = np.concatenate([box.quad[:, 1] for box in suspects])
        self._origin = np.array([across.min() - 3 * height, down.min() - height]).clip(0).astype(int)
        (x0, y0), x1, y1 = self._origin, int(across.max() + 3 * height) + 1, int(down.max() + height) + 1
        self._zoom = min(TEXT_HEIGHT / height, 1)
        crop = cv2.resize(scan.pixels()[y0:y1, x0:x1], None, fx=self._zoom, fy=self._zoom, interpolation=cv2.INTER_AREA)
        self._height = height * self._zoom
        self._darkness = darkness_of(np.asarray(crop), self._height)
        self._clean = cleaned(self._darkness, self._height)

    def read_at(self, quads: Sequence[Quad], bold: bool = False) -> list[TextBox]:
        image: Pixels = cleaned(self._darkness, self._height, bold=True) if bold and quads else self._clean
        return self._on_page(self._engine.read_at(image, self._in_band(quads)))

    def read_afresh(self) -> list[TextBox]:
        return self._on_page(self._engine.read(self._clean))

    def stray_figures(self, known: Sequence[TextBox]) -> list[TextBox]:
        marks = stray_marks(self._darkness, self._in_band([box.quad for box in known]), self._height)
        found = self._on_page(self._engine.read_at(self._clean, marks[: len(known)]))
        return [box for box in found if box.confidence > 0.8 and _has_digit(box)]

    def _in_band(self, quads: Sequence[Quad]) -> list[Quad]:
        return [(quad - self._origin) * self._zoom for quad in quads]

    def _on_page(self, boxes: Sequence[TextBox]) -> list[TextBox]:
        return [replace(box, quad=box.quad / self._zoom + self._origin) for box in boxes]


def second_looks(scan: Scan, lines: Sequence[int], engine: OcrEngine) -> Iterator[Scan]:
    """Each differs from the scan only on or between those lines of its page."""
    rows = [scan.rows[line] for line in lines]
    suspects = [box for row in rows for box in row]
    everything = [box for row in scan.rows for box in row]
    band = Band(scan, suspects, engine)

    def swapped(old: Sequence[TextBox], new: Sequence[TextBox], extra: Sequence[TextBox]) -> Scan:
        better = {box: again for box, again in zip(old, new, strict=True) if is_text(again)}
        return replace(scan, boxes=[*(better.get(box, box) for box in everything), *extra])

    # Figures, cleaned and with room for a sign beside them; and figures that the detector passed over.
    figures = {box: _with_room(box, row) for row in rows for box in row if _has_digit(box) or box.confidence < 0.8}
    again = band.read_at(list(figures.values()))
    strays = band.stray_figures([*everything, *again])
    yield swapped(list(figures), again, strays)

    # Figures still in doubt, bolder and larger.
    pairs = dict(zip(figures, again, strict=True))
    unsure = [old for old, new in pairs.items() if old.text != new.text or min(old.confidence, new.confidence) < SURE]
    yield swapped(unsure, band.read_at([padded(box.quad, 0.05, -0.08) for box in unsure], bold=True), strays)

    # Everything found anew, in case the first boxes were cut or joined wrongly.
    top, bottom = min(box.quad[:, 1].min() for box in suspects), max(box.quad[:, 1].max() for box in suspects)
    others = [box for box in everything if box not in suspects]
    fresh = [box for box in band.read_afresh() if is_text(box) and top < box.quad[:, 1].mean() < bottom]
    fresh = [box for box in fresh if not _touches(box, others)]
    kept = [box for box in [*suspects, *strays] if not _touches(box, fresh)]
    yield replace(scan, boxes=[*others, *fresh, *kept])


def _has_digit(box: TextBox) -> bool:
    return any(map(str.isdigit, box.text))


def _with_room(box: TextBox, row: Sequence[TextBox]) -> Quad:
    """The box widened by up to its height on each side, and at most half way to its neighbours."""
    place, height = row.index(box), size_of(box.quad)[1]
    before = (box.quad[0, 0] - row[place - 1].quad[1, 0]) / 2 if place else height
    after = (row[place + 1].quad[0, 0] - box.quad[1, 0]) / 2 if place + 1 < len(row) else height
    left, right = (padded(box.quad, min(max(room / height, 0), 0.8), 0) for room in (before, after))
    return np.array([left[0], right[1], right[2], left[3]])


def _touches(box: TextBox, others: Sequence[TextBox]) -> bool:
    """Whether the box holds some of the same print as one of the others."""
    core = padded(box.quad, -0.2, -0.3).astype(np.float32)
    return any(cv2.intersectConvexConvex(core, padded(o.quad, -0.2, -0.3).astype(np.float32))[0] > 0 for o in others)
