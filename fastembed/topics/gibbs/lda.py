"""Latent Dirichlet allocation (Blei et al. 2003) by collapsed Gibbs sampling."""

import os
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...basics.arrays import TopicIds, read_only
from ...basics.errors import InputError, warn
from ...basics.options import SWITCH, integer, one_of, option, real
from ...corpus import Corpus, Source
from ...corpus.corpus import encoded_of
from ...corpus.tokenizers import TextRules
from ...models.checkpoint import checkpoint_option, corpus_checksum
from ...runtime.random import random_stream
from ...runtime.training import Epoch, train
from ...storage import Contents
from ..dirichlet_model import DirichletModel
from ..fit import FittedTopics
from ..mixture_model import Sweep
from ..priors import Priors
from ..topics import Topics
from ..training_words import unnamed_columns
from .job import (
    MAX_PARTITIONS,
    START_STREAM,
    GibbsJob,
    Settings,
    choose_partitions,
    choose_sampler,
    resumed_start,
)
from .seeds import SEED_WORDS, Seeds, SeedWords, check_seed_topics
from .start import WARM_UP_SWEEPS, random_topics


@dataclass(kw_only=True, eq=False, repr=False)
class LDA(DirichletModel):
    """Finds topics by exact Gibbs sampling, the same on every run (docs/lda.md).

    Attributes:
        vocabulary_: the words that were kept, with their counts.
        history_: a record for each sweep, with `log_likelihood`, `tokens` and `seconds`.
        sampler_, partitions_: what the latest fit used.

    >>> lda = LDA(n_topics=2, seed_words=[["tea"]]).fit(["tea cake tea", "bolt nut bolt"] * 10)
    >>> [word for word, _ in lda.top_words(0, topn=2)], int(lda.transform(["nut"]).argmax())
    (['tea', 'cake'], 1)
    """

    iterations: int = option(500, integer(1, 10**9), "sweeps over the corpus")
    learn_priors: bool = option(True, SWITCH, "fit an alpha for each topic, and eta")
    seed_words: SeedWords = option(None, SEED_WORDS, "words to start topics from: 'tea cake; bolt'")
    seed_weight: float = option(
        1.0, real(0, 1e6, above=True), "a seed word's lasting count, as a multiple of its own"
    )
    average_last: int = option(1, integer(1), "give the mean of this many final sweeps")
    sampler: str = option("auto", one_of("auto", "dense", "sparse"), "auto, dense or sparse")
    partitions: int | None = option(
        None, integer(1, MAX_PARTITIONS).or_none(), "fixes the result for any number of threads"
    )
    checkpoint: str | os.PathLike[str] | None = checkpoint_option()

    _KIND = "lda"
    _RECORD = Sweep
    _TAKES_WEIGHTS = False

    @property
    def assignments_(self) -> TopicIds:
        """The topic of every kept token, in corpus order."""
        self._with_documents()
        return read_only(self._assignments)

    @property
    def log_likelihood_(self) -> float:
        """log p(words, topics) per token, of `assignments_`."""
        return -self.history_[-1].loss

    def partial_fit(self, X: Source | None = None, y: object = None) -> "LDA":
        """Runs `iterations` more sweeps over the training documents, after adding those of `X`."""
        if X is not None and not self.__sklearn_is_fitted__():
            return self.fit(X)
        fit = self._with_documents()
        self._check_before_training_on()
        self._require_same_topics()
        corpus = fit.corpus
        if X is not None:
            corpus = self._word_filter(self._text_rules).extend(corpus, self._read_new(X))
            if np.array_equal(corpus.tokens[fit.corpus.n_tokens :], fit.corpus.tokens):
                warn(
                    "the training documents are now in the model twice; to train on without adding "
                    "any, call partial_fit()"
                )
        self._sample(corpus, self._assignments, fit.topics.priors, self.history_, fit.n_columns)
        self._note_fit(self._text_rules)
        return self

    def _check_before_reading(self) -> None:
        super()._check_before_reading()
        check_seed_topics(self.seed_words, self.n_topics)
        if self.average_last > self.iterations:
            raise InputError(f"average_last must be at most iterations={self.iterations}")

    def _fit(self, corpus: Corpus, rules: TextRules) -> None:
        kept = self._word_filter(rules).reduce(corpus)
        self._sample(
            kept, np.zeros(0, np.uint16), self._first_priors(), [], unnamed_columns(corpus)
        )

    def _sample(
        self,
        corpus: Corpus,
        known: TopicIds,
        priors: Priors,
        history: Sequence[Epoch],
        n_columns: int | None,
    ) -> None:
        """Goes on from the topics that are `known` for the first tokens. Others start at random."""
        sweeps = range(len(history), len(history) + self.iterations)
        squares = np.square(np.diff(corpus.offsets), dtype=np.float64).sum()
        settings = self._settings(
            corpus.n_tokens, squares / corpus.n_tokens, sweeps, self._n_threads()
        )
        checkpoint = None
        if self.checkpoint:
            checkpoint = self._open_checkpoint(
                self.checkpoint, corpus_checksum(corpus), history, every_epoch=False
            )
        if saved := checkpoint and checkpoint.saved:  # perhaps from a machine with other CPUs
            settings, known = resumed_start(saved, settings, self.n_topics, corpus.n_tokens)
        seeds = Seeds.of(self.seed_words, self.seed_weight, corpus.vocabulary)
        stream = random_stream(settings.seed, START_STREAM, sweeps.start)
        start = random_topics(encoded_of(corpus), self.n_topics, stream)
        seeds.plant(corpus.tokens, start)
        start[: len(known)] = known
        job = GibbsJob(encoded_of(corpus), start, priors, seeds, settings)
        del start
        threads = min(self._n_threads(), settings.partitions)
        if not history and not saved:
            with job.warming_up():
                warm_up = range(WARM_UP_SWEEPS)
                train(job, warm_up, threads=threads, progress=self.progress, label="warm-up")
        epochs = train(
            job,
            sweeps,
            threads=threads,
            progress=self.progress,
            label=self._KIND,
            checkpoint=checkpoint,
        )

        assignments, documents, words = job.release()
        self._adopt(
            FittedTopics(Topics(words, job.priors), corpus, documents, n_columns, is_sampled=True)
        )
        self._assignments = assignments
        self.sampler_, self.partitions_ = settings.sampler, settings.partitions
        self.history_ = [*history, *map(Sweep._of, epochs)]

    def _settings(
        self, n_tokens: int, typical_length: float, sweeps: range, threads: int
    ) -> Settings:
        """`typical_length` is the mean, over tokens, of their document's."""
        is_chosen = self.sampler != "auto"
        return Settings(
            sampler=str(self.sampler)
            if is_chosen
            else choose_sampler(typical_length, self.n_topics),
            partitions=int(self.partitions or choose_partitions(n_tokens, threads)),
            learn_priors=bool(self.learn_priors),
            averaged=sweeps[-self.average_last :],
            seed=int(self.seed),
        )

    def _store(self, contents: Contents) -> None:
        self._fitted().store(contents)
        contents.tensors["assignments"] = self._assignments
        contents.values.update(sampler=self.sampler_, partitions=self.partitions_)

    def _restore(self, contents: Contents) -> None:
        fit = FittedTopics.from_contents(contents, is_sampled=True)
        if encoded_of(fit.corpus).weights is not None:
            raise InputError("its tokens have weights")
        self._adopt(fit)
        n_topics, n_tokens = fit.topics.n_topics, fit.corpus.n_tokens
        self._assignments = contents.ids("assignments", np.uint16, n_topics, n_tokens)
        self.sampler_, self.partitions_ = contents.values["sampler"], contents.values["partitions"]
