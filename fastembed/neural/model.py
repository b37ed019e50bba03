"""What the neural models share: their word vectors, their device, training and the model file."""

import os
import threading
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
from ..corpus.vocabulary import (
    counts_of,
    find_keys,
    key_type_of,
    keys_at,
    restore_vocabulary,
    store_vocabulary,
)
from ..models.model import BaseModel
from ..runtime.machine import require_result_memory
from ..runtime.training import Epoch, train
from ..storage import Contents
from ..vectors import Vectors
from ..vectors.vectors import open_word_vectors
from .embedding import WordEmbedding
from .job import AdamJob, Predictions, TrainingSet, snapshot, torch_threads
from .sentences import sorted_batches

SHARE = Rule("a number from 0 to below 1", real().types, lambda share: 0 <= share < 1, float)

# PyTorch has one generator for the process, so fits take turns in order to repeat.
_GENERATOR_LOCK = threading.RLock()


@dataclass(kw_only=True, eq=False, repr=False)
class NeuralModel(BaseModel):
    vectors: Vectors | str | os.PathLike[str] | None = option(
        None,
        Rule("Vectors or a path", (Vectors, str, os.PathLike)).or_none(),
        "word vectors to start from",
        saved=False,
    )
    freeze_vectors: bool = option(False, SWITCH, "keep the given vectors as they are")
    vector_size: int = option(100, integer(1, 65_536), "of word vectors, unless they are given")
    min_count: int = option(1, integer(0), "rarer words are unknown, unless they have a vector")
    epochs: int = option(30, integer(1, 1_000_000), "the most passes over the data")
    learning_rate: float = option(2e-3, real(0, above=True), "Adam's")
    device: str | torch.device = option(
        "cpu", Rule("a device of PyTorch's", (str, torch.device)), "such as cuda", saved=False
    )

    @abstractmethod
    def _build(self, embedding: WordEmbedding, layout: dict[str, Any]) -> nn.Module:
        """A network over `embedding`. With the options, `layout` decides its weights' shapes."""

    def _check_before_reading(self) -> None:
        super()._check_before_reading()
        self._device()
        if self.freeze_vectors and self.vectors is None:
            raise InputError("freeze_vectors needs vectors; without them words would stay random")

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

    def _given_vectors(self) -> Vectors | None:
        given = self.vectors
        return given if given is None or isinstance(given, Vectors) else open_word_vectors(given)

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

    def _train(
        self,
        vocabulary: Vocabulary,
        given: Vectors | None,
        layout: dict[str, Any],
        training_set: TrainingSet,
        validate: Callable[[nn.Module], Predictions] | None = None,
        patience: int | None = None,
    ) -> tuple[AdamJob, list[Epoch]]:
        device, threads = self._device(), self._n_threads()
        accelerators = [device] if device.type == "cuda" else []
        with _GENERATOR_LOCK, torch.random.fork_rng(accelerators), torch_threads(threads):
            torch.default_generator.manual_seed(int(self.seed))
            for accelerator in accelerators:
                torch.cuda.default_generators[accelerator.index].manual_seed(int(self.seed))
            size = int(self.vector_size) if given is None else given.vector_size
            embedding = WordEmbedding(vocabulary, size, freeze=bool(self.freeze_vectors))
            if given is not None:
                embedding._start_from(given)
            network = self._build(embedding, layout).to(device)
            rate, seed = float(self.learning_rate), int(self.seed)
            job = AdamJob(network, training_set, validate, rate=rate, seed=seed, threads=threads)
            history = train(
                job,
                range(self.epochs),
                threads=1,
                progress=self.progress,
                label=self._KIND,
                after_epoch=lambda _: job.epochs_without_gain() == patience,
            )
        return job, history

    def _conclude(
        self,
        network: Any,
        layout: dict[str, Any],
        history: list[Epoch],
        given: Vectors | None,
        rules: TextRules,
    ) -> None:
        embedding = network.encoder.embedding
        if given is not None and key_type_of(given.vocabulary) is key_type_of(embedding.vocabulary):
            embedding._add_unseen(given, rules.stop_words)
        self._adopt(network, layout)
        self.history_ = history
        self._note_fit(rules)

    def _adopt(self, network: Any, layout: dict[str, Any]) -> None:
        self._network, self._layout = network.eval(), layout
        self.vocabulary_ = network.encoder.embedding.vocabulary

    @property
    def encoder_(self) -> nn.Module:
        """A copy of the trained encoder, for use in other networks."""
        self._require_fitted()
        return snapshot(self._network.encoder)

    def _n_features(self) -> int:
        return int(self._network.encoder.output_size)

    @contextmanager
    def _inference(self) -> Iterator[torch.device]:
        device = self._device()
        self._network.to(device).eval()
        with torch.no_grad(), torch_threads(self._n_threads()):
            yield device

    def _rows(
        self, lengths: Longs, width: int, compute: Callable[[Longs, torch.device], Tensor]
    ) -> Floats:
        """A row for each example, computed in batches of like lengths."""
        require_result_memory(len(lengths), width)
        rows = np.empty((len(lengths), width), np.float32)
        with self._inference() as device:
            for batch in sorted_batches(np.arange(len(lengths)), lengths):
                rows[batch] = compute(batch, device).cpu().numpy()
        return rows

    def _store(self, contents: Contents) -> None:
        store_vocabulary(self.vocabulary_, contents)
        contents.values["layout"] = self._layout
        contents.values["vector_size"] = self._network.encoder.embedding.embedding_dim
        for name, tensor in self._network.state_dict().items():
            contents.tensors[f"network.{name}"] = tensor.cpu().numpy()

    def _restore(self, contents: Contents) -> None:
        vocabulary, layout = restore_vocabulary(contents), contents.values["layout"]
        with torch.device("meta"):  # shapes alone, which take no memory and no random numbers
            size, frozen = contents.values["vector_size"], self.freeze_vectors
            network = self._build(WordEmbedding(vocabulary, size, freeze=frozen), layout)
        weights = {
            name: torch.tensor(contents.tensor(f"network.{name}", np.float32, *blank.shape))
            for name, blank in network.state_dict().items()
        }
        network.load_state_dict(weights, assign=True)
        self._adopt(network, layout)


def vocabulary_of(*word_lists: Iterable[Key]) -> Vocabulary:
    return Vocabulary(list(dict.fromkeys(word for words in word_lists for word in words)))
