"""The user's own categories and packs: a linear model over a name's words and their letter sequences."""

from collections.abc import Mapping
from functools import lru_cache
from itertools import pairwise

import numpy as np

from hybrid_kie.lexicon.profile import Weights
from hybrid_kie.rules.attributes.scan import Scan

_MOST_WORDS = 40


def cues(scan: Scan) -> list[str]:
    """A line's words, its pairs of words, and what the lexicons make of it. Only a word has no space in it."""
    words = [token.key for token in scan.printed[:_MOST_WORDS] if token.kind == "w"]
    found = [*words, *map(" ".join, pairwise(["^", *words]))]
    found += [f"means {token.reading.key}" for token in scan.tokens[:_MOST_WORDS] if token.reading.known]
    if scan.category:
        found += [f"category {scan.category}", f"category {scan.category} {bool(scan.brand)}"]
    if scan.brand:
        found.append(f"brand {scan.brand[1].name}")
    if scan.weight:
        found += [f"unit {scan.weight.unit}", f"size {scan.weight.unit} {scan.weight.value.adjusted()}"]
    return found


def features(cue: str) -> list[str]:
    """A word also counts by its runs of three and four letters, which other spellings of it share."""
    word = f"<{cue}>"
    if " " in cue or len(cue) > 30:
        return [cue]
    return [word, *(word[at : at + size] for size in (3, 4) if size < len(word) for at in range(len(word) - size + 1))]


class Labeller:
    def __init__(self, weights: Mapping[str, Weights]) -> None:
        self._labels = list(weights)
        known = dict.fromkeys(feature for by_feature in weights.values() for feature in by_feature)
        self._row_of = {feature: row for row, feature in enumerate(known)}
        self._weights = np.zeros((len(known), len(weights)), np.float32)
        for column, by_feature in enumerate(weights.values()):
            self._weights[[self._row_of[feature] for feature in by_feature], column] = list(by_feature.values())
        self._rows = lru_cache(100_000)(self._cue_rows)

    def label(self, cues: list[str]) -> str | None:
        """The best label; none where nothing on the line speaks for any."""
        scores = self._weights.take([row for cue in cues for row in self._rows(cue)], axis=0).sum(axis=0)
        best = scores.argmax()
        return (self._labels[best] or None) if scores[best] > 0 else None

    def _cue_rows(self, cue: str) -> tuple[int, ...]:
        return tuple([row for row in map(self._row_of.get, features(cue)) if row is not None])
