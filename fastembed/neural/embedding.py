"""Word vectors as a layer that knows its words."""

from collections.abc import Iterable

import numpy as np
import torch
from torch import Tensor, nn

from ..basics.arrays import Array, offsets_of
from ..basics.errors import InputTypeError
from ..corpus import Key, Vocabulary
from ..corpus.vocabulary import find_keys, keys_at
from ..vectors import Vectors
from .sentences import Sentences

START_SCALE = 0.1


class WordEmbedding(nn.Embedding):
    """A row for each word, and a last one for all unknown words, which starts at zero.

    Args:
        words: `Vectors` to copy; or the words alone, which start as noise of `vector_size`.
        freeze: keep the rows as they are during training.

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
        return len(self.vocabulary)

    def encode(self, sentences: Iterable[Iterable[Key]]) -> tuple[Tensor, Tensor]:
        """What an encoder takes: padded ids, sentences by positions, and each sentence's length."""
        rows = [self._ids(sentence) for sentence in sentences]
        offsets = offsets_of(np.array([len(row) for row in rows], np.int64))
        encoded = Sentences(np.concatenate([offsets[:0], *rows]), offsets)
        return encoded.padded(np.arange(len(rows)), self.weight.device)

    def _ids(self, words: Iterable[Key]) -> Array:
        if isinstance(words, str):
            raise InputTypeError("pass each sentence as a list of words, such as text.split()")
        ids = find_keys(self.vocabulary, words)
        return np.where(ids < 0, self.unknown_id, ids)

    def _forget(self, ids: Tensor, rate: float) -> Tensor:
        """In training some words pass for unknown ones, so that a network learns to meet those."""
        if not self.training:
            return ids
        return ids.masked_fill(torch.rand(ids.shape, device=ids.device) < rate, self.unknown_id)

    def _start_from(self, vectors: Vectors) -> None:
        sources = find_keys(vectors.vocabulary, self.vocabulary)
        rows = np.flatnonzero(sources >= 0)
        self.weight.data[torch.tensor(rows)] = torch.tensor(vectors.matrix[sources[rows]])

    def _add_unseen(self, vectors: Vectors, stop_words: frozenset[Key]) -> None:
        """Adds the given words that training never met, and that would only have slowed it."""
        unseen = find_keys(self.vocabulary, vectors.vocabulary) < 0
        rows = np.flatnonzero(unseen & [word not in stop_words for word in vectors.vocabulary])
        old, new = self.weight.data, torch.tensor(vectors.matrix[rows], device=self.weight.device)
        self.weight = nn.Parameter(torch.cat([old[:-1], new, old[-1:]]), self.weight.requires_grad)
        self.vocabulary = Vocabulary([*self.vocabulary, *keys_at(vectors.vocabulary, rows)])
        self.num_embeddings = len(self.weight)
