"""The keys that each format can hold."""

import re
import reprlib

from ...basics.errors import InputError
from ...corpus import Vocabulary
from .binary import MAX_KEY_BYTES

_NO_WORD = re.compile("[ \t-\r\ud800-\udfff]|^$"), "are empty or hold white space"
_UNFIT = {
    "projector": (re.compile("[\t\n\r\ud800-\udfff]|^\\s*$"), _NO_WORD[1]),
    "fasttext": (re.compile("[\0\ud800-\udfff]|^\\Z"), "are empty, hold NUL or are not Unicode"),
    "model2vec": (re.compile("[\ud800-\udfff]|^\\Z"), "are empty or are not Unicode"),
}


def checked_keys(vocabulary: Vocabulary, format: str) -> list[str]:
    """As text, if the format's reader would get them all back."""
    keys = list(map(str, vocabulary))
    if not keys and not format.startswith("word2vec"):
        raise InputError(
            f"there are no vectors to write, and the {format} format cannot be empty; "
            "use format='word2vec-text'"
        )
    unfit, fault = _UNFIT.get(format, _NO_WORD)
    refused = [key for key in keys if unfit.search(key) or len(key) > MAX_KEY_BYTES // 4]
    if format in ("glove", "projector"):  # which have no header
        refused += [key for key in keys[:1] if key.startswith("\N{BYTE ORDER MARK}")]
    if refused:
        raise InputError(
            f"the {format} format cannot hold the key {reprlib.repr(refused[0])} "
            f"({len(refused):,} such keys in all); rename keys that {fault}, as with "
            "Vectors(new_keys, vectors.matrix), or use save, which takes any key"
        )
    return keys
