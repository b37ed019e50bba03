"""A predictive model's options and arrays, and how they go to the engine and come back.

The arrays are the truth, since programs change them at will. So each run starts from a new native
model that is made of them.
"""

from itertools import compress
from typing import Any

import numpy as np

from .... import Vocabulary, Word2Vec, cpu_info
from ....basics.arrays import Array, Doubles, Floats, Longs, assign, copy_of
from ....basics.errors import FastembedError, InputError
from .._saving import SaveLoad
from .._unsupported import unsupported
from ._sentences import MAX_WORDS_IN_BATCH
from ._tokens import engine_keys
from ._tree import children_in, set_paths, syn1_of
from .keyedvectors import KeyedVectors

NEGATIVE, HIERARCHICAL = "negative", "hierarchical"


class StateError(FastembedError, RuntimeError):
    """The model lacks what the call needs."""


class PredictiveWeights(SaveLoad):
    """The part of `Word2Vec` that holds its options and arrays."""

    wv: KeyedVectors
    syn1: Floats
    syn1neg: Floats
    vector_size: int
    layer1_size: int
    sg: int
    hs: int
    negative: int
    ns_exponent: float
    cbow_mean: int
    window: int
    shrink_windows: bool
    sample: float
    min_count: int
    epochs: int
    alpha: float
    min_alpha: float
    seed: int
    workers: int

    def to_native(self) -> Any:
        """A copy as fastembed's own model. Of `hs` and `negative` together it has the second."""
        self._require_vocabulary()
        native = self._native(self._losses()[-1])
        return native.set_params(progress=None)

    def prepare_weights(self, update: bool = False) -> None:
        if update:
            self.update_weights()
        else:
            self.init_weights()

    def init_weights(self) -> None:
        """Starts the vectors small and random, and the outputs at zero."""
        self.wv.resize_vectors(seed=self.seed)
        for name in self._output_names():
            setattr(self, name, np.zeros((len(self.wv), self.layer1_size), np.float32))

    def update_weights(self) -> None:
        """As `init_weights`, for the words that have no rows yet."""
        if not len(self.wv.vectors):
            raise StateError(
                "there is no vocabulary to update; first call build_vocab without update=True"
            )
        self.wv.resize_vectors(seed=self.seed)
        for name in self._output_names():
            known = getattr(self, name, np.zeros((0, self.layer1_size), np.float32))
            setattr(self, name, np.pad(known, [(0, len(self.wv) - len(known)), (0, 0)]))

    def create_binary_tree(self) -> None:
        """Gives each word its `code` and `point`. An earlier tree grows, so `syn1` stays of use."""
        earlier = children_in(self.wv)
        shell = Word2Vec(loss=HIERARCHICAL, vector_size=1)
        shell.set_weights(self._vocabulary(), {} if earlier is None else {"tree": earlier})
        children = shell.get_weights()["tree"]
        set_paths(self.wv, children)
        if earlier is not None and hasattr(self, "syn1"):
            self.syn1 = np.pad(self.syn1, [(len(children) - len(earlier), 0), (0, 0)])

    def _require_vocabulary(self) -> None:
        if not self.wv.key_to_index:
            raise StateError(
                "the model has no words, so you must first build vocabulary: call build_vocab, "
                f"with sentences in which some word reaches min_count={self.min_count}"
            )
        if not len(self.wv.vectors):
            raise StateError("the model has no vectors yet; call prepare_weights")

    def _losses(self) -> list[str]:
        if not (losses := [HIERARCHICAL] * bool(self.hs) + [NEGATIVE] * (self.negative > 0)):
            raise InputError("with hs=0 and negative=0 there is nothing to learn; raise either")
        return losses

    def _output_names(self) -> list[str]:
        return ["syn1"] * bool(self.hs) + ["syn1neg"] * bool(self.negative)

    def _threads(self) -> int:
        """Every CPU for `workers=-1`, with which gensim trains nothing."""
        available = cpu_info().threads
        return min(int(self.workers), available) if self.workers > 0 else available

    def _counts(self) -> Longs:
        if (counts := self.wv.expandos.get("count")) is None:
            return np.ones(len(self.wv), np.int64)
        return counts.astype(np.int64)

    def _vocabulary(self) -> Vocabulary:
        return Vocabulary(engine_keys(self.wv.index_to_key), self._counts())

    def _sample_share(self, sample: float, n_tokens: int) -> float:
        """From 1 on, `sample` is the count above which words are thinned out."""
        if sample < 1:
            return float(sample)
        return min(1.0, int(sample * (3 + 5**0.5) / 2) / max(1, n_tokens))

    def _keep_chances(self, counts: Longs, sample: float) -> Doubles:
        """For the figures that gensim reports. The engine does the subsampling."""
        n_tokens = int(counts.sum())
        ratios = (self._sample_share(sample or 0, n_tokens) or 1) * n_tokens / counts.clip(min=1)
        return np.asarray(np.minimum(1, np.sqrt(ratios) + ratios))

    # What a subclass may extend.

    def _options(self, loss: str) -> dict[str, Any]:
        rate = float(self.alpha) if self.alpha > 0 else None
        return {
            "architecture": "skipgram" if self.sg else "cbow",
            "combine": "mean" if self.sg or self.cbow_mean else "sum",
            "loss": loss,
            "vector_size": self.vector_size,
            "window": min(int(self.window), MAX_WORDS_IN_BATCH),
            # Programs ask for a whole basket with a huge window, which hardly ever shrinks into it.
            "fixed_window": not self.shrink_windows or self.window > MAX_WORDS_IN_BATCH,
            "negative": max(1, int(self.negative)),
            "ns_exponent": float(self.ns_exponent),
            "sample": self._sample_share(self.sample or 0, int(self._counts().sum())),
            "min_count": max(0, int(np.ceil(self.min_count))),
            "epochs": max(1, int(self.epochs)),
            "learning_rate": rate,
            "seed": int(self.seed or 0),
            "threads": self._threads(),
            "progress": False,
        }

    def _weights(self, loss: str) -> dict[str, Array]:
        weights = {"inputs": self.wv.vectors}
        if loss == NEGATIVE and getattr(self, "syn1neg", None) is not None:
            weights["outputs"] = self.syn1neg
        if loss == HIERARCHICAL and (children := children_in(self.wv)) is not None:
            weights["tree"] = children
            if getattr(self, "syn1", None) is not None:
                weights["outputs"] = self.syn1[: len(children)][::-1]
        return weights

    def _native(self, loss: str, **options: Any) -> Any:
        native = Word2Vec(**self._options(loss) | options)
        return native.set_weights(self._vocabulary(), self._weights(loss))

    def _freeze(self) -> str | list[Any] | None:
        """The engine's option for `vectors_lockf`."""
        locked = locked_rows("vectors_lockf", self.wv, len(self.wv))
        if locked.all():
            return "inputs"
        return list(compress(engine_keys(self.wv.index_to_key), locked)) if locked.any() else None

    def _adopt(self, weights: dict[str, Array], loss: str) -> None:
        overwrite(self.wv, "vectors", weights["inputs"])
        self._adopt_outputs(weights, loss)

    def _adopt_outputs(self, weights: dict[str, Array], loss: str) -> None:
        if loss == NEGATIVE:
            overwrite(self, "syn1neg", weights["outputs"])
            return
        if np.ndim(self.wv.expandos.get("point", [0])[-1]) != 1:  # so the engine grew the tree
            set_paths(self.wv, weights["tree"])
        overwrite(self, "syn1", syn1_of(weights["outputs"]))

    def _after_training(self) -> None:
        self.wv.norms = None


def locked_rows(name: str, owner: object, n_rows: int) -> Array:
    """Which rows the owner's lock factors hold still. Too few factors repeat, as in gensim."""
    factors = np.asarray(getattr(owner, name, 1.0))
    if not np.isin(factors, (0, 1)).all():
        raise unsupported(f"{name} between 0 and 1", "use 0 to lock a vector and 1 to train it")
    return np.resize(factors == 0, n_rows) if factors.size > 1 else np.full(n_rows, factors == 0)


def overwrite(owner: object, name: str, values: Array) -> None:
    """In place where that can be, since a program may hold the array."""
    held = getattr(owner, name, None)
    if isinstance(held, np.ndarray) and held.shape == values.shape and held.flags.writeable:
        assign(held, values)
    else:
        setattr(owner, name, copy_of(values))
