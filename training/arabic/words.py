"""What a synthetic line says: pieces of receipt text, listed from left to right as they stand on paper."""

import re
import string
from pathlib import Path
from random import Random

from hybrid_kie.lexicon.files import SHIPPED, read_sections

DICTIONARY = Path("/usr/share/hunspell/ar.dic")  # where Debian's hunspell-ar puts it
LETTERS = "ءآأؤإئابةتثجحخدذرزسشصضطظعغفقكلمنهوىيڤ"
INDIC_DIGITS = "٠١٢٣٤٥٦٧٨٩"
MARKS = ".,:/-+*%()#=&'@،٫٪"
CHARACTERS = LETTERS + INDIC_DIGITS + string.digits + string.ascii_letters + MARKS
TO_INDIC = str.maketrans(string.digits, INDIC_DIGITS)

_ARABIC_PHRASE, _LATIN_WORD = re.compile(f"[{LETTERS}]+(?: [{LETTERS}]+)*"), re.compile("[A-Za-z]+")
_JOINS_ON = "ئبتثجحخسشصضطظعغفقكمنهي"
_CASUAL = [("أ", "ا"), ("إ", "ا"), (r"ة\b", "ه"), (r"ي\b", "ى")]
_NUMBERS = {"#": 4, "##": 5, "###": 4, "#.##": 5, "##.##": 8, "###.##": 6, "#.00": 3, "##.00": 4, "##0.00": 2}
_NUMBERS |= {"#.###": 2, "#.000": 2, "0.##0": 1, "##.#": 2, "#,###.##": 2, "##.#0": 3, "0.00": 1, "#00": 2, "##%": 2}
_NUMBERS |= {"##/##/202#": 2, "20##/##/##": 1, "##-##-20##": 1, "##:##": 2, "#:##:##": 1, "######": 1, "0#########": 1}


class Words:
    def __init__(self, dictionary: Path) -> None:
        """`dictionary` is a Hunspell word list."""
        self._rare = sorted(set(_ARABIC_PHRASE.findall(dictionary.read_text(encoding="utf-8"))))
        self._labels = _ARABIC_PHRASE.findall(_spellings(SHIPPED / "languages"))
        self._products = _ARABIC_PHRASE.findall(products := _spellings(SHIPPED / "products"))
        self._latin = _LATIN_WORD.findall(products + 10 * _spellings(SHIPPED / "languages" / "en.txt"))

    def line(self, random: Random, length: int) -> list[str]:
        """About `length` characters. A piece is a word in logical order, a number, a mark or a space."""
        arabic, latin, number = random.choices([(1, 0, 0), (6, 1, 3), (0, 0, 1), (0, 2, 1)], [40, 42, 12, 6])[0]
        indic = random.random() < (0.55 if arabic else 0 if latin else 0.8)
        pieces: list[str] = []
        while len("".join(pieces)) < length:
            match random.choices(["arabic", "latin", "number"], [arabic, latin, number])[0]:
                case "arabic":
                    new = re.split("( )", self._phrase(random))[::-1]
                case "latin":
                    new = [random.choice([str.upper, str.upper, str.title, str.lower])(random.choice(self._latin))]
                case _:
                    new = re.findall(r"[ -~]+|\d+|.", _number(random, indic))
            pieces += [*_between(random, pieces[-1], new[0]), *new] if pieces else new
        if random.random() < 0.12:
            pieces = [random.choice("::::.-*(#"), *[" "] * random.randint(0, 1), *pieces]
        if random.random() < 0.03:
            pieces.append(random.choice(":.-*)"))
        return pieces

    def _phrase(self, random: Random) -> str:
        source = random.choices([self._labels, self._products, self._rare, None], [20, 40, 32, 8])[0]
        text = random.choice(source) if source else "".join(random.choices(LETTERS, k=random.randint(1, 4)))
        if source and not text.startswith("ال") and random.random() < 0.2:
            text = random.choices(["ال", "و", "بال", "لل", "ب", "وال"], [6, 3, 1, 1, 1, 1])[0] + text
        if source is self._rare and text[-1] not in "ةىءا" and random.random() < 0.3:
            text += random.choice(["ة", "ة", "ات", "ية", "ي", "كم", "ين"])
        for formal, casual in _CASUAL:
            if random.random() < 0.3:
                text = re.sub(formal, casual, text)
        if random.random() < 0.06 and (joints := list(re.finditer(f"[{_JOINS_ON}](?=[{LETTERS[1:]}])", text))):
            at = random.choice(joints).end()
            text = text[:at] + "ـ" * random.randint(1, 6) + text[at:]
        return text


def label_of(pieces: list[str]) -> str:
    """The characters from left to right, without tatweel."""
    return "".join(piece[::-1] if piece[0] in LETTERS else piece for piece in pieces).replace("ـ", "")


def _spellings(path: Path) -> str:
    entries = [entry for section in read_sections([path]).values() for entry in section]
    return "|".join(text for entry in entries for text in (entry.spellings or (entry.name,)))


def _number(random: Random, indic: bool) -> str:
    shape = random.choices(list(_NUMBERS), list(_NUMBERS.values()))[0]
    text = "".join(random.choice(string.digits) if char == "#" else char for char in shape)
    if not indic:
        return text
    separator, percent = random.choices(".,٫", [5, 2, 3])[0], random.choice("%٪")
    return text.translate(TO_INDIC).replace(".", separator).replace("%", percent)


def _between(random: Random, left: str, right: str) -> list[str]:
    if random.random() < 0.16:
        mark = random.choice(":::---//.." + MARKS)
        return random.choice([[mark], [" ", mark], [" ", mark, " "], [mark, " "]])
    return [] if left[0].isdigit() != right[0].isdigit() and random.random() < 0.15 else [" "]
