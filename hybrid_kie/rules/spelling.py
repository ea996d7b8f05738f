"""Correcting misread names and addresses. A word changes only where the ink could be the listed word."""

import re

from rapidfuzz.distance import Levenshtein

from hybrid_kie.lexicon.folding import fold
from hybrid_kie.lexicon.vocabulary import Vocabulary
from hybrid_kie.rules.scan import Scan

_TOKEN = re.compile(r"[^\W_]+")
_DIGITS_AS_LETTERS = str.maketrans("01258", "oizsb")
_POSTCODE = re.compile(r"\b(?=(?:[A-Z]?\d){4})[\dOBSI]{5}\b")
_LETTERS_AS_DIGITS = str.maketrans("OBSI", "0851")
_LOOKALIKES = [set(group) for group in ("odq0", "il1j", "it", "s5", "b8", "z2", "g6c", "hnm", "mw", "uv", "ef", "ce")]


def corrected(scan: Scan, start: int, end: int, vocabulary: Vocabulary) -> str:
    """The stretch of the line, with misread legal forms, trades, address words and places put right."""
    printed = scan.line.text[start:end]
    if not scan.exact:
        printed = _TOKEN.sub(lambda word: _correct_word(scan, start + word.start(), word[0], vocabulary), printed)
        printed = _POSTCODE.sub(lambda code: code[0].translate(_LETTERS_AS_DIGITS), printed)
    return " ".join(printed.split())


def _correct_word(scan: Scan, start: int, word: str, vocabulary: Vocabulary) -> str:
    key = fold(word)
    if len(key) < 3 or key in vocabulary.name_spellings or sum(map(str.isalpha, key)) * 2 <= len(key):
        return word
    listed = key.translate(_DIGITS_AS_LETTERS)
    if listed not in vocabulary.name_spellings:
        listed = vocabulary.near_names.nearest(key) or ""
        if (len(listed) != len(key) and len(key) < 7) or not _could_be(scan, start, key, listed):
            return word
    proper = vocabulary.name_spellings[listed]
    return proper.upper() if word.isupper() else proper.lower() if word.islower() else proper.capitalize()


def _could_be(scan: Scan, start: int, key: str, listed: str) -> bool:
    """Each difference is a digit among letters, or a character that the OCR itself doubted."""
    for edit in Levenshtein.editops(key, listed):
        at = edit.src_pos
        doubts = scan.line.runners_up.get(start + at, ())
        wanted = "" if edit.tag == "delete" else listed[edit.dest_pos]
        alike = edit.tag == "replace" and any({key[at], wanted} <= group for group in _LOOKALIKES)
        offered = edit.tag != "insert" and any(fold(char) == wanted for char, _ in doubts)
        if not (offered or (alike and (doubts or key[at].isdecimal()))):
            return False
    return bool(listed)
