"""Which text boxes share a printed row."""

from collections.abc import Sequence

import numpy as np

from hybrid_kie.ocr import Quad
from hybrid_kie.reading.paper import OVERLAP, TOLERANCE, Ends, Paper


def lean_of(quads: Sequence[Quad]) -> float:
    """The text's usual direction, in radians clockwise: a median in which long boxes count most."""
    corners = np.array(quads)
    along = corners[:, 1] - corners[:, 0] + corners[:, 2] - corners[:, 3]
    weights = (along**2).sum(1) + 1e-9
    return float(np.quantile(np.arctan2(along[:, 1], along[:, 0]), 0.5, weights=weights, method="inverted_cdf"))


def find_rows(quads: Sequence[Quad], flat: bool = False) -> list[list[int]]:
    """The quads' indices in rows, top to bottom and left to right. `flat` vouches that the rows are straight."""
    if not quads:
        return []
    ends = _level_ends(quads)
    paper = Paper(ends, flat)
    spans = np.column_stack([ends.left[:, 0], ends.right[:, 0]]).tolist()
    row_of = [[index] for index in range(len(quads))]
    links = np.flatnonzero(paper.miss < TOLERANCE)
    for link in links[np.argsort((paper.miss + 0.005 * paper.gap)[links])]:
        row, other = row_of[paper.before[link]], row_of[paper.after[link]]
        if row is not other and not any(_stacked(spans[i], spans[j]) for i in row for j in other):
            row += other
            for index in other:
                row_of[index] = row
    rows = [row for index, row in enumerate(row_of) if row[0] == index]
    rows.sort(key=lambda row: paper.level[row].mean())
    return [sorted(row, key=lambda index: sum(spans[index])) for row in rows]


def _level_ends(quads: Sequence[Quad]) -> Ends:
    lean, corners = lean_of(quads), np.array(quads)
    leans = corners[:, 0, 1] != corners[:, 1, 1]  # a level rectangle is how most OCRs box even leaning text
    corners = corners @ np.array([[np.cos(lean), -np.sin(lean)], [np.sin(lean), np.cos(lean)]])
    heights = np.hypot(*(corners[:, 3] - corners[:, 0] + corners[:, 2] - corners[:, 1]).T) / 2
    unit = float(np.median(heights)) or 1.0
    left, right = (corners[:, 0] + corners[:, 3]) / 2, (corners[:, 1] + corners[:, 2]) / 2
    return Ends(left / unit, right / unit, np.maximum(heights / unit, 0.5), leans)


def _stacked(one: list[float], other: list[float]) -> bool:
    """Whether two boxes cover the same stretch, and so cannot be on one row."""
    shared = min(one[1], other[1]) - max(one[0], other[0])
    return shared > min(OVERLAP, 0.6 * (one[1] - one[0]), 0.6 * (other[1] - other[0]))
