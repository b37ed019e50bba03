"""Online variational LDA (Hoffman et al. 2010), with gensim's schedule of updates."""

import copy
import logging
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np

from .... import VariationalLDA
from ....basics.arrays import Array
from ....basics.errors import FastembedError, InputError, warn
from ....basics.options import integer, real
from .._bags import Bow, Chunks
from .._saving import Record, from_gensim, with_attributes
from .._unsupported import unsupported
from ..matutils import dirichlet_expectation
from ..utils import get_random_state
from ._dirichlet import first_prior, stepped_prior
from ._lda_queries import LdaQueries, logger
from ._lda_state import LdaState
from ._topic_model import summary_of

__all__ = ["LdaModel", "LdaState"]

_LOGGED_TOPICS = 5
_NATIVE_PRIORS = 1e-6, 1e6
_NOT_ALWAYS_SAVED = {
    "id2word": None,
    "minimum_phi_value": 0.01,
    "per_word_topics": False,
    "callbacks": None,
}


class LdaModel(LdaQueries):
    """Latent Dirichlet allocation, trained by online variational Bayes.

    It draws its random numbers as gensim does, so a `random_state` gives gensim's topics.

    Args:
        chunksize, update_every: the topics change after `update_every` chunks of so many
            documents, or once in each pass if that is 0.
        alpha, eta: the priors: "symmetric", "auto", numbers, or for alpha "asymmetric".
        decay, offset: an update's rate is (offset + pass + chunks so far) ** -decay.
        eval_every: log the bound after so many chunks, if logging is on.
        iterations, gamma_threshold: when the inference of a document stops.
        callbacks: metrics to record in `metrics` after each pass.
    """

    def __init__(
        self,
        corpus: Iterable[Bow] | None = None,
        num_topics: int = 100,
        id2word: Mapping[int, str] | None = None,
        distributed: bool = False,
        chunksize: int = 2000,
        passes: int = 1,
        update_every: int = 1,
        alpha: Any = "symmetric",
        eta: Any = None,
        decay: float = 0.5,
        offset: float = 1.0,
        eval_every: int | None = 10,
        iterations: int = 50,
        gamma_threshold: float = 0.001,
        minimum_probability: float = 0.01,
        random_state: Any = None,
        ns_conf: Any = None,
        minimum_phi_value: float = 0.01,
        per_word_topics: bool = False,
        callbacks: Iterable[Any] | None = None,
        dtype: Any = np.float32,
    ) -> None:
        if distributed or ns_conf:
            raise unsupported("LdaModel(distributed=True)", "see fastembed.distributed")
        self.dtype = np.finfo(dtype).dtype
        if self.dtype not in (np.float32, np.float64):
            raise unsupported(f"LdaModel(dtype={self.dtype})", "use float32 or float64")
        integer(1).check("num_topics", num_topics := int(num_topics))
        corpus = self._take_words(id2word, corpus)
        self.num_topics, self.distributed, self.callbacks = num_topics, False, callbacks
        self.chunksize, self.passes, self.update_every = chunksize, passes, update_every
        self.decay, self.offset, self.eval_every = decay, offset, eval_every
        self.iterations, self.gamma_threshold = iterations, gamma_threshold
        self.minimum_probability, self.minimum_phi_value = minimum_probability, minimum_phi_value
        self.per_word_topics, self.num_updates = per_word_topics, 0
        self.alpha, self.optimize_alpha = self.init_dir_prior(alpha, "alpha")
        self.eta, self.optimize_eta = self.init_dir_prior(eta, "eta")
        self.random_state = get_random_state(random_state)
        self.state = LdaState(self.eta, (num_topics, self.num_terms), self.dtype)
        self.state.sstats = self._random_start(num_topics, self.num_terms)
        self.sync_state(dirichlet_expectation(self.state.sstats))
        if corpus is not None:
            self.update(corpus)
            self.add_lifecycle_event("created", msg=f"trained {self}")

    def __str__(self) -> str:
        return summary_of(self)

    def init_dir_prior(self, prior: Any, name: str) -> tuple[Array, bool]:
        """Alpha or eta as an array, and whether it is to be learned."""
        length = self.num_topics if name == "alpha" else self.num_terms
        is_learned = isinstance(prior, str) and prior == "auto"
        return first_prior(prior, name, self.num_topics, length, self.dtype), is_learned

    def update(
        self,
        corpus: Iterable[Bow],
        chunksize: int | None = None,
        decay: float | None = None,
        offset: float | None = None,
        passes: int | None = None,
        update_every: int | None = None,
        eval_every: int | None = None,
        iterations: int | None = None,
        gamma_threshold: float | None = None,
        chunks_as_numpy: bool = False,
    ) -> None:
        """Trains on more documents. What is not given is as the model has it."""
        given = {
            "chunksize": chunksize,
            "decay": decay,
            "offset": offset,
            "passes": passes,
            "update_every": update_every,
            "eval_every": eval_every,
            "iterations": iterations,
            "gamma_threshold": gamma_threshold,
        }
        own, earlier = {name: getattr(self, name) for name in given}, self._snapshot()
        vars(self).update({name: value for name, value in given.items() if value is not None})
        try:
            self._train(corpus, is_size_given=chunksize is not None)
        except FastembedError:  # a bad document leaves the model as it was
            vars(self).update(vars(earlier))
            raise
        finally:
            vars(self).update(own, expElogbeta=self.expElogbeta)

    def do_estep(self, chunk: Iterable[Bow], state: LdaState | None = None) -> Array:
        """Adds the documents' counts to a state, by default the model's, and returns gamma."""
        state = self.state if state is None else state
        gamma, sstats = self.inference(chunk, collect_sstats=True)
        state.sstats += sstats
        state.numdocs += len(gamma)
        return gamma

    def do_mstep(self, rho: float, other: LdaState, extra_pass: bool = False) -> None:
        """Moves the topics by the share `rho` towards those of `other`."""
        self.state.blend(rho, other)
        vars(self).pop("expElogbeta", None)
        self._log_topics()
        if self.optimize_eta:
            self.update_eta(self.state.get_lambda(), rho)
        if not extra_pass:
            self.num_updates += other.numdocs

    def update_alpha(self, gammat: Array, rho: float) -> Array:
        self.alpha = stepped_prior(self.alpha, gammat, rho)
        return self.alpha

    def update_eta(self, lambdat: Array, rho: float) -> Array:
        self.eta = stepped_prior(self.eta, lambdat, rho)
        return self.eta

    def sync_state(self, current_Elogbeta: Array | None = None) -> None:
        """Makes inference use `state`, after that was changed."""
        logs = self.state.get_Elogbeta() if current_Elogbeta is None else current_Elogbeta
        self.expElogbeta = np.exp(logs)

    def clear(self) -> None:
        """Frees `state`. The model can then only infer the topics of documents."""
        self.expElogbeta, self.state = self.expElogbeta, None  # type: ignore[assignment]

    def save(  # type: ignore[override]
        self, fname: Any, ignore: Any = ("state",), separately: Any = None, **kwargs: Any
    ) -> None:
        """`state` is always saved. To ignore it only makes gensim put it in a file of its own."""
        ignored = {ignore} if isinstance(ignore, str) else set(ignore or ())
        super().save(fname, separately, ignore=ignored - {"state"}, **kwargs)

    def to_native(self) -> VariationalLDA:
        """With the same topics and alpha. An uneven eta's surplus joins the counts."""
        if self.state is None:
            raise InputError("this model has no topics to give, since its state was cleared")
        eta = float(np.clip(float(np.min(self.state.eta)), *_NATIVE_PRIORS))
        model = VariationalLDA(
            n_topics=self.num_topics,
            alpha=np.asarray(self.alpha, np.float64).clip(*_NATIVE_PRIORS).tolist(),
            eta=eta,
            learn_priors=bool(self.optimize_alpha),
            batch_size=int(self.chunksize * (self.update_every or 0)) or None,
            learning_offset=max(1.0, float(self.offset)),
            learning_decay=min(1.0, float(self.decay)),
        )
        return model.set_topics(
            (self.state.sstats + (self.state.eta - eta)).clip(min=0),
            self._native_words(),
            n_documents=int(self.state.numdocs),
            n_updates=int(-(-self.num_updates // self.chunksize)),
        )

    def _train(self, corpus: Iterable[Bow], is_size_given: bool) -> None:
        real(1).check("chunksize", self.chunksize)
        integer(0).check("passes", self.passes)
        real(0).check("decay", self.decay)
        real(0, above=True).check("offset", self.offset)
        if self.state is None:
            raise InputError("this model cannot be trained further, since its state was cleared")
        chunks = Chunks(corpus, self.num_terms, self.chunksize)
        if not chunks.n_documents:
            warn("the corpus has no documents, so the model stays as it was")
            return
        size = self.chunksize if is_size_given else min(self.chunksize, chunks.n_documents)
        self.state.numdocs += chunks.n_documents
        if self.callbacks:
            self.metrics = defaultdict[str, list[Any]](list)
        for number in range(self.passes):
            earlier = self._snapshot()
            self._pass(chunks, number, size)
            for metric in self.callbacks or ():
                value = metric.get_value(topics=None, model=self, other_model=earlier)
                self.metrics[str(metric)].append(value)
                logger.info("Epoch %d: %s estimate: %s", number, metric, value)

    def _snapshot(self) -> "LdaModel":
        """It can share the arrays, since training makes new ones."""
        earlier = copy.copy(self)
        earlier.state = copy.copy(self.state)
        return earlier

    def _pass(self, chunks: Chunks, number: int, size: int) -> None:
        gathered, n_merged = LdaState(self.eta, self.state.sstats.shape, self.dtype), 0
        for n_chunks, found in enumerate(self._inferred(chunks, number), start=1):
            gathered.sstats[:, found.word_ids] += found.words.T
            gathered.numdocs += len(found.documents)
            n_merged += len(found.documents)
            rate = (self.offset + number + self.num_updates / size) ** -self.decay
            if self.optimize_alpha:
                self.update_alpha(np.asarray(found.documents + self.alpha, self.dtype), rate)
            is_due = self.update_every and n_chunks % self.update_every == 0
            if is_due or n_merged == chunks.n_documents:
                self.do_mstep(min(1, rate), gathered, extra_pass=number > 0)
                gathered.reset()

    def _inferred(self, chunks: Chunks, number: int) -> Iterator[Any]:
        """Each chunk's counts, under the topics as they are when it is asked for."""
        n_read = 0
        for n_chunks, counts in enumerate(chunks, start=1):
            n_read += counts.shape[0]
            logger.info("pass %d, at document %d of %d", number, n_read, chunks.n_documents)
            is_last = n_read == chunks.n_documents
            if self.eval_every and (is_last or n_chunks % self.eval_every == 0):
                self._log_bound(counts, chunks.n_documents)
            yield self._infer(counts, count_words=True)
        if n_read != chunks.n_documents:
            raise InputError(
                f"the corpus had {chunks.n_documents:,} documents, but a pass found {n_read:,}; "
                "it must give the same ones each time"
            )

    # With logging or without, these two draw the same random numbers, so the topics are the same.

    def _log_bound(self, counts: Any, n_documents: int) -> None:
        if logger.isEnabledFor(logging.INFO) and counts.sum():
            self._log_perplexity([counts], counts.shape[0], n_documents)
        else:
            self._random_start(counts.shape[0], self.num_topics)

    def _log_topics(self) -> None:
        topics = self._chosen(_LOGGED_TOPICS)
        for topic in topics if logger.isEnabledFor(logging.INFO) else ():
            words = [self._word(number) for number, _ in self.get_topic_terms(topic)]
            logger.info("topic #%d: %s", topic, " ".join(map(str, words)))

    def _to_saved(self) -> tuple[VariationalLDA | None, dict[str, Any]]:
        native = None if self.state is None else self.to_native()
        return native, vars(self) | {"callbacks": None, "expElogbeta": self.expElogbeta}

    @classmethod
    def _from_gensim(cls, record: Record) -> "LdaModel":
        dropped = "callbacks", "dispatcher"
        state = {name: from_gensim(value) for name, value in record.items() if name not in dropped}
        model = with_attributes(cls, _NOT_ALWAYS_SAVED | state)
        model.random_state = get_random_state(record.get("random_state"))
        model.dtype = model.expElogbeta.dtype
        if model.state is not None:  # old releases kept eta as a number, or as a column
            model.eta = np.asarray(model.eta + np.zeros(model.num_terms), model.dtype)
        return model
