"""Attention over recurrent states (Bahdanau et al. 2015), perhaps for a target (Du et al. 2017)."""

import torch
from torch import Tensor, nn

from ...basics.errors import InputError
from .encoder import Embedding, Encoder, embed, mean_where
from .recurrent import Reader


class Attention(Encoder):
    """Attention over an LSTM's states (Bahdanau et al. 2015; with targets, Du et al. 2017).

    The states h are summed with the weights `softmax(v . tanh(W h) + h . M t)`, and the sentence's
    vector is `tanh(V [sum; t])`. Here t is the mean of the target's word vectors, and is absent
    unless `targeted`.

    Args:
        embedding: The word vectors, as `Vectors`, a `WordEmbedding` or any `torch.nn.Embedding`.
        hidden_size: The length of the state in each direction.
        bidirectional: Read each sentence in both directions.
        targeted: Take a target with each sentence, such as the subject of a stance.
        dropout: The share of the word vectors' values that training sets to zero.

    >>> from fastembed.neural import WordEmbedding
    >>> encoder = Attention(WordEmbedding(["good", "tea"]))
    >>> encoder(*encoder.embedding.encode([["good", "tea"], ["tea"]])).shape
    torch.Size([2, 256])
    """

    def __init__(
        self,
        embedding: Embedding,
        *,
        hidden_size: int = 128,
        bidirectional: bool = True,
        targeted: bool = False,
        dropout: float = 0.0,
    ) -> None:
        super().__init__(embedding, dropout)
        word_size = self.embedding.embedding_dim
        self.reader = Reader(nn.LSTM, word_size, hidden_size, bidirectional)
        self.targeted, self.output_size = targeted, self.reader.output_size
        self.compare = nn.Linear(self.output_size, hidden_size)
        self.aim = nn.Linear(word_size, self.output_size, bias=False) if targeted else None
        self.score = nn.Linear(hidden_size, 1, bias=False)
        self.summary = nn.Linear(self.output_size + word_size * targeted, self.output_size)

    def forward(
        self, ids: Tensor, lengths: Tensor, targets: tuple[Tensor, Tensor] | None = None
    ) -> Tensor:
        """Returns a vector of `output_size` for each sentence. See `WordEmbedding.encode`.

        `targets` are given like the sentences, as a pair of ids and lengths.
        """
        states, target, weights = self._attend(ids, lengths, targets)
        return torch.tanh(
            self.summary(torch.cat([(weights[..., None] * states).sum(1), target], 1))
        )

    def weights(
        self, ids: Tensor, lengths: Tensor, targets: tuple[Tensor, Tensor] | None = None
    ) -> Tensor:
        """Returns each word's share of its sentence's attention, in the shape of `ids`."""
        return self._attend(ids, lengths, targets)[2][:, : ids.shape[1]]

    def _attend(
        self, ids: Tensor, lengths: Tensor, targets: tuple[Tensor, Tensor] | None
    ) -> tuple[Tensor, Tensor, Tensor]:
        if self.targeted != (targets is not None):
            raise InputError(
                f"this encoder has targeted={self.targeted}, so "
                + ("pass it targets" if self.targeted else "it takes no targets")
            )
        words, inside = embed(self, ids, lengths)
        states, _ = self.reader(words, lengths)
        scores, target = self.score(self.compare(states).tanh())[..., 0], words[:, 0, :0]
        if self.aim is not None and targets is not None:
            target = mean_where(*embed(self, *targets))
            scores = scores + (states * self.aim(target)[:, None]).sum(2)
        weights = scores.masked_fill(~inside, torch.finfo(scores.dtype).min).softmax(1) * inside
        return states, target, weights
