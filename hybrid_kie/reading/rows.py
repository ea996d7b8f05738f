"""Which text boxes share a printed row, on paper that leans, recedes and curls.

The paper's shape is a smooth field: how far a row has sunk at each point. Every box measures it a little, by its
own lean. So does every pair of boxes known to share a row. Near neighbours are paired first; they sharpen the
field, which then carries across the wide gaps, such as that between an item and its price.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from hybrid_kie.ocr import Quad

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]

# Lengths are in text heights.
LEAN_NOISE = 0.2  # error of a box's rise from end to end
LINK_NOISE = 0.15  # misalignment of two boxes on one row
TOLERANCE = 0.55  # the most that they may be misaligned
REACH = 3.0  # the most that an uncorrected row may sink across a gap
KNOT_SPACING = 6.0


def lean_of(quads: Floats) -> float:
    """The text's usual direction, in radians clockwise: the median, weighted by length."""
    along = quads[:, 1] - quads[:, 0] + quads[:, 2] - quads[:, 3]
    angles = np.arctan2(along[:, 1], along[:, 0])
    return float(np.quantile(angles, 0.5, weights=np.hypot(*along.T) ** 2 + 1e-9, method="inverted_cdf"))


def find_rows(quads: Sequence[Quad], flat: bool = False) -> list[list[int]]:
    """The quads' indices in rows, top to bottom and left to right."""
    if not len(quads):
        return []
    corners = np.array(quads)
    lean = lean_of(corners)
    corners = corners @ np.array([[np.cos(lean), -np.sin(lean)], [np.sin(lean), np.cos(lean)]])
    heights = np.hypot(*(corners[:, 3] - corners[:, 0] + corners[:, 2] - corners[:, 1]).T) / 2
    unit = max(float(np.median(heights)), 1e-6)
    corners, heights = corners / unit, heights / unit
    left, right = (corners[:, 0] + corners[:, 3]) / 2, (corners[:, 1] + corners[:, 2]) / 2
    a, b = _neighbours(left, right, heights)
    at_left, at_right = np.split(_basis(np.concatenate([left, right])) * (not flat), 2)
    own, own_rise = (at_right - at_left) / LEAN_NOISE, (right - left)[:, 1] / LEAN_NOISE
    across, rise = at_left[b] - at_right[a], left[b, 1] - right[a, 1]
    gap = np.maximum(left[b, 0] - right[a, 0], 0)
    size = np.sqrt(heights[a] * heights[b])
    base, base_target = own.T @ own + np.eye(own.shape[1]), own.T @ own_rise
    shape = np.linalg.solve(base, base_target)
    for widest in (2, 5, 10, 20, np.inf, np.inf, np.inf):
        miss = np.abs(rise - across @ shape) / size
        use = np.flatnonzero((miss < TOLERANCE) & (gap < widest))
        use = _mutual(use, a, b, gap + 3 * miss)
        w = np.exp(-((miss[use] / 0.4) ** 2)) / (LINK_NOISE * size[use]) ** 2
        shape = np.linalg.solve(base + across[use].T * w @ across[use], base_target + across[use].T * w @ rise[use])
    miss = np.abs(rise - across @ shape) / size
    level = (left[:, 1] - at_left @ shape + right[:, 1] - at_right @ shape) / 2
    rows = {i: [i] for i in range(len(quads))}
    x0, x1 = left[:, 0].tolist(), right[:, 0].tolist()
    for k in np.argsort(miss + gap * 0.005):
        one, other = rows[a[k]], rows[b[k]]
        if miss[k] > TOLERANCE or one is other:
            continue
        if any(
            min(x1[i], x1[j]) - max(x0[i], x0[j]) > min(1.2, 0.6 * min(x1[i] - x0[i], x1[j] - x0[j]))
            for i in one
            for j in other
        ):
            continue
        one += other
        rows.update(dict.fromkeys(other, one))
    unique = {id(row): row for row in rows.values()}.values()
    return [sorted(row, key=lambda i: x0[i] + x1[i]) for row in sorted(unique, key=lambda row: level[row].mean())]


def _neighbours(left: Floats, right: Floats, heights: Floats) -> tuple[Ints, Ints]:
    gap = left[None, :, 0] - right[:, None, 0]
    rise = np.abs(left[None, :, 1] - right[:, None, 1])
    middle = left[:, 0] + right[:, 0]
    return np.nonzero((gap > -1.2) & (middle[None] > middle[:, None]) & (rise < heights[None] + 0.15 * gap))


def _mutual(use: Ints, a: Ints, b: Ints, cost: Floats) -> Ints:
    use = use[np.argsort(cost[use])]
    return use[np.intersect1d(np.unique(a[use], return_index=True)[1], np.unique(b[use], return_index=True)[1])]


def _basis(points: Floats) -> Floats:
    low, high = points.min(0), points.max(0)
    half = max((high[0] - low[0]) / 2, 1)
    x = (points[:, 0] - (low[0] + high[0]) / 2) / half
    y = (points[:, 1] - (low[1] + high[1]) / 2) / max((high[1] - low[1]) / 2, half)
    knots = np.arange(low[1], high[1] + KNOT_SPACING, KNOT_SPACING)
    bumps = np.exp(-(((points[:, 1, None] - knots) / KNOT_SPACING) ** 2))
    down = np.column_stack([np.ones_like(y), y, 0.4 * bumps])
    return half * np.hstack(
        [down * (spread * x**power)[:, None] for power, spread in ((1, 0.03), (2, 0.012), (3, 0.006))]
    )
