"""The tokenizer "words": one spelling for each word, which the C splitter then cuts out."""

import re
import unicodedata
from collections.abc import Callable
from functools import cache

from .._native.lexicon import Fields
from ..basics.arrays import Array
from ..files.reading import from_utf8, to_utf8
from .roles import UnicodeRoles

EMOJI_MARKS = "\ufe0e\ufe0f\u20e3"  # invisible, and part of the symbol before them
JOINERS = "\N{ZERO WIDTH NON-JOINER}\N{ZERO WIDTH JOINER}"
DOTTED_I = "i\N{COMBINING DOT ABOVE}"  # what `str.lower` makes of İ

# These guide the layout, and neither spell a word nor end one, as a zero-width space does.
INVISIBLE = re.compile(
    "["
    "\u00ad\u034f\u2060\ufeff"  # the soft hyphen, and the grapheme and word joiners
    "\u061c\u200e\u200f\u202a-\u202e\u2066-\u206f"  # direction and shaping
    "\u180b-\u180f\ufe00-\ufe0d\U000e0100-\U000e01ef"  # variants of a glyph
    "\U00013430-\U0001343f\U0001bca0-\U0001bca3"  # the placing of hieroglyphs and shorthand
    "]"
)
# Arabic to Sinhala, Myanmar, Khmer and Mongolian, and Arabic's presentation forms.
_SPELT_WITH_JOINERS = "\u0600-\u0dff\u1000-\u109f\u1780-\u18af\ufb50-\ufdff\ufe70-\ufefc"
IDLE_JOINER = re.compile(f"[{JOINERS}](?<![{_SPELT_WITH_JOINERS}].)")  # after another script
# Turkish writes the small letter of I without a dot. A word is known as Turkish by a soft G, a
# dotted capital I or a dotless small one, since its other letters occur in other languages too.
TURKISH_LETTER = re.compile("[\u011e\u011f\u0130\u0131]")
_SHORT_BYTES = 2**14  # of a text that is not worth releasing the GIL for
_LETTERS = re.compile(r"[^\W\d_]+")

_Ready = tuple[bytes | Array, bytes | Array]


def normalise(text: str) -> str:
    """It never looks across a space nor makes one, and to ASCII it only lowers case.

    `vectors/formats/tokenizer_writing.py` describes the same steps to other tools.
    """
    if text.isascii():
        return text.lower()
    text = unicodedata.normalize("NFC", IDLE_JOINER.sub("", INVISIBLE.sub("", text)))
    if TURKISH_LETTER.search(text):
        text = _LETTERS.sub(_lower_turkish_i, text)
    return unicodedata.normalize("NFC", _straighten(text.lower()).replace(DOTTED_I, "i"))


def _lower_turkish_i(match: re.Match[str]) -> str:
    word = match[0]
    is_turkish = "I" in word and TURKISH_LETTER.search(word)
    return word.replace("I", "\N{LATIN SMALL LETTER DOTLESS I}") if is_turkish else word


def normalise_in_revision_1(text: str) -> str:
    """Models that were saved with revision 1 know their words by this, so it must not change."""
    return _straighten(unicodedata.normalize("NFC", text).lower())


def _straighten(text: str) -> str:
    return text.replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")


def ready(utf8: bytes) -> _Ready:
    if len(utf8) < _SHORT_BYTES and utf8.isascii():
        return utf8.lower(), _roles_of_ascii()
    return _ready(utf8, normalise, _roles("'" + JOINERS))


def ready_in_revision_1(utf8: bytes) -> _Ready:
    return _ready(utf8, normalise_in_revision_1, _roles("'"))


def _ready(utf8: bytes, respell: Callable[[str], str], roles: UnicodeRoles) -> _Ready:
    fields = Fields(utf8)
    spellings = respell(from_utf8(fields.distinct()))
    return fields.respell(to_utf8(spellings)), roles.covering(spellings)


@cache
def _roles(joiners: str) -> UnicodeRoles:
    return UnicodeRoles(joiners, separators=EMOJI_MARKS)


@cache
def _roles_of_ascii() -> bytes:
    return _roles("'" + JOINERS).covering("")[:128].tobytes()


def word_split_otherwise(first: frozenset[str], revised: frozenset[str]) -> str | None:
    """A word that the two vocabularies, one made under each revision, hold in different forms."""
    for word in sorted(word for word in first if not word.isascii()):
        if (respelt := normalise(word)) != word and respelt in revised:
            return respelt
    for word in sorted(word for word in revised if not word.isascii()):
        pieces = re.split(f"[{JOINERS}]", word)
        if len(pieces) > 1 and first.intersection(pieces):
            return word
    return None
