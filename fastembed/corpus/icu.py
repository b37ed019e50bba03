"""The tokenizer "icu": Unicode's word breaks, with ICU's dictionaries for unspaced scripts.

No word reaches across a space, so ICU gets each distinct field of a block once, and none of those
that are one ASCII word amid punctuation.
"""

import re
import unicodedata
from itertools import pairwise

from .._native.lexicon import Fields
from ..basics.arrays import Array
from ..files.reading import from_utf8, to_utf8
from . import words
from .roles import ascii_roles

_ROLES = ascii_roles(bytes(range(ord(" ") + 1)))

# ICU would join a return to the line feed after it, and a narrow space or an emoji's mark to a
# word. It cannot take a lone surrogate.
_BREAKS = re.compile(f"[\r\u202f{words.EMOJI_MARKS}\ud800-\udfff]")
# ICU leaves the last stop out of "U.S." and "Ph.D.", as it does out of "example.com.".
_ABBREVIATION = re.compile(r"(?:[^\W\d_]{1,2}\.)+[^\W\d_]{1,2}")


def normalise(text: str) -> str:
    """Thai's vowel AM is often typed as its two parts, which the dictionary does not know."""
    return words.normalise(text).replace("\u0e4d\u0e32", "\N{THAI CHARACTER SARA AM}")


def ready(utf8: bytes) -> tuple[Array, bytes]:
    fields = Fields(utf8, punctuated=True)
    return fields.respell(to_utf8(_with_breaks(from_utf8(fields.distinct())))), _ROLES


def _with_breaks(fields: str) -> str:
    """The fields' words, each with a tab after it. The spaces between the fields stay."""
    from icu4py.breakers import WordBreaker

    # ICU always breaks around a line feed, whereas a space may take marks.
    text = _BREAKS.sub("\t", normalise(fields)).replace(" ", "\n")
    segments = list(WordBreaker(text, "root"))  # strings, since its offsets count UTF-16 units
    spelt = {segment: _word_in(segment) + "\t" for segment in set(segments)} | {"\n": " "}
    return "".join(
        [
            f"{segment}.\t" if after == "." and _ABBREVIATION.fullmatch(segment) else spelt[segment]
            for segment, after in pairwise([*segments, ""])
        ]
    )


def _word_in(segment: str) -> str:
    """From the first letter or number to the last, with its marks. ICU keeps "_word_" whole."""
    if segment.isalpha() or segment.isdecimal():
        return segment
    kinds = [unicodedata.category(character) for character in segment]
    inside = [at for at, kind in enumerate(kinds) if kind[0] == "L" or kind in ("Nd", "Nl")]
    if not inside:
        return ""
    stop = inside[-1] + 1
    while stop < len(kinds) and kinds[stop][0] == "M":
        stop += 1
    return segment[inside[0] : stop]
