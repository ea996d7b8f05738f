"""The typefaces to draw with, and how often. Faces like those that tills use weigh most."""

from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path
from random import Random

from PIL import ImageFont


def _weighing(weight: float, names: str) -> dict[str, float]:
    return dict.fromkeys(names.split(), weight)


ARABIC = (
    # Simplified naskh, as in Arial and Times New Roman
    _weighing(5, "UKIJTuz UKIJTuzBold UKIJBasma KacstOffice KacstBook FreeSerif FreeSerifBold")
    | _weighing(3, "NotoNaskhArabic-Regular NotoNaskhArabic-Bold NotoNaskhArabicUI-Regular KacstLetter UKIJNsq")
    # Screen faces, as in Tahoma and Segoe UI
    | _weighing(4, "UKIJEkran UKIJTor DejaVuSans DejaVuSans-Bold NotoSansArabic-Regular Vazirmatn_400Regular")
    | _weighing(2, "UKIJCJK UKIJQara UKIJ_MacEkran UKIJ_MacEkranBold KacstOne KacstOne-Bold DejaVuSansCondensed")
    | _weighing(2, "NotoSansArabic-Bold Vazirmatn_700Bold Vazirmatn_300Light")
    # Fixed pitch, as in Courier New and in printers' own fonts
    | _weighing(4, "Thabit Thabit-Bold DejaVuSansMono unifont")
    | _weighing(2, "DejaVuSansMono-Bold Thabit-Oblique")
    # Modern kufi
    | _weighing(3, "Cairo_400Regular Tajawal_400Regular NotoKufiArabic-Regular ReadexPro_300Light")
    | _weighing(1.5, "Cairo_700Bold Tajawal_700Bold NotoKufiArabic-Bold ReadexPro_600SemiBold Rubik_400Regular")
    # Book and display faces
    | _weighing(2.5, "Amiri-Regular Amiri-Bold Lateef-Regular Lateef-Bold KacstNaskh FreeFarsi FreeFarsi-Bold")
    | _weighing(0.6, "Amiri-Slanted Lemonada-Light KacstPen KacstScreen KacstDigital KacstDecorative KacstQurn")
    | _weighing(0.6, "ae_AlArabiya ae_AlBattar ae_AlHor ae_AlYarmook ae_Arab ae_Cortoba ae_Furat ae_Hani ae_Khalid")
    | _weighing(0.6, "ae_Mashq ae_Metal ae_Nada ae_Nice ae_Petra ae_Rasheeq-Bold ae_Salem ae_Sharjah ae_Tarablus")
)
LATIN = (
    _weighing(4, "LiberationSans-Regular LiberationSans-Bold LiberationMono-Regular DejaVuSansMono")
    | _weighing(2, "LiberationSerif-Regular LiberationSerif-Bold LiberationMono-Bold DejaVuSansCondensed unifont")
    | _weighing(1, "DejaVuSans-Bold NotoSans-Regular Thabit Cairo_400Regular Tajawal_400Regular Rubik_400Regular OCRB")
)
HELD_OUT = _weighing(
    1,
    "Almarai_400Regular Almarai_700Bold IBMPlexSansArabic_400Regular IBMPlexSansArabic_600SemiBold "
    "Harmattan-Regular Harmattan-Bold Scheherazade-Regular Scheherazade-Bold FreeMono",
)
"""Five families that training never sees."""


class Fonts:
    """Picks among weighted faces, found by file name under the folders."""

    def __init__(self, weights: Mapping[str, float], folders: Iterable[Path]) -> None:
        found = {path.stem: path for folder in folders for path in sorted(folder.rglob("*.[ot]tf"))}
        if missing := sorted(weights.keys() - found.keys()):
            raise SystemExit(f"missing fonts (docs/arabic.md says how to install them): {', '.join(missing)}")
        self._paths, self._weights = [found[name] for name in weights], list(weights.values())

    def pick(self, random: Random) -> Path:
        return random.choices(self._paths, self._weights)[0]


@cache
def sized(path: Path, height: int, sample: str) -> ImageFont.FreeTypeFont:
    """The face at the size that makes the sample this tall, since faces of one nominal size differ twofold."""
    _, top, _, bottom = ImageFont.truetype(path, 100).getbbox(sample)
    return ImageFont.truetype(path, round(100 * height / (bottom - top)), layout_engine=ImageFont.Layout.RAQM)


@cache
def has_glyph(path: Path, char: str) -> bool:
    font = sized(path, 20, "l")
    return bytes(font.getmask(char)) not in (b"", bytes(font.getmask("\U000f0001")))
