"""Copies to and from gensim's `KeyedVectors`."""

from dataclasses import astuple
from typing import Any

import numpy as np

from ..basics.arrays import Floats
from ..basics.errors import InputError, InputTypeError
from ..corpus import Vocabulary
from ..files.reading import to_utf8
from ..runtime.machine import require_memory
from .formats import Parts
from .formats.buckets import bucket_rows, own_rows, subwords_from_buckets
from .keyed import finite_floats
from .matrices import floats_of
from .subwords import Subwords, stored_rule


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
    if table is None or not (rule := stored_rule(keyed.min_n, keyed.max_n, keyed.bucket)):
        return None
    if table.shape != (shape := (rule.n_buckets, keyed.vector_size)):
        raise InputError(f"vectors_ngrams must have the shape {shape}, not {table.shape}")
    return subwords_from_buckets(rule, finite_floats("vectors_ngrams", table))
