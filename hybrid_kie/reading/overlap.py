"""Photos of one long receipt, top to bottom: dropping the lines that two of them both show."""

import re
from collections.abc import Sequence

import numpy as np
from rapidfuzz.distance import Indel

from hybrid_kie.schema import Line, Page

SKIP = -0.5  # the score for a line that only one of the two photos gave
LONGEST_OVERLAP = 200


def without_overlaps(pages: Sequence[Page]) -> list[Page]:
    """Each photo stays a page, so that boxes still point into it. Photos that share no lines are kept whole."""
    starts, ends = [0] * len(pages), [len(page.lines) for page in pages]
    for upper in range(len(pages) - 1):
        above, below = pages[upper].lines, pages[upper + 1].lines
        skipped = max(len(above) - LONGEST_OVERLAP, 0)
        if twins := _twins(above[skipped:], below[:LONGEST_OVERLAP]):
            # Cut in the middle of the overlap, away from both photos' edges.
            last, first = next(
                (pair for pair in twins[len(twins) // 2 :] if pair[0] + skipped >= starts[upper]), twins[-1]
            )
            ends[upper], starts[upper + 1] = skipped + last + 1, first + 1
    return [page.model_copy(update={"lines": page.lines[a:b]}) for page, a, b in zip(pages, starts, ends, strict=True)]


def _twins(above: Sequence[Line], below: Sequence[Line]) -> list[tuple[int, int]]:
    """Align the end of one photo with the start of the next, so that an item that recurs elsewhere is no twin."""
    if not above or not below:
        return []
    likeness = np.array([[_likeness(one.text, other.text) for other in below] for one in above])
    likeness[-1], likeness[:, 0] = likeness[-1].clip(0), likeness[:, 0].clip(0)  # an edge may cut through a line
    score = np.zeros((len(above) + 1, len(below) + 1))
    score[0] = SKIP * np.arange(len(below) + 1)
    for i, j in np.ndindex(likeness.shape):
        score[i + 1, j + 1] = max(score[i, j] + likeness[i, j], score[i, j + 1] + SKIP, score[i + 1, j] + SKIP)
    i, j = len(above), int(score[-1].argmax())
    twins = []
    while i and j:
        if score[i, j] == score[i - 1, j - 1] + likeness[i - 1, j - 1]:
            i, j = i - 1, j - 1
            twins += [(i, j)] * bool(likeness[i, j] > 0)
        elif score[i, j] == score[i - 1, j] + SKIP:
            i -= 1
        else:
            j -= 1
    return twins[::-1]


def _likeness(one: str, other: str) -> float:
    """From 1 for the same line to -1. Letters may be misread, but other digits most likely mean another line."""
    one, other = (re.sub(r"[\W_]", "", text.casefold()) for text in (one, other))
    if not one or not other:
        return 0.0 if one == other else -1.0
    likeness = max(1 - 5 * Indel.normalized_distance(one, other), -1)
    return likeness if re.findall(r"\d", one) == re.findall(r"\d", other) else min(likeness, -0.2)
