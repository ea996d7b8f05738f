"""Fitting the two kinds of linear model in a profile."""

import random
from collections import Counter
from collections.abc import Sequence

import numpy as np

from hybrid_kie.lexicon.profile import Weights

_PASSES, _MOST_STEPS = 20, 210_000
_LARGEST_STEP = 0.06
_RANKER_STEPS, _RANKER_RATE, _RANKER_PULL = 50, 0.7, 1.5
_SMALLEST_WEIGHT = 0.012


def fit_classifier(rows: Sequence[list[str]], labels: Sequence[str]) -> dict[str, Weights]:
    """Averaged passive-aggressive learning (Crammer et al., 2006), which leaves most weights at zero.

    A rare feature takes a larger share of each step, as under tf-idf.
    """
    names = sorted({"", *labels})
    numbers: dict[str, int] = {}
    examples = [
        (*_counted([numbers.setdefault(feature, len(numbers)) for feature in row]), names.index(label))
        for row, label in zip(rows, labels, strict=True)
        if row
    ]
    if not examples:
        return {}
    rarity = (1 + np.log(len(examples) / np.bincount(np.concatenate([example[0] for example in examples])))) ** 2
    rarity = (rarity / rarity.mean()).astype(np.float32)
    weights = np.zeros((len(numbers), len(names)), np.float32)
    late = np.zeros_like(weights)  # each step, times the share of the run that had gone by without it
    shuffle, steps = random.Random(0).shuffle, len(examples) * max(min(_PASSES, _MOST_STEPS // len(examples)), 1)
    for done in range(0, steps, len(examples)):
        shuffle(examples)
        for step, (features, counts, label) in enumerate(examples, done):
            scores = counts @ weights.take(features, axis=0)
            own, scores[label] = scores[label], -np.inf
            rival = scores.argmax()
            if (loss := 1 - own + scores[rival]) > 0:
                direction = counts * rarity[features]
                change = min(loss / (2 * counts @ direction), _LARGEST_STEP) * direction
                for column, signed in ((label, change), (rival, -change)):
                    weights[features, column] += signed
                    late[features, column] += signed * (step / steps)
    weights -= late
    return {name: _named(list(numbers), column) for name, column in zip(names, weights.T, strict=True)}


def fit_ranker(lines: Sequence[tuple[list[list[str]], int]], prior: Weights) -> Weights:
    """Logistic regression over each line's choices, given the right one. With few lines it stays near the prior."""
    numbers = {feature: number for number, feature in enumerate(prior)}
    choices = [choice for line, _ in lines for choice in line]
    features = np.array([numbers.setdefault(feature, len(numbers)) for choice in choices for feature in choice])
    sizes = np.array([len(choice) for choice in choices])
    counts = np.array([len(line) for line, _ in lines])
    choice_starts, line_starts = sizes.cumsum() - sizes, counts.cumsum() - counts
    right = line_starts + [index for _, index in lines]
    start = np.zeros(len(numbers))
    start[: len(prior)] = list(prior.values())
    weights, squares = start.copy(), np.full(len(numbers), 1e-9)
    for _ in range(_RANKER_STEPS):  # AdaGrad
        scores = np.add.reduceat(weights[features], choice_starts)
        odds = np.exp(scores - np.maximum.reduceat(scores, line_starts).repeat(counts))
        errors = odds / np.add.reduceat(odds, line_starts).repeat(counts)
        errors[right] -= 1
        slope = np.bincount(features, errors.repeat(sizes), len(numbers)) + _RANKER_PULL * (weights - start)
        squares += slope**2
        weights -= _RANKER_RATE * slope / np.sqrt(squares)
    return _named(list(numbers), weights)


def _counted(features: list[int]) -> tuple[np.ndarray, np.ndarray]:
    counts = Counter(features)
    return np.array(list(counts)), np.array(list(counts.values()), np.float32)


def _named(features: list[str], weights: np.ndarray) -> Weights:
    return {features[at]: round(float(weights[at]), 3) for at in np.flatnonzero(abs(weights) >= _SMALLEST_WEIGHT)}
