"""The user's own categories and packs: a linear model over a name's words and their letter sequences."""

from collections import defaultdict
from collections.abc import Mapping
from functools import lru_cache
from itertools import pairwise

from hybrid_kie.lexicon.profile import Weights
from hybrid_kie.rules.attributes.scan import Scan

_MOST_WORDS = 40
_NEGLIGIBLE = 0.015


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
        self._by_feature: dict[str, list[tuple[str, float]]] = defaultdict(list)
        for label, by_feature in weights.items():
            for feature, weight in by_feature.items():
                self._by_feature[feature].append((label, weight))
        self._votes = lru_cache(100_000)(self._cue_votes)

    def label(self, cues: list[str]) -> str | None:
        """The best label; none where nothing on the line speaks for any."""
        scores: dict[str, float] = defaultdict(float)
        for cue in cues:
            for label, weight in self._votes(cue):
                scores[label] += weight
        best = max(scores, key=scores.__getitem__, default="")
        return best if best and scores[best] > 0 else None

    def _cue_votes(self, cue: str) -> list[tuple[str, float]]:
        votes: dict[str, float] = defaultdict(float)
        for feature in features(cue):
            for label, weight in self._by_feature.get(feature, ()):
                votes[label] += weight
        return [(label, weight) for label, weight in votes.items() if abs(weight) > _NEGLIGIBLE]
