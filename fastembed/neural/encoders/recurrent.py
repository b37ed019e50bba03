"""What the recurrent encoders share."""

from typing import Any, ClassVar

import torch
from torch import Tensor, nn

from .encoder import Embedding, Encoder, embed


class Reader(nn.Module):
    """Reads padded sentences in one direction or both. On a CPU, packing them is much slower."""

    def __init__(self, cell: Any, input_size: int, hidden_size: int, bidirectional: bool) -> None:
        super().__init__()
        self.passes = nn.ModuleList(
            cell(input_size, hidden_size, batch_first=True) for _ in range(1 + bidirectional)
        )
        self.output_size = hidden_size * len(self.passes)
        for layer in self.passes:
            _start_remembering(layer)

    def forward(self, words: Tensor, lengths: Tensor) -> tuple[Tensor, Tensor]:
        """The state at each position, and after the whole sentence. Directions lie side by side."""
        lengths = lengths.to(words.device)
        sentences = torch.arange(len(words), device=words.device)
        states = [self.passes[0](words)[0]]
        finals = [states[0][sentences, lengths - 1]]
        if len(self.passes) == 2:
            positions = torch.arange(words.shape[1], device=words.device)
            mirrored = sentences[:, None], (lengths[:, None] - 1 - positions) % len(positions)
            states.append(self.passes[1](words[mirrored])[0][mirrored])
            finals.append(states[1][:, 0])
        return torch.cat(states, -1), torch.cat(finals, -1) * (lengths > 0)[:, None]


def _start_remembering(layer: Any) -> None:
    """PyTorch's own start forgets half of a state with each word."""
    if layer.mode == "RNN_TANH":
        nn.init.orthogonal_(layer.weight_hh_l0, gain=0.9)
    else:  # the second gate is the one that keeps the state, in a GRU and in an LSTM
        nn.init.uniform_(layer.bias_hh_l0[layer.hidden_size : 2 * layer.hidden_size], 0, 3)


class Recurrent(Encoder):
    _CELL: ClassVar[type[nn.RNNBase]]

    def __init__(
        self,
        embedding: Embedding,
        *,
        hidden_size: int = 128,
        bidirectional: bool = True,
        dropout: float = 0.0,
    ) -> None:
        super().__init__(embedding, dropout)
        self.reader = Reader(self._CELL, self.embedding.embedding_dim, hidden_size, bidirectional)
        self.output_size = self.reader.output_size
        self.summary = nn.Linear(self.output_size, self.output_size)

    def forward(self, ids: Tensor, lengths: Tensor) -> Tensor:
        """Returns a vector of `output_size` for each sentence. See `WordEmbedding.encode`."""
        _, final = self.reader(embed(self, ids, lengths)[0], lengths)
        return torch.tanh(self.summary(final))
