"""Reads fastText's whole model (.bin) as far as its word and n-gram vectors."""

from collections.abc import Iterator

import numpy as np

from ...basics.arrays import slices
from ...basics.errors import InputError
from ...files.reading import Decoding, Location
from ...runtime.machine import require_memory
from ..subwords import NgramRule, Subwords
from .binary import decode_key
from .fasttext_file import LINE_END, Parser
from .fasttext_file import MAGIC as MAGIC
from .rows import Rows

_TOO_LARGE = "read the .vec file"


def read_fasttext(
    path: Location, pieces: Iterator[bytes], limit: int | None, decoding: Decoding
) -> tuple[Rows, Subwords | None]:
    parser = Parser(path, pieces, _TOO_LARGE)
    header = parser.header()
    if header is None:
        raise InputError(f"{path}: not a fastText model of version 11 or 12; read the .vec file")
    width, n_buckets = header.width, header.n_buckets
    shortest, longest = header.shortest, header.longest
    dictionary = parser.dictionary(n_buckets)
    spellings = dictionary.entries[: dictionary.n_words]  # a classifier's labels have no rows
    if parser.flag():
        raise InputError(
            f"{path}: quantised fastText models (.ftz) are not supported; read the .bin or .vec"
        )
    if n_buckets < 0:
        raise parser.damaged("its header gives a negative number of buckets")
    matrix = parser.matrix(len(spellings) + n_buckets, width)
    rows = Rows(path, width, None, limit)
    own, ngrams = matrix[: len(spellings)][:limit], matrix[len(spellings) :]
    if not all(np.isfinite(ngrams[run]).all() for run in slices(n_buckets, 2**20 // width)):
        raise parser.damaged("an n-gram's vector is not finite")

    rule = NgramRule(max(0, shortest), longest, n_buckets)
    subwords = Subwords(rule, ngrams, None) if n_buckets and max(1, shortest) <= longest else None
    for run in slices(len(own), 2**16):
        if subwords:
            _require_memory_for_ngrams(path, spellings[run], longest)
        vectors = subwords.of_known(spellings[run], own[run]) if subwords else own[run]
        if LINE_END in spellings[run]:
            row = spellings[run].index(LINE_END)
            vectors[row] = own[run][row]
        numbered = enumerate(spellings[run], run.start + 1)
        rows.add([decode_key(path, word, number, decoding) for number, word in numbered], vectors)
    return rows, subwords


def _require_memory_for_ngrams(path: Location, words: list[bytes], longest: int) -> None:
    """fastText limits neither words nor n-grams, so a word's n-grams can be its length squared."""
    n_ngrams = sum(length * min(length, longest) for length in map(len, words))
    require_memory(4 * n_ngrams, f"{path}: the n-grams of its words", _TOO_LARGE)
