"""Synthetic strips: text drawn, cut out as loosely as the detector cuts it, and damaged."""

from random import Random
from typing import NamedTuple

import cv2
import numpy as np
from PIL import Image, ImageDraw

from training.arabic import damage
from training.arabic.damage import Grey
from training.arabic.fonts import Fonts, has_glyph, sized
from training.arabic.words import INDIC_DIGITS, LETTERS, Words, label_of

HEIGHT = 32
SIZES = (17, 20, 23, 26, 30, 34)  # dots from the top of alef to the tail of yeh: a till prints 8 to the millimetre
ARABIC_SAMPLE, LATIN_SAMPLE = "الجملي", "H0"


class Cut(NamedTuple):
    """Clean ink, and the part of it that the detector would cut out."""

    ink: Grey
    box: tuple[float, float, float, float]
    label: str
    width: float
    """Of the strip, once it is `HEIGHT` tall."""


class Lines:
    def __init__(self, arabic: Fonts, latin: Fonts, words: Words) -> None:
        self._arabic, self._latin, self._words = arabic, latin, words

    def batches(self, seed: int, count: int, size: int, longest: int) -> list[tuple[Grey, list[str]]]:
        """Each batch holds strips of about one width, stretched to exactly that, so that no work goes on padding."""
        random = Random(seed)
        cuts = sorted((self._cut(random, longest) for _ in range(count * size)), key=lambda cut: cut.width)
        batches = []
        for start in range(0, len(cuts), size):
            group = cuts[start : start + size]
            width = 16 * max(round(group[size // 2].width / 16), 2)
            strips = [damage.photograph(_strip(cut, width, random), random) for cut in group]
            batches.append((np.stack(strips), [cut.label for cut in group]))
        random.shuffle(batches)
        return batches

    def _cut(self, random: Random, longest: int) -> Cut:
        pieces, size = self._words.line(random, random.randint(1, longest)), random.choice(SIZES)
        ink, label = self._draw(pieces, size, random), label_of(pieces)
        if random.random() < 0.012:
            ink, label = damage.pattern(ink.shape, size, random), ""
        x, y, width, height = cv2.boundingRect(ink)
        top, bottom = min(y, 1.45 * size), max(y + height, 2 * size)  # a lone dot is cut with its line's height
        above, below, left, right = (random.uniform(*reach) * (bottom - top) for reach in _MARGINS)
        box = x - left, top - above, x + width + right, bottom + below
        ink = damage.clutter(damage.print_out(ink, size, random), (x, top, x + width, bottom), random)
        if random.random() < 0.025 and sum(char.isalpha() for char in label) > 4:  # upside down: reads as nothing
            box, label = (box[2], box[3], box[0], box[1]), ""
        natural = HEIGHT * (box[2] - box[0]) / (box[3] - box[1])
        return Cut(ink, box, label, max(natural * random.lognormvariate(0.04, 0.19), 5.5 * len(label)))

    def _draw(self, pieces: list[str], size: int, random: Random) -> Grey:
        """The pieces on a baseline at twice `size`, with room all round."""
        face, other = self._arabic.pick(random), self._latin.pick(random)
        arabic, latin = (
            sized(face, size, ARABIC_SAMPLE),
            sized(other, 2 * round(size * random.uniform(0.25, 0.38)), LATIN_SAMPLE),
        )
        one_face, space = random.random() < 0.5, size * random.uniform(0.13, 0.48)
        ligatures = ["dlig"] if random.random() < 0.3 else None
        page = Image.new("L", (size * (4 + 2 * len("".join(pieces))), 3 * size + size // 4))
        pen, x = ImageDraw.Draw(page), 1.5 * size
        for index, piece in enumerate(pieces):
            if piece == " ":
                x += space * (random.uniform(2, 5) if random.random() < 0.08 else 1)
                continue
            if not piece.isascii() and not all(has_glyph(face, char) for char in piece):
                piece = pieces[index] = piece.translate(_COMMON)
            own = piece[0] in LETTERS + INDIC_DIGITS or not piece.isascii()
            font = arabic if own or (one_face and all(has_glyph(face, char) for char in piece)) else latin
            shaping = {"direction": "rtl", "features": ligatures} if piece[0] in LETTERS else {"direction": "ltr"}
            pen.text((round(x), 2 * size), piece, 255, font, "ls", **shaping)
            x += font.getlength(piece, **shaping)
        return np.asarray(page)[:, : round(x + 1.5 * size)]


_MARGINS = (-0.1, 0.26), (-0.14, 0.22), (0, 0.5), (0, 0.5)  # above, below, left and right, in heights of the ink
_COMMON = str.maketrans("ڤ٫٪،", "ف,%,")  # for faces that lack the rarer characters


def _strip(cut: Cut, width: int, random: Random) -> Grey:
    """Sample the box, slanted, tilted and wavy, at twice the strip's size, and average it down."""
    x0, y0, x1, y1 = cut.box
    tall = y1 - y0
    slant = random.uniform(-0.35, 0.35) if random.random() < 0.15 else random.gauss(0, 0.04)
    heights = [0, random.gauss(1 / 3, 0.045), random.gauss(2 / 3, 0.045), 1]  # other proportions, as in other faces
    across, down = np.meshgrid(np.linspace(0, 1, max(width // 12, 2)), heights)
    wobble = np.random.default_rng(random.getrandbits(32)).normal(0, random.uniform(0, 0.025), (2, *across.shape))
    xs = x0 + across * (x1 - x0) + tall * (slant * (down - 0.5) + 1.3 * wobble[0])
    ys = y0 + tall * (down + random.gauss(0, 0.07) * (across - 0.5) + 0.8 * wobble[1])
    grid = np.dstack([xs, ys]).astype(np.float32)
    rows, columns = across.shape
    spread = np.array([[(columns - 1) / (2 * width), 0, 0], [0, (rows - 1) / (2 * HEIGHT), 0]])
    flags = cv2.WARP_INVERSE_MAP | cv2.INTER_LINEAR
    places = cv2.warpAffine(grid, spread, (2 * width, 2 * HEIGHT), flags=flags, borderMode=cv2.BORDER_REPLICATE)
    large = cv2.remap(cut.ink, places, None, cv2.INTER_LINEAR)
    return cv2.resize(large, (width, HEIGHT), interpolation=cv2.INTER_AREA)
