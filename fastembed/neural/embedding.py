"""Word vectors as a layer that knows its words."""

from collections.abc import Iterable

import numpy as np
import torch
from torch import Tensor, nn

from ..basics.arrays import Array, checksum, offsets_of
from ..basics.errors import InputTypeError
from ..corpus import Key, Vocabulary
from ..corpus.vocabulary import find_keys, key_type_of, keys_at
from ..vectors import Vectors
from .sentences import Sentences

START_SCALE = 0.1


class WordEmbedding(nn.Embedding):
    """A `torch.nn.Embedding` that knows its words.

    It has a row for each word, and a last row for all unknown words, which starts at zero.

    Args:
        words: `Vectors` to copy, or the words alone, whose vectors then start at random.
        vector_size: The length of the vectors, if only words are given.
        freeze: Keep the rows unchanged during training.

    Attributes:
        vocabulary: The words, in the order of the rows.

    >>> ids, lengths = WordEmbedding(["tea", "cake"]).encode([["cake", "time"], ["tea"]])
    >>> ids.tolist(), lengths.tolist()
    ([[1, 2], [0, 0]], [2, 1])
    """

    def __init__(
        self, words: Vectors | Iterable[Key], vector_size: int = 100, *, freeze: bool = False
    ) -> None:
        if isinstance(words, Vectors):
            vocabulary, rows = words.vocabulary, torch.tensor(words.matrix)
        else:
            vocabulary = words if isinstance(words, Vocabulary) else Vocabulary(words)
            rows = START_SCALE * torch.randn(len(vocabulary), vector_size)
        weight = nn.functional.pad(rows, (0, 0, 0, 1))
        super().__init__(len(weight), weight.shape[1], _weight=weight, _freeze=freeze)
        self.vocabulary = vocabulary

    @property
    def unknown_id(self) -> int:
        """The row that all unknown words share."""
        return len(self.vocabulary)

    def encode(self, sentences: Iterable[Iterable[Key]]) -> tuple[Tensor, Tensor]:
        """Turns lists of words into the two tensors that an encoder takes.

        Returns:
            The words' ids, with a row for each sentence that is padded with zeros, and the
            sentences' lengths.
        """
        rows = [self._ids(sentence) for sentence in sentences]
        offsets = offsets_of(np.array([len(row) for row in rows], np.int64))
        encoded = Sentences(np.concatenate([offsets[:0], *rows]), offsets)
        return encoded.padded(np.arange(len(rows)), self.weight.device)

    def _ids(self, words: Iterable[Key]) -> Array:
        if isinstance(words, str):
            raise InputTypeError("pass each sentence as a list of words, such as text.split()")
        ids = find_keys(self.vocabulary, words)
        return np.where(ids < 0, self.unknown_id, ids)


# What the models need of an embedding. As methods these would be public.


def drop_words(embedding: WordEmbedding, ids: Tensor, rate: float) -> Tensor:
    """In training some words pass for unknown ones, so that a network learns to meet those."""
    if not embedding.training:
        return ids
    return ids.masked_fill(torch.rand(ids.shape, device=ids.device) < rate, embedding.unknown_id)


def start_from(embedding: WordEmbedding, vectors: Vectors) -> int:
    """Returns the checksum of what it set."""
    sources = find_keys(vectors.vocabulary, embedding.vocabulary)
    rows = np.flatnonzero(sources >= 0)
    given, weight = vectors.matrix[sources[rows]], embedding.weight.data
    weight[torch.tensor(rows)] = torch.tensor(given, dtype=weight.dtype)
    return checksum([rows, given])


def add_unseen(embedding: WordEmbedding, vectors: Vectors, stop_words: frozenset[Key]) -> None:
    """Adds the given words that training never met, and that would only have slowed it."""
    known, old = embedding.vocabulary, embedding.weight
    if key_type_of(vectors.vocabulary) is not key_type_of(known):
        return
    unseen = find_keys(known, vectors.vocabulary) < 0
    rows = np.flatnonzero(unseen & [word not in stop_words for word in vectors.vocabulary])
    new = torch.tensor(vectors.matrix[rows], device=old.device)
    embedding.weight = nn.Parameter(
        torch.cat([old.data[:-1], new, old.data[-1:]]), old.requires_grad
    )
    embedding.vocabulary = Vocabulary([*known, *keys_at(vectors.vocabulary, rows)])
    embedding.num_embeddings = len(embedding.weight)
