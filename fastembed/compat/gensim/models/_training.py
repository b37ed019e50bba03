"""`train`: gensim's schedule, callbacks and figures around the engine's runs."""

import logging
import time
import warnings
from collections.abc import Iterable
from typing import Any

import numpy as np

from .... import Corpus, FastembedWarning
from ....basics.arrays import Longs
from ....basics.errors import InputError, InputTypeError, warn
from ....basics.options import integer
from ._passes import Passes
from ._tokens import as_given, in_engine_keys
from ._vocabulary import PredictiveVocabulary

logger = logging.getLogger("gensim.models.word2vec")

WHOLE = slice(None)
_TURNS = 16  # that each of two losses gets in a call, so that both outputs suit the last vectors
_TURN_TOKENS = 100  # for each word; in a shorter turn, copying the weights would take the time


class PredictiveTraining(PredictiveVocabulary):
    """The part of `Word2Vec` that trains."""

    random: np.random.RandomState
    batch_words: int
    compute_loss: bool
    running_training_loss: float
    min_alpha_yet_reached: float
    train_count: int
    total_train_time: float

    def train(
        self,
        corpus_iterable: Any = None,
        corpus_file: Any = None,
        total_examples: int | None = None,
        total_words: int | None = None,
        epochs: int | None = None,
        start_alpha: float | None = None,
        end_alpha: float | None = None,
        word_count: int = 0,
        queue_factor: int = 2,
        report_delay: float = 1.0,
        compute_loss: bool = False,
        callbacks: Iterable[Any] = (),
        **kwargs: Any,
    ) -> tuple[int, int]:
        """Trains the known words, at a rate that falls from `alpha` to `min_alpha`.

        `total_examples` or `total_words` says how much text an epoch of that fall takes.

        Returns:
            The tokens that subsampling is expected to have kept, and all tokens.
        """
        for name in kwargs:
            raise InputTypeError(f"train has no argument {name!r}")
        self._require_vocabulary()
        if len(self._losses()) > 1:
            logger.warning("hs=1 trains beside negative sampling; for it alone, set negative=0")
        if total_examples is None and total_words is None:
            raise InputError("pass total_examples, such as model.corpus_count, or total_words")
        if epochs is None:
            raise InputError("pass epochs, such as model.epochs")
        integer(1).check("epochs", epochs)
        passes, callbacks = self._passes(corpus_iterable, corpus_file), list(callbacks or ())

        self.alpha, self.min_alpha = start_alpha or self.alpha, end_alpha or self.min_alpha
        self.epochs, self.compute_loss, self.running_training_loss = epochs, compute_loss, 0.0
        if self.alpha > self.min_alpha_yet_reached:
            logger.warning("alpha=%g is above the rate that earlier training fell to", self.alpha)
        self.add_lifecycle_event("train", msg=f"training {self} for {epochs} epochs")
        start = time.perf_counter()
        for callback in callbacks:
            callback.on_train_begin(self)
        n_kept, n_tokens = self._train_epochs(passes, total_examples, total_words, callbacks)
        seconds = time.perf_counter() - start
        outputs = (getattr(self, name, 0) for name in ("syn1", "syn1neg"))  # which start at zero
        if not self.train_count and not any(map(np.any, outputs)):
            logger.warning("nothing was learned; set sample=0, lower min_count or use more text")
        self.train_count += 1
        self.total_train_time += seconds
        self.add_lifecycle_event("train", msg=f"trained on {n_tokens} tokens in {seconds:.1f} s")
        for callback in callbacks:
            callback.on_train_end(self)
        return round(n_kept), n_tokens

    def get_latest_training_loss(self) -> float:
        """The sum of the losses so far in the latest `train`, if that had `compute_loss=True`."""
        return self.running_training_loss

    def _train_epochs(
        self,
        passes: Passes,
        total_examples: int | None,
        total_words: int | None,
        callbacks: list[Any],
    ) -> tuple[float, int]:
        if callbacks:
            passes.expect_changes()
        epoch, epochs, n_kept, n_tokens = 0, self.epochs, 0.0, 0
        while epoch < epochs:
            for callback in callbacks:
                callback.on_epoch_begin(self)
            start, corpus = time.perf_counter(), passes.read()
            share = _share_of_epoch(passes, corpus, total_examples, total_words)
            is_one_run = passes.is_steady and share == 1 and len(self._losses()) == 1
            count = epochs - epoch if is_one_run and not callbacks else 1
            kept = self._tokens_kept(corpus)
            if kept:
                # gensim holds the rate through a batch. To end a batch early gives the same mean.
                end = epoch + (count - _batch_share(corpus.n_tokens, self.batch_words)) * share
                self._train_span(corpus, count, epoch / epochs, end / epochs)
                self._after_training()
            else:
                logger.warning("the sentences have none of the model's words; are they used up?")
            epoch += count
            n_kept, n_tokens = n_kept + count * kept, n_tokens + count * corpus.n_tokens
            logger.info(
                "epoch %i of %i ends after %.1f s", epoch, epochs, time.perf_counter() - start
            )
            for callback in callbacks:
                callback.on_epoch_end(self)
        return n_kept, n_tokens

    def _train_span(self, corpus: Corpus, epochs: int, begin: float, end: float) -> None:
        """`begin` and `end` are shares of the schedule. Two losses take turns, on parts."""
        losses, n_parts = self._losses(), 1
        if len(losses) > 1:
            most = min(len(corpus), corpus.n_tokens // (_TURN_TOKENS * len(self.wv)))
            n_parts = max(1, min(most, _TURNS // self.epochs))
        rates = [self._rate_at(share) for share in np.linspace(begin, end, n_parts + 1).tolist()]
        if rates[0] <= 0:
            warn("nothing is learned at a rate of 0 or less; keep alpha above 0")
            return
        self.min_alpha_yet_reached = min(self.min_alpha_yet_reached, rates[-1])
        for number in range(n_parts):
            part = slice(number, None, n_parts) if n_parts > 1 else WHOLE
            if rates[number] > 0 and np.diff(corpus.offsets)[part].any():
                for loss in losses:
                    self._run(corpus, part, loss, epochs, *rates[number : number + 2])

    def _run(
        self, corpus: Corpus, part: slice, loss: str, epochs: int, rate: float, final_rate: float
    ) -> None:
        native = self._native(
            loss,
            epochs=epochs,
            learning_rate=rate,
            final_learning_rate=max(0.0, final_rate),
            seed=int(self.random.randint(2**31)),
            freeze=self._freeze(),
        )
        with warnings.catch_warnings():  # one short run of many may well find no pair of words
            warnings.filterwarnings("ignore", "nothing was learned", FastembedWarning)
            self._fit_part(native, corpus, part)
        self._adopt(native.get_weights(), loss)
        if self.compute_loss:
            chance = self._tokens_kept(corpus) / corpus.n_tokens
            count = self._predictions(np.diff(corpus.offsets)[part], chance)
            self.running_training_loss += count * sum(epoch.loss for epoch in native.history_)

    def _fit_part(self, native: Any, corpus: Corpus, part: slice) -> None:
        native.partial_fit(self._text(corpus, part), update_vocabulary=False)

    def _text(self, corpus: Corpus, part: slice) -> Corpus:
        corpus = in_engine_keys(corpus, self.wv.index_to_key, self._threads())
        return corpus if part == WHOLE else corpus[part]

    def _rate_at(self, share: float) -> float:
        return float(max(self.min_alpha, self.alpha - (self.alpha - self.min_alpha) * share))

    def _tokens_kept(self, corpus: Corpus) -> float:
        """How many of its tokens are expected to be known and to pass subsampling."""
        find, words = self.wv.key_to_index.get, as_given(corpus, corpus.vocabulary[:])
        rows = np.fromiter(map(find, words, [-1] * len(words)), np.int64, len(words))
        chances = np.append(self._keep_chances(self._counts(), self.sample), 0)
        return float((chances[rows] * corpus.vocabulary.counts).sum())

    def _predictions(self, lengths: Longs, chance: float) -> float:
        """How many an epoch is expected to make, if each token stays with that chance.

        The engine gives their mean loss, and gensim the sum.
        """
        from scipy.special import bdtrc

        sizes, numbers = np.unique(lengths, return_counts=True)
        reach = int(min(self.window, sizes[-1])) if self.sg else 1
        least = np.minimum(np.arange(reach + 1)[:, None], sizes)
        longer = bdtrc(least, sizes, min(1, chance)) @ numbers  # sentences with more tokens
        n_kept = chance * lengths.sum()
        if not self.sg:
            return float(n_kept - longer[0] + longer[1])
        pairs = n_kept - np.cumsum(longer[:-1])  # at each distance
        reached = 1 - np.arange(reach) / self.window if self.shrink_windows else 1
        return float(2 * (pairs * reached).sum())


def _batch_share(n_tokens: int, batch_words: int | None) -> float:
    """The share of an epoch that a token's batch has, on average. The last batch is shorter."""
    share = min(1, max(1, batch_words or 1) / n_tokens)
    n_full, rest = divmod(1, share)
    return n_full * share**2 + rest**2


def _share_of_epoch(
    passes: Passes, corpus: Corpus, total_examples: int | None, total_words: int | None
) -> float:
    given, told = (
        (passes.count(corpus), total_examples) if total_examples else (corpus.n_tokens, total_words)
    )
    if not told or given == told:
        return 1
    unit = "sentences" if total_examples else "tokens"
    logger.warning("an epoch has %i %s, but the rate falls as if it had %i", given, unit, told)
    return given / told
