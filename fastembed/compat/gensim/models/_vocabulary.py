"""How a predictive model chooses its words, by gensim's rules and in its order."""

import logging
import os
from collections import Counter, defaultdict
from collections.abc import Mapping
from itertools import compress
from typing import Any

import numpy as np

from .... import Corpus
from ....basics.arrays import Array, Longs, slices
from ....basics.errors import InputTypeError
from ..utils import TrimRule, keep_vocab_item, prune_vocab
from ._keyed_store import forget_keys
from ._passes import Passes, read_sentences
from ._sentences import LineSentence
from ._tokens import as_given
from ._weights import PredictiveWeights, StateError

NULL_WORD = "\0"
"""Pads a window that reaches past the end of its document."""

logger = logging.getLogger("gensim.models.word2vec")

_RUN_TOKENS = 2**16


class PredictiveVocabulary(PredictiveWeights):
    """The part of `Word2Vec` that counts and chooses words."""

    raw_vocab: Any
    cum_table: Array | None
    corpus_count: int
    corpus_total_words: int
    max_vocab_size: int | None
    max_final_vocab: int | None
    effective_min_count: int
    sorted_vocab: int
    null_word: int
    _mark: int | None = None  # saved models hold it under this name
    """Of the last pass over the sentences, to tell whether the next gives the same."""

    def build_vocab(
        self,
        corpus_iterable: Any = None,
        corpus_file: Any = None,
        update: bool = False,
        progress_per: int = 10000,
        keep_raw_vocab: bool = False,
        trim_rule: TrimRule = None,
        **kwargs: Any,
    ) -> None:
        """Chooses the words and gives them weights. With `update` they join the known ones."""
        self.corpus_total_words, self.corpus_count = self.scan_vocab(
            corpus_iterable, corpus_file, progress_per, trim_rule=trim_rule
        )
        self.prepare_vocab(update, keep_raw_vocab, trim_rule, **kwargs)
        self.prepare_weights(update)
        self.add_lifecycle_event("build_vocab", update=update, trim_rule=str(trim_rule))

    def build_vocab_from_freq(
        self,
        word_freq: Mapping[Any, int],
        keep_raw_vocab: bool = False,
        corpus_count: int | None = None,
        trim_rule: TrimRule = None,
        update: bool = False,
    ) -> None:
        """As `build_vocab`, from each word's count."""
        self.raw_vocab, self.corpus_count = word_freq, corpus_count or 0
        self.prepare_vocab(update, keep_raw_vocab, trim_rule)
        self.prepare_weights(update)

    def scan_vocab(
        self,
        corpus_iterable: Any = None,
        corpus_file: Any = None,
        progress_per: int = 10000,
        workers: int | None = None,
        trim_rule: TrimRule = None,
    ) -> tuple[int, int]:
        """Counts every word into `raw_vocab`, and returns the numbers of tokens and sentences."""
        passes = self._passes(corpus_iterable, corpus_file)
        corpus = passes.read()
        self._scan(corpus, trim_rule)
        self._mark, n_sentences = passes.fingerprint, passes.count(corpus)
        logger.info(
            "found %i distinct words among %i tokens in %i sentences",
            *(len(self.raw_vocab), corpus.n_tokens, n_sentences),
        )
        return corpus.n_tokens, n_sentences

    def prepare_vocab(
        self,
        update: bool = False,
        keep_raw_vocab: bool = False,
        trim_rule: TrimRule = None,
        min_count: int | None = None,
        sample: float | None = None,
        dry_run: bool = False,
    ) -> dict[str, int]:
        """Chooses among `raw_vocab`, and reports on that. A `dry_run` only reports."""
        if self.raw_vocab is None:
            raise StateError("no words have been counted; call scan_vocab, or build_vocab")
        min_count, sample = min_count or self.min_count, sample or self.sample
        words, counts = self._chosen(min_count, trim_rule)
        chances = self._keep_chances(counts, sample)
        report = {
            "drop_unique": len(self.raw_vocab) - len(words),
            "retain_total": int(counts.sum()),
            "downsample_unique": int((chances < 1).sum()),
            "downsample_total": int((chances * counts).sum()),
            "num_retained_words": len(words),
        }
        self.add_lifecycle_event("prepare_vocab", min_count=self.effective_min_count, **report)
        if dry_run:
            return report
        if update:  # a known word's tokens count, however few they are
            known = [word for word in self.raw_vocab if word in self.wv.key_to_index]
            words = list(dict.fromkeys(known + words))
            counts = np.array([self.raw_vocab[word] for word in words], np.int64)
        else:
            self.min_count, self.sample = min_count, sample
            self._forget_words()
        self._add_words(words, counts)
        if self.null_word and not update:
            self.add_null_word()
        if self.sorted_vocab and not update:
            self.wv.sort_by_descending_frequency()
        self._derive_from_counts()
        if not keep_raw_vocab:
            self.raw_vocab = defaultdict(int)
        return report

    def add_null_word(self) -> None:
        self._add_words([NULL_WORD], np.ones(1, np.int64))

    def make_cum_table(self, domain: int = 2**31 - 1) -> None:
        """The noise distribution, summed up and scaled to `domain`. Training goes by the counts."""
        sums = np.cumsum(self._counts().clip(min=1) ** float(self.ns_exponent))
        self.cum_table = np.round(sums / sums[-1:] * domain).astype(np.uint32)

    def estimate_memory(
        self, vocab_size: int | None = None, report: dict[str, int] | None = None
    ) -> dict[str, int]:
        """The bytes of the model's parts, as gensim reckons them."""
        n_words, report = vocab_size or len(self.wv), report or {}
        report["vocab"] = n_words * (700 if self.hs else 500)
        report["vectors"] = 4 * n_words * self.vector_size
        for name in self._output_names():
            report[name] = 4 * n_words * self.layer1_size
        report["total"] = sum(report.values())
        return report

    def reset_from(self, other_model: "PredictiveVocabulary") -> None:
        """Takes a copy of another model's words and counts, and starts the weights afresh."""
        words, counts = list(other_model.wv.index_to_key), other_model._counts()  # noqa: SLF001
        self._forget_words()
        self._add_words(words, counts)
        self._derive_from_counts()
        self.corpus_count = other_model.corpus_count
        self.corpus_total_words = other_model.corpus_total_words
        self.init_weights()

    def _passes(self, corpus_iterable: Any, corpus_file: Any) -> Passes:
        if (corpus_iterable is None) == (corpus_file is None):
            raise InputTypeError(
                "pass the sentences (corpus_iterable) or corpus_file, and not both"
            )
        if isinstance(corpus_iterable, Passes):
            return corpus_iterable
        if corpus_file is None:
            return Passes(corpus_iterable, self._read, self._mark)
        if not (isinstance(corpus_file, str | os.PathLike) and os.path.isfile(corpus_file)):
            raise InputTypeError(f"corpus_file must be the path of a file, not {corpus_file!r:.80}")
        return Passes(self._file_source(corpus_file), self._read, None)

    def _file_source(self, path: Any) -> Any:
        return LineSentence(path)

    def _read(self, source: Any) -> Corpus:
        return read_sentences(source, self._threads())

    def _scan(self, corpus: Corpus, trim_rule: TrimRule) -> None:
        """Sets `raw_vocab`, whose words are in the order that they were met in."""
        vocabulary = corpus.vocabulary
        if self.max_vocab_size and len(vocabulary) > self.max_vocab_size:
            self.raw_vocab = _pruned_counts(corpus, self.max_vocab_size, trim_rule)
            return
        order, words = _order_of_appearance(corpus), as_given(corpus, vocabulary[:])
        counts = np.asarray(vocabulary.counts)[order].tolist()
        self.raw_vocab = defaultdict(
            int, zip(map(words.__getitem__, order.tolist()), counts, strict=True)
        )

    def _chosen(self, min_count: int, trim_rule: TrimRule) -> tuple[list[Any], Longs]:
        counts = np.fromiter(self.raw_vocab.values(), np.int64, len(self.raw_vocab))
        if self.max_final_vocab is not None and self.max_final_vocab < len(counts):
            min_count = max(min_count, int(np.sort(counts)[::-1][self.max_final_vocab]) + 1)
        self.effective_min_count = min_count
        kept = counts >= min_count
        if trim_rule:
            found = self.raw_vocab.items()
            kept[:] = [keep_vocab_item(word, n, min_count, trim_rule) for word, n in found]
        return list(compress(self.raw_vocab, kept.tolist())), counts[kept]

    def _forget_words(self) -> None:
        forget_keys(self.wv, self.vector_size)

    def _add_words(self, words: list[Any], counts: Longs) -> None:
        wv, known = self.wv, self._counts()
        new = [word for word in words if word not in wv.key_to_index]
        wv.key_to_index.update(zip(new, range(len(wv), len(wv) + len(new)), strict=True))
        wv.index_to_key.extend(new)
        totals = np.pad(known, (0, len(new)))
        totals[list(map(wv.key_to_index.__getitem__, words))] += counts
        wv.expandos["count"] = totals
        wv.allocate_vecattrs()

    def _derive_from_counts(self) -> None:
        chances = self._keep_chances(self._counts(), self.sample)
        self.wv.expandos["sample_int"] = (chances * (2**32 - 1)).astype(np.uint32)
        if self.hs and len(self.wv) > 1:
            self.create_binary_tree()
        if self.negative:
            self.make_cum_table()


def _order_of_appearance(corpus: Corpus) -> Longs:
    """The corpus's words in the order of their first tokens."""
    tokens, firsts = corpus.tokens, np.full(len(corpus.vocabulary), corpus.n_tokens)
    is_new = np.ones(len(firsts), bool)
    for run in slices(len(tokens), _RUN_TOKENS):
        places = run.start + np.flatnonzero(is_new.take(tokens[run]))
        np.minimum.at(firsts, tokens[places], places)
        is_new[tokens[places]] = False
    return np.argsort(firsts)


def _pruned_counts(corpus: Corpus, most: int, trim_rule: TrimRule) -> defaultdict[Any, int]:
    """Whenever a sentence leaves too many words, the rarest go, by a bar that rises each time."""
    counts: Counter[Any] = Counter()
    bar = 1
    for sentence in corpus:
        counts.update(as_given(corpus, sentence))
        if len(counts) > most:
            prune_vocab(counts, bar, trim_rule)
            bar += 1
    return defaultdict(int, counts)
