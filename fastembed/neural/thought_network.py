"""Skip-thoughts' encoder and decoders, and the pairs of neighbouring sentences that train them."""

import numpy as np
import torch
from torch import Tensor, nn

from ..basics.arrays import Longs, checksum
from .embedding import WordEmbedding
from .encoders import GRU
from .encoders.encoder import before, embed
from .sentences import Sentences, bounded, shuffled_batches

NEXT, PREVIOUS = 0, 1

_NOISE_WORDS = 512
_POOL_BATCHES = 200
_LENGTH_STEP = 6  # sentences to encode are padded by about half of this
_BLOCK_FLOATS = 2**21


class _Decoder(nn.Module):
    """Gives a vector for each word of a sentence from a thought and from the words before it."""

    def __init__(self, word_size: int, thought_size: int, hidden_size: int) -> None:
        super().__init__()
        self.start, self.hint = (
            nn.Linear(thought_size, hidden_size),
            nn.Linear(thought_size, word_size),
        )
        self.cell = nn.GRU(word_size, hidden_size, batch_first=True)
        self.output = nn.Linear(hidden_size, word_size)

    def forward(self, thoughts: Tensor, words: Tensor) -> Tensor:
        earlier = nn.functional.pad(words, (0, 0, 1, -1))
        states, _ = self.cell(earlier, self.start(thoughts).tanh()[None])
        guesses: Tensor = self.output(states) + self.hint(thoughts)[:, None]
        return guesses


class ThoughtNetwork(nn.Module):
    """A word's score is its own vector times the decoder's, which spares a second table."""

    log_shares: Tensor
    typical_thought: Tensor

    def __init__(self, embedding: WordEmbedding, counts: list[int], hidden_size: int) -> None:
        """`counts` are of the first words, which are predicted, and last of all others as one."""
        super().__init__()
        self.encoder = GRU(embedding, hidden_size=hidden_size, bidirectional=False)
        sizes = embedding.embedding_dim, hidden_size, max(1, hidden_size // 2)
        self.decoders = nn.ModuleList(_Decoder(*sizes) for _ in (NEXT, PREVIOUS))
        self.biases = nn.Parameter(torch.zeros(len(counts)))
        self.register_buffer("log_shares", torch.tensor(counts).add(1.0).log().log_softmax(0))
        self.register_buffer("typical_thought", torch.zeros(hidden_size))

    def sampled_loss(self, side: int, thoughts: Tensor, ids: Tensor, lengths: Tensor) -> Tensor:
        """Each word's, by a softmax over itself and words drawn by their shares (Jean et al. 2015).

        The shares that belong in a score and those that correct for the drawing cancel.
        """
        guesses, words = self._guesses(side, thoughts, ids, lengths)
        noise = torch.multinomial(self.log_shares.exp(), _NOISE_WORDS, replacement=True)
        own = (guesses * self._vectors(words)).sum(1) + self.biases[words]
        others = nn.functional.linear(guesses, self._vectors(noise), self.biases[noise])
        return torch.logaddexp(own, others.logsumexp(1)) - own

    def log_probability(self, side: int, thoughts: Tensor, ids: Tensor, lengths: Tensor) -> Tensor:
        """Each sentence's, by the exact softmax."""
        guesses, words = self._guesses(side, thoughts, ids, lengths)
        vectors = self._vectors(torch.arange(len(self.biases), device=ids.device))
        biases, size = self.biases + self.log_shares, max(1, _BLOCK_FLOATS // len(vectors))
        losses = [
            nn.functional.cross_entropy(
                nn.functional.linear(g, vectors, biases), w, reduction="none"
            )
            for g, w in zip(torch.split(guesses, size), torch.split(words, size), strict=True)
        ]
        inside = before(lengths, ids.shape[1])
        return -guesses.new_zeros(inside.shape).masked_scatter(inside, torch.cat(losses)).sum(1)

    def _guesses(
        self, side: int, thoughts: Tensor, ids: Tensor, lengths: Tensor
    ) -> tuple[Tensor, Tensor]:
        words, inside = embed(self.encoder, ids, lengths)
        return self.decoders[side](thoughts, words)[inside], ids[inside].clamp(
            max=len(self.biases) - 1
        )

    def _vectors(self, words: Tensor) -> Tensor:
        embedding, is_unknown = self.encoder.embedding, words == len(self.biases) - 1
        vectors: Tensor = embedding(words.masked_fill(is_unknown, embedding.num_embeddings - 1))
        return vectors


class SentencePairs:
    """An example is a sentence to encode and one beside it to predict."""

    def __init__(self, sentences: Sentences, firsts: Longs, batch_size: int) -> None:
        """`firsts` are the sentences that another follows."""
        self._sentences, self._lengths, self._batch_size = sentences, sentences.lengths, batch_size
        self._sources = np.concatenate([firsts, firsts + 1])
        self._targets = np.concatenate([firsts + 1, firsts])
        self._sides = np.repeat([NEXT, PREVIOUS], len(firsts))
        self.n_tokens = int(self._lengths[self._targets].sum())

    def checksum(self) -> int:
        return checksum([self._sources])

    def batches(self, generator: np.random.Generator) -> list[Longs]:
        keys = self._lengths[self._sources] // _LENGTH_STEP << 32 | self._lengths[self._targets]
        batches = [
            batch
            for side in (NEXT, PREVIOUS)
            for batch in shuffled_batches(
                np.flatnonzero(self._sides == side),
                keys,
                self._batch_size,
                _POOL_BATCHES,
                generator,
            )
        ]
        batches = bounded(
            batches, np.maximum(self._lengths[self._sources], self._lengths[self._targets])
        )
        return [batches[number] for number in generator.permutation(len(batches))]

    def tokens_in(self, batch: Longs) -> int:
        return int(self._lengths[self._targets[batch]].sum())

    def loss(self, network: nn.Module, batch: Longs) -> Tensor:
        assert isinstance(network, ThoughtNetwork)
        device, side = network.biases.device, int(self._sides[batch[0]])
        thoughts = network.encoder(*self._sentences.padded(self._sources[batch], device))
        losses = network.sampled_loss(
            side, thoughts, *self._sentences.padded(self._targets[batch], device)
        )
        # By the same number for every batch, so that a word of a short sentence weighs no more.
        return losses.sum() * len(self._targets) / (self.n_tokens * len(batch))
