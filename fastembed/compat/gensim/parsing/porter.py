"""Porter's stemmer (1980), with his later rules for "bli" and "logi"."""

import re
from collections.abc import Iterable
from functools import lru_cache

__all__ = ["PorterStemmer"]


def _rules(text: str) -> dict[str, str]:
    """Each suffix and what takes its place. The first that fits a word is the only one tried."""
    return {rule.partition(">")[0]: rule.partition(">")[2] for rule in text.split()}


_PLURALS = _rules("sses>ss ies>i ss>ss s")
_DOUBLE_SUFFIXES = _rules("""
    ational>ate tional>tion enci>ence anci>ance izer>ize bli>ble alli>al entli>ent eli>e ousli>ous
    ization>ize ation>ate ator>ate alism>al iveness>ive fulness>ful ousness>ous aliti>al iviti>ive
    biliti>ble logi>log""")
_SUFFIXES = _rules("icate>ic ative alize>al iciti>ic ical>ic ful ness")
_ENDINGS = _rules("al ance ence er ic able ible ant ement ment ent ou ism ate iti ous ive ize")
_PARTICIPLE = re.compile(r"(.*)(?:ed|ing)", re.DOTALL)


class PorterStemmer:
    """Reduces English words to their stems, such as "running" to "run"."""

    def stem(self, w: str) -> str:
        """The stem, in lower case."""
        return _stem(w.lower())

    def stem_sentence(self, txt: str) -> str:
        return " ".join(map(self.stem, txt.split()))

    def stem_documents(self, docs: Iterable[str]) -> list[str]:
        return [self.stem_sentence(text) for text in docs]


@lru_cache(2**16)
def _stem(word: str) -> str:
    if len(word) <= 2:
        return word
    word = _without_participle(_replaced(word, _PLURALS, 0))
    if word.endswith("y") and "v" in _shape(word[:-1]):
        word = word[:-1] + "i"
    word = _replaced(_replaced(word, _DOUBLE_SUFFIXES, 1), _SUFFIXES, 1)
    word = _replaced(word, {"ion": ""} if word.endswith(("sion", "tion")) else _ENDINGS, 2)
    if word.endswith("e") and _measure(word) >= (2 if _ends_short(word[:-1]) else 1):
        word = word[:-1]
    return word[:-1] if word.endswith("ll") and _measure(word) > 1 else word


def _without_participle(word: str) -> str:
    if word.endswith("eed"):
        return _replaced(word, {"eed": "ee"}, 1)
    if not (match := _PARTICIPLE.fullmatch(word)) or "v" not in _shape(stem := match[1]):
        return word
    if stem[-1] == stem[-2:-1] and _shape(stem)[-1] == "c":
        return stem if stem[-1] in "lsz" else stem[:-1]
    needs_e = stem.endswith(("at", "bl", "iz")) or (_measure(stem) == 1 and _ends_short(stem))
    return stem + "e" * needs_e


def _replaced(word: str, rules: dict[str, str], least_measure: int) -> str:
    for suffix, replacement in rules.items():
        if word.endswith(suffix):
            stem = word.removesuffix(suffix)
            return stem + replacement if _measure(stem) >= least_measure else word
    return word


def _shape(word: str) -> str:
    """A "c" for each consonant and a "v" for each vowel. After a consonant, y is a vowel."""
    shape = ""
    for letter in word:
        shape += "v" if letter in "aeiou" or (letter == "y" and shape.endswith("c")) else "c"
    return shape


def _measure(word: str) -> int:
    return _shape(word).count("vc")


def _ends_short(word: str) -> bool:
    return _shape(word).endswith("cvc") and word[-1] not in "wxy"
