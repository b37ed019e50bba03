"""Vectors in the shapes that other libraries take."""

from collections.abc import Iterable
from dataclasses import astuple, dataclass
from itertools import compress
from typing import Any

import numpy as np

from ..basics.arrays import Floats, Longs
from ..basics.errors import InputError, InputTypeError
from ..corpus import Key, Vocabulary
from ..corpus.vocabulary import find_keys
from ..files.reading import to_utf8
from ..runtime.machine import require_memory
from .formats import Parts
from .formats.buckets import bucket_rows, own_rows, subwords_from_buckets
from .keyed import finite_floats
from .keys import rows_of, warn_of_other_type
from .matrices import Matrix, floats_of
from .subwords import NgramRule, Subwords


@dataclass(frozen=True, eq=False)
class EmbeddingTable:
    """A matrix for `torch.nn.Embedding`. Extra rows come last, so every key keeps its row."""

    matrix: Floats
    """A writable copy."""
    vocabulary: Vocabulary
    padding_row: int | None
    """All zeros."""
    unknown_row: int | None
    """The mean of all vectors."""

    def rows(self, keys: Iterable[Key]) -> Longs:
        """The row of each key. An unknown one gets `unknown_row`, or else is a `KeyError`."""
        if isinstance(keys, str):
            raise InputTypeError("pass a list of keys, such as text.split()")
        if self.unknown_row is None:
            return rows_of(self.vocabulary, keys)
        keys = list(keys)
        rows = find_keys(self.vocabulary, keys)
        warn_of_other_type(self.vocabulary, compress(keys, rows < 0))
        rows[rows < 0] = self.unknown_row
        return rows


def embedding_table_of(
    vocabulary: Vocabulary, matrix: Matrix, padding: bool, unknown: bool
) -> EmbeddingTable:
    n_keys = len(matrix)
    table = np.zeros((n_keys + padding + unknown, matrix.shape[1]), np.float32)
    table[:n_keys] = floats_of(matrix)
    if unknown and n_keys:
        table[-1] = table[:n_keys].mean(axis=0, dtype=np.float64)
    padding_row, unknown_row = n_keys if padding else None, len(table) - 1 if unknown else None
    return EmbeddingTable(table, vocabulary, padding_row, unknown_row)


def to_keyed_vectors(parts: Parts) -> Any:
    from gensim.models import KeyedVectors

    from .gensim_subwords import SubwordKeyedVectors

    vocabulary, matrix, subwords = parts
    if subwords:
        keyed = SubwordKeyedVectors(matrix.shape[1], *astuple(subwords.rule))
    else:
        keyed = KeyedVectors(matrix.shape[1])
    keyed.index_to_key = list(vocabulary)
    keyed.key_to_index = {key: row for row, key in enumerate(vocabulary)}
    keyed.vectors = np.array(floats_of(matrix))
    if vocabulary.counts is not None:
        keyed.expandos["count"] = np.array(vocabulary.counts)
    if subwords:
        _give_subwords(keyed, subwords)
    return keyed


def _give_subwords(keyed: Any, subwords: Subwords) -> None:
    """With the words' own rows, from which gensim can compose their vectors again."""
    require_memory(
        4 * keyed.bucket * keyed.vector_size,
        f"gensim's rows for all {keyed.bucket:,} buckets",
        "leave out the n-grams, with Vectors(vectors.vocabulary, vectors.matrix)",
    )
    keyed.vectors_ngrams = np.empty((keyed.bucket, keyed.vector_size), np.float32)
    for run, rows in bucket_rows(subwords, np.arange(keyed.bucket)):
        keyed.vectors_ngrams[run] = rows
    keyed.vectors_vocab = own_rows(subwords, list(map(to_utf8, keyed.index_to_key)), keyed.vectors)
    keyed.recalc_char_ngram_buckets()


def from_keyed_vectors(keyed: Any) -> tuple[Vocabulary, Floats]:
    if not hasattr(keyed, "index_to_key"):
        raise InputTypeError(
            f"expected gensim's KeyedVectors, such as model.wv, not {type(keyed).__name__}"
        )
    # gensim pads the end with None after repeated keys, and where it reserved room.
    keys = [key for key in keyed.index_to_key if key is not None]
    counts = keyed.expandos.get("count")
    counted = counts is not None and len(counts) >= len(keys)
    return Vocabulary(keys, counts[: len(keys)] if counted else None), keyed.vectors[: len(keys)]


def subwords_of_keyed_vectors(keyed: Any) -> Subwords | None:
    table = getattr(keyed, "vectors_ngrams", None)
    if table is None or not keyed.bucket or max(1, keyed.min_n) > keyed.max_n:
        return None
    rule = NgramRule(max(0, int(keyed.min_n)), int(keyed.max_n), int(keyed.bucket))
    if table.shape != (shape := (rule.n_buckets, keyed.vector_size)):
        raise InputError(f"vectors_ngrams must have the shape {shape}, not {table.shape}")
    return subwords_from_buckets(rule, finite_floats("vectors_ngrams", table))
