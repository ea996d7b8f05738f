import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hybrid_kie.ocr import quad_of
from hybrid_kie.ocr.ctc import decode

ALPHABET = ["", *"0123456789.,AB", " "]


def decoded(*steps):
    """A step is a character, "_" for the blank, or their probabilities."""
    table = np.zeros((len(steps), len(ALPHABET)), np.float32)
    for row, step in zip(table, steps, strict=True):
        for char, chance in ({step: 1} if isinstance(step, str) else step).items():
            row[ALPHABET.index(char.replace("_", ""))] = chance
    return decode(table, ALPHABET, quad_of(0, 0, 100, 10))


@pytest.mark.parametrize(
    ("steps", "text"), [("_11_1_", "11"), ("AAB", "AB"), (" _A_ _B ", "A B"), ("___", ""), ("_ _", "")]
)
def test_repeats_and_blanks_collapse(steps, text):
    assert decoded(*steps).text == text


def test_doubtful_characters_keep_their_runners_up():
    box = decoded("1", {".": 0.7, ",": 0.2, "_": 0.1}, "5", {"0": 0.99, "8": 0.01})
    assert box.text == "1.50"
    assert box.runners_up == {1: [(",", 0.2), ("", 0.1)]}
    assert box.confidence == pytest.approx((1 + 0.7 + 1 + 0.99) / 4)


def test_a_half_seen_space_parts_words_but_not_a_number():
    maybe = {"_": 0.7, " ": 0.3}
    assert decoded("A", maybe, "B").text == "A B"
    assert decoded("1", ".", maybe, "5", "0").text == "1.50"


@settings(derandomize=True, deadline=None)
@given(st.text("01A ._", min_size=1, max_size=60))
def test_characters_lie_in_order_within_the_strip(steps):
    box = decoded(*steps)
    edges = [edge for char, span in zip(box.text, box.spans, strict=True) if char != " " for edge in span]
    assert [0, *edges, 1] == sorted([0, *edges, 1])
