"""Reads fastText's model of word vectors (.bin)."""

from collections.abc import Iterator
from contextlib import closing

import numpy as np

from ...basics.arrays import Floats, row_runs, slices
from ...basics.errors import ClassifierFileError, InputError
from ...corpus import Vocabulary
from ...files.reading import Decoding, Location, raw_pieces
from ...runtime.machine import require_memory
from ..subwords import Subwords, stored_rule
from .binary import decode_key
from .buckets import subwords_from_buckets
from .fasttext_file import LINE_END, MAX_TOKENS, Header, Parser
from .fasttext_file import MAGIC as MAGIC
from .rows import Parts, Rows

_TOO_LARGE = "read the .vec file"


def read_fasttext(
    path: Location, pieces: Iterator[bytes], limit: int | None, decoding: Decoding
) -> Parts:
    """As far as its word and n-gram vectors."""
    parser = Parser(path, pieces, _TOO_LARGE)
    header = parser.header(or_unversioned=True)
    if header is None:
        raise InputError(f"{path}: not a fastText model of version 11 or 12; read the .vec file")
    return _vectors(path, parser, header, limit, decoding)[0]


def read_whole_model(path: Location, encoding: str) -> tuple[Header, Parts, Floats, Floats]:
    """Its options, its vectors, its words' own rows, and its output matrix."""
    with closing(raw_pieces(path)) as pieces:
        parser = Parser(path, pieces)
        header = parser.header(or_unversioned=True)
        if header is None:
            raise InputError(
                f"{path}: is not a fastText model of version 11 or 12; open fastembed's own models "
                "with fastembed.load, and pass other tools' vectors as initial_vectors"
            )
        if header.is_classifier:
            raise ClassifierFileError(
                f"{path}: is a fastText classifier; open it with TextClassifier.read"
            )
        parts, own = _vectors(path, parser, header, None, Decoding(encoding, "backslashreplace"))
        if len(parts.vocabulary) < 2:
            raise InputError(f"{path}: this fastText model has too few words to train on")
        parser.flag()
        outputs = parser.matrix(len(parts.vocabulary), header.width)
        _require_finite(parser, outputs, "an output vector")
        parser.finish()
    return header, parts, own, outputs


def _vectors(
    path: Location, parser: Parser, header: Header, limit: int | None, decoding: Decoding
) -> tuple[Parts, Floats]:
    n_buckets = header.n_buckets
    dictionary = parser.dictionary(n_buckets)
    spellings = dictionary.entries[: dictionary.n_words]  # a classifier's labels have no rows
    if parser.flag():
        raise InputError(
            f"{path}: quantised fastText models (.ftz) are not supported; read the .bin or .vec"
        )
    if n_buckets < 0:
        raise parser.damaged("its header gives a negative number of buckets")
    if (dictionary.counts < 0).any() or dictionary.counts.sum(dtype=np.float64) > MAX_TOKENS:
        raise parser.damaged("a word has an impossible count")
    matrix = parser.matrix(len(spellings) + n_buckets, header.width)
    rows = Rows(path, header.width, None, limit)
    own, ngrams = matrix[: len(spellings)][:limit], matrix[len(spellings) :]
    _require_finite(parser, ngrams, "an n-gram's vector")

    rule = stored_rule(header.shortest, header.longest, n_buckets)
    subwords = Subwords(rule, ngrams, None) if rule else None
    counts: dict[str, int] = {}
    for run in slices(len(own), 2**16):
        if subwords:
            _require_memory_for_ngrams(path, spellings[run], header.longest)
        vectors = subwords.of_known(spellings[run], own[run]) if subwords else own[run]
        if LINE_END in spellings[run]:
            row = spellings[run].index(LINE_END)
            vectors[row] = own[run][row]
        numbered = enumerate(spellings[run], run.start + 1)
        keys = [decode_key(path, word, number, decoding) for number, word in numbered]
        rows.add(keys, vectors)
        for key, count in zip(keys, dictionary.counts[run].tolist(), strict=True):
            counts.setdefault(key, count)
    keys, vectors = rows.finish()
    vocabulary = Vocabulary(keys, list(counts.values()))
    return Parts(vocabulary, vectors, subwords_from_buckets(rule, ngrams) if rule else None), own


def _require_finite(parser: Parser, matrix: Floats, name: str) -> None:
    if not all(np.isfinite(matrix[rows]).all() for rows in row_runs(matrix)):
        raise parser.damaged(f"{name} is not finite")


def _require_memory_for_ngrams(path: Location, words: list[bytes], longest: int) -> None:
    """fastText limits neither words nor n-grams, so a word's n-grams can be its length squared."""
    n_ngrams = sum(length * min(length, longest) for length in map(len, words))
    require_memory(4 * n_ngrams, f"{path}: the n-grams of its words", _TOO_LARGE)
