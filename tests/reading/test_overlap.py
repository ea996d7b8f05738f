import random

import pytest

from hybrid_kie.reading import from_text, read_photos
from hybrid_kie.schema import ReadError


def joined(engine, *photos):
    return read_photos([from_text("\n".join(lines)) for lines in photos], engine).document.text.split("\n")


@pytest.mark.parametrize("seed", range(50))
def test_any_cuts_through_a_receipt_with_repeats_give_it_back(engine, seed):
    chance = random.Random(seed)
    lines = [chance.choice([f"Article {n}  {n}.99"] * 3 + ["Deposit  0.25"]) for n in range(60)]
    a, b = chance.randint(10, 25), chance.randint(35, 50)
    lines[a], lines[b] = "Cheese  4.10", "Coffee  6.30"
    photos = lines[: a + chance.randint(1, 5)], lines[a - chance.randint(1, 5) : b + 3], lines[b - 2 :]
    assert joined(engine, *photos) == lines


def test_misread_and_cut_lines_in_the_overlap(engine):
    upper = ["Shop", "Milk  1.09", "Wholemeal bread  2.95", "Apples  3.10", "Butter  2.49", "Fnnc  ? 1q"]
    lower = ["ıvıIIK  ı.U9", "Wholemeal brcad 2,95", "Apples  3.10", "Butter  2.49", "Eggs  2.19", "Total  11.82"]
    assert joined(engine, upper, lower) == [*upper[:5], *lower[4:]]


def test_an_item_bought_again_is_no_overlap(engine):
    upper, lower = ["Milk  1.09", "Bread  2.95", "Tea  1.50"], ["Jam  2.20", "Milk  1.09", "Total  8.83"]
    assert joined(engine, upper, lower) == upper + lower


def test_the_same_photo_twice(engine):
    lines = ["Milk  1.09", "Milk  1.09", "Total  2.18"]
    assert joined(engine, lines, lines) == lines


def test_the_unreadable_photo_is_named(engine):
    with pytest.raises(ReadError, match="photo 2: the file is empty"):
        read_photos([b"Milk", b""], engine)
    with pytest.raises(ReadError, match="no photos"):
        read_photos([], engine)
