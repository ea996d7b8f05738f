"""Correcting misread names and addresses. A word changes only where the ink could be the correction."""

import re
from collections.abc import Callable

from rapidfuzz.distance import Hamming, Levenshtein

from hybrid_kie.lexicon.folding import fold
from hybrid_kie.lexicon.vocabulary import Vocabulary
from hybrid_kie.rules.fields.letterhead import HeadLine
from hybrid_kie.schema import Document

_TOKEN = re.compile(r"[^\W_]+")
_DIGITS_AS_LETTERS = str.maketrans("01258", "oizsb")
_LETTERS_AS_DIGITS = str.maketrans("OBSID", "08510")
_MISREAD_NUMBER = re.compile(r"\b(?=(?:[A-Z]?\d){4})[\dOBSID]{5}\b|(?<=\d)O\b")
_LOOKALIKES = [set(group) for group in ("odq0", "il1j", "it", "s5", "bd8", "z2", "g6c", "hnm", "uv", "ef", "ce", "rk")]
_ACCENTED = re.compile(r"[À-ž]")
_FULL_STOP = re.compile(r"(?:(?<=[^\W\d]{4})|(?<=\d))\.(?= ?\w)")


class Speller:
    def __init__(self, document: Document, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._accents_are_rare = len(_ACCENTED.findall(document.text)) < 4

    def name(self, lines: list[HeadLine]) -> str:
        name = self._join(lines, self._words)
        return name if lines[-1].scan.exact or not lines[-1].scan.line.box else self._legal_form(name)

    def address(self, lines: list[HeadLine]) -> str:
        def correct(line: HeadLine, text: str) -> str:
            text = _FULL_STOP.sub(lambda stop: "," if _offered(line, stop.start(), ",") else ".", text)
            return _MISREAD_NUMBER.sub(lambda code: code[0].translate(_LETTERS_AS_DIGITS), self._words(line, text))

        return self._join(lines, correct)

    def _join(self, lines: list[HeadLine], correct: Callable[[HeadLine, str], str]) -> str:
        printed = [(line, line.scan.line.text[line.start : line.end]) for line in lines]
        return " ".join(
            word for line, text in printed for word in (text if line.scan.exact else correct(line, text)).split()
        )

    def _words(self, line: HeadLine, text: str) -> str:
        if self._accents_are_rare:  # a speck above a letter
            text = _ACCENTED.sub(lambda char: _without_accent(line, char.start(), char[0]), text)
        return _TOKEN.sub(lambda word: self._word(line, word.start(), word[0]), text).replace("_", " ")

    def _word(self, line: HeadLine, start: int, word: str) -> str:
        key, spellings = fold(word), self._vocabulary.name_spellings
        if len(key) < 3 or key in spellings or sum(map(str.isalpha, key)) * 2 <= len(key):
            return word
        listed = key.translate(_DIGITS_AS_LETTERS)
        if listed not in spellings:
            listed = self._vocabulary.near_names.nearest(key) or ""
            if not _could_be(line, start, key, listed):
                return _without_strays(line, start, word)
        proper = spellings[listed]
        return proper.upper() if word.isupper() else proper.lower() if word.islower() else proper.capitalize()

    def _legal_form(self, name: str) -> str:
        """A legal form of several words needs no doubt from the OCR: no name ends in "SON BHD"."""
        for form in self._vocabulary.legal_forms:
            start, ending = name[: -len(form)], name[-len(form) :]
            if start.endswith(" ") and len(form) > 2 and not form.isalpha():
                key, listed = fold(ending), fold(form)
                misread = len(form) > 6 and Hamming.distance(key, listed) == 1 and key.count(" ") == listed.count(" ")
                if misread or (key != listed and key.translate(_DIGITS_AS_LETTERS) == listed):
                    return start + (form.upper() if start.isupper() else form)
        return name


def _offered(line: HeadLine, at: int, wanted: str) -> bool:
    return any(fold(char) == wanted for char, _ in line.scan.line.runners_up.get(line.start + at, ()))


def _without_accent(line: HeadLine, at: int, char: str) -> str:
    bare = fold(char).upper() if char.isupper() else fold(char)
    return bare if _offered(line, at, fold(char)) else char


def _without_strays(line: HeadLine, start: int, word: str) -> str:
    """In any word: a capital I among small letters is an l, and a lone digit the letter that the OCR nearly read."""
    digits = [at for at, char in enumerate(word) if char.isdecimal()]
    if len(digits) == 1 and len(word) > 3:
        [at] = digits
        letter = word[at].translate(_DIGITS_AS_LETTERS)
        if letter.isalpha() and _offered(line, start + at, letter):
            word = word[:at] + (letter.upper() if word.isupper() else letter) + word[at + 1 :]
    return re.sub(r"(?<=[a-z]{2})I(?=[a-z]$|[a-z]?s$)", "l", word) if line.scan.line.box else word


def _could_be(line: HeadLine, start: int, key: str, listed: str) -> bool:
    """Each difference is a digit among letters, or a character that the OCR itself doubted."""
    for edit in Levenshtein.editops(key, listed):
        at = start + edit.src_pos
        char, wanted = key[edit.src_pos : edit.src_pos + 1], "" if edit.tag == "delete" else listed[edit.dest_pos]
        doubted = line.start + at in line.scan.line.runners_up or char.isdecimal()
        alike = edit.tag == "replace" and doubted and any({char, wanted} <= group for group in _LOOKALIKES)
        if not alike and (edit.tag == "insert" or not _offered(line, at, wanted)):
            return False
    return bool(listed)
