"""What the neural models share: their word vectors, their device, their plan and inference."""

import zlib
from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from ..basics.arrays import Floats, Longs
from ..basics.errors import InputError, warn
from ..basics.options import SWITCH, Rule, integer, option, real
from ..corpus import Corpus, Key, Source, Vocabulary
from ..corpus.corpus import require_word_order
from ..corpus.selection import frequent_words
from ..corpus.tokenizers import TextRules
from ..corpus.vocabulary import counts_of, find_keys, keys_at, restore_vocabulary
from ..models.initial_vectors import INITIAL_VECTORS, InitialVectors
from ..models.model import Model
from ..runtime.machine import require_result_memory
from ..storage import Contents
from ..training.documents import Documents
from ..training.plan import Backend
from ..vectors import Vectors
from .adam import TrainingSet, snapshot
from .embedding import WordEmbedding, start_from
from .fitted import FittedNetwork, stored_weights
from .plan import NeuralPlan
from .runtime import RandomState, plain_torch
from .sentences import sorted_batches

SHARE = Rule("a number from 0 to below 1", real().types, lambda share: 0 <= share < 1, float)


@dataclass(kw_only=True, eq=False, repr=False)
class NeuralModel(Model[FittedNetwork, Floats]):
    vectors: InitialVectors = option(
        None,
        INITIAL_VECTORS,
        "Word vectors to start from, or the path of a file with them. The fitted model knows "
        "all their words, and those that training never met keep their given vectors. By default "
        "the word vectors start at random.",
        saved=False,
    )
    freeze_vectors: bool = option(
        False,
        SWITCH,
        "Keep the given `vectors` unchanged during training. Words that they lack are then "
        "unknown words.",
    )
    vector_size: int = option(
        100, integer(1, 65_536), "The length of the word vectors, unless `vectors` are given."
    )
    min_count: int = option(
        1,
        integer(0),
        "Treat words that occur fewer times than this as unknown, unless `vectors` has them.",
    )
    epochs: int = option(30, integer(1, 1_000_000), "The most passes over the training examples.")
    learning_rate: float = option(
        2e-3,
        real(0, above=True),
        "The learning rate of the Adam optimiser. A rate above 0.5 gets a warning.",
    )
    device: str | torch.device = option(
        "cpu",
        Rule("a PyTorch device or its name", (str, torch.device)),
        'Where to train and predict, such as `"cuda"`. It is not saved, so a model loads on the '
        "CPU.",
        saved=False,
    )

    @abstractmethod
    def _build(self, embedding: WordEmbedding, layout: dict[str, Any]) -> nn.Module:
        """A network over `embedding`. With the options, `layout` decides its weights' shapes."""

    def _check_options(self) -> None:
        super()._check_options()
        self._device()
        if self.freeze_vectors and self.vectors is None:
            raise InputError("freeze_vectors needs vectors; without them words would stay random")

    def _fit(self, X: Source | Documents, backend: Backend | None = None, **extras: Any) -> Corpus:
        with torch.inference_mode(False):  # under which no weight could be trained
            return super()._fit(X, backend, **extras)

    def _read(self, X: Source, rules: TextRules) -> Corpus:
        corpus = super()._read(X, rules)
        require_word_order(corpus, self)
        return corpus

    def _device(self) -> torch.device:
        try:
            return torch.zeros(1, device=self.device).device
        except (AssertionError, ImportError, RuntimeError, TypeError) as error:
            reason = str(error).splitlines()[0]
            raise InputError(f"device={self.device!r} cannot be used: {reason}") from None

    def _choose_words(self, corpus: Corpus, rules: TextRules, given: Vectors | None) -> list[Key]:
        """The most frequent first."""
        words, counts = corpus.vocabulary, counts_of(corpus.vocabulary)
        if given is None:
            return keys_at(words, frequent_words(words, self.min_count, rules.stop_words))
        ids = frequent_words(words, 1, rules.stop_words)
        has_vector = find_keys(given.vocabulary, words)[ids] >= 0
        if (share := np.average(has_vector, weights=counts[ids])) < 0.5:
            warn(
                f"vectors has only {share:.0%} of the tokens; split the text as it was for them, "
                "for example with tokenizer='words'"
            )
        learnable = (counts[ids] >= self.min_count) & (not self.freeze_vectors)
        return keys_at(words, ids[has_vector | learnable])

    def _plan(
        self,
        documents: Documents,
        vocabulary: Vocabulary,
        given: Vectors | None,
        layout: dict[str, Any],
        training_set: TrainingSet,
        **extras: Any,
    ) -> NeuralPlan:
        device = self._device()
        random = RandomState(int(self.seed), device)
        with random.in_use(), plain_torch(device, self._n_threads()):
            size = int(self.vector_size) if given is None else given.vector_size
            embedding = WordEmbedding(vocabulary, size, freeze=bool(self.freeze_vectors))
            of_vectors = 0 if given is None else start_from(embedding, given)
            network = self._build(embedding, layout).to(device, torch.float32)
        return NeuralPlan(
            documents=documents,
            epochs=range(self.epochs),
            inputs={
                "set of vectors": of_vectors,
                "set of examples": training_set.checksum(),
                "set of classes": zlib.crc32(repr(layout.get("classes")).encode()),
            },
            network=network,
            layout=layout,
            random=random,
            training_set=training_set,
            rate=float(self.learning_rate),
            seed=int(self.seed),
            given=given,
            **extras,
        )

    @property
    def encoder_(self) -> nn.Module:
        """A copy of the trained encoder, as a `torch.nn.Module` for use in other networks."""
        return snapshot(self._fitted().learned.network.encoder).to(torch.get_default_dtype())

    @contextmanager
    def _inference(self, network: nn.Module) -> Iterator[torch.device]:
        device = self._device()
        network.to(device).eval()
        with torch.no_grad(), plain_torch(device, self._n_threads()):
            yield device

    def _rows(
        self,
        network: nn.Module,
        lengths: Longs,
        width: int,
        compute: Callable[[Longs, torch.device], Tensor],
    ) -> Floats:
        """A row for each example, computed in batches of like lengths."""
        require_result_memory(len(lengths), width)
        rows = np.empty((len(lengths), width), np.float32)
        with self._inference(network) as device:
            for batch in sorted_batches(np.arange(len(lengths)), lengths):
                rows[batch] = compute(batch, device).cpu().numpy()
        return rows

    def _restore(self, contents: Contents) -> FittedNetwork:
        vocabulary, layout = restore_vocabulary(contents), contents.values["layout"]
        with torch.device("meta"):  # shapes alone, which take no memory and no random numbers
            size, frozen = contents.values["vector_size"], self.freeze_vectors
            network = self._build(WordEmbedding(vocabulary, size, freeze=frozen), layout)
        network.load_state_dict(stored_weights(network, contents, "network"), assign=True)
        return FittedNetwork(network.eval(), layout)


def vocabulary_of(*word_lists: Iterable[Key]) -> Vocabulary:
    return Vocabulary(list(dict.fromkeys(word for words in word_lists for word in words)))
