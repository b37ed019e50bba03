"""The search for phrases. Each pass is an epoch."""

import copy
from dataclasses import dataclass

import numpy as np

from .._native.bigrams import END, NO_PART
from ..basics.arrays import Array, Doubles, Longs, concatenated, row_runs, slices
from ..corpus import Key, Vocabulary
from ..storage import Contents
from ..training.plan import Plan, Threads
from ..training.run import Advance, Run, SavePoint
from .bigrams import Bigrams, count_bigrams, words_of
from .candidates import flags_of, roles_of
from .fitted import FittedPhrases


@dataclass(frozen=True, kw_only=True, eq=False)
class PhrasesPlan(Plan[FittedPhrases]):
    words: Vocabulary
    """Those that could be part of a phrase."""
    scoring: str
    threshold: float
    min_count: int
    separator: str
    connector_words: frozenset[Key]

    def on_threads(self, threads: Threads, saved: Contents | None) -> Run:
        return _Search(self, threads.count)

    def learned(self, result: FittedPhrases) -> FittedPhrases:
        return result


class _Search(Run):
    def __init__(self, plan: PhrasesPlan, threads: int) -> None:
        self.tokens_per_epoch = plan.documents.corpus.n_tokens
        self._plan, self._threads = plan, threads
        self._found = FittedPhrases(plan.words, [], [], skips_stop_words=False)

    def epoch(self, number: int, advance: Advance, save_point: SavePoint) -> float:
        """The loss is the share of tokens that start no phrase."""
        plan, found = self._plan, self._found
        corpus, stop_words = plan.documents.corpus, plan.documents.rules.stop_words
        text, unknown = found.join(corpus, stop_words, self._threads)
        word_counts = np.zeros(len(found.vocabulary) + len(unknown))
        for span in slices(len(text.tokens), 2**22):
            word_counts += np.bincount(text.tokens[span], minlength=len(word_counts))
        is_stopped = self._among(stop_words, unknown)
        roles = roles_of(is_stopped, self._among(plan.connector_words, unknown))
        n_types = int(np.count_nonzero(word_counts[roles == END]))
        if plan.scoring != "gensim":  # which needs the number of all pairs, however rare
            roles[word_counts < plan.min_count] = NO_PART
            roles[len(found.vocabulary) :] = NO_PART
        bigrams = count_bigrams(text, roles, self._threads, advance)
        advance(self.tokens_per_epoch - len(text.tokens))  # those joined in earlier passes

        n_tokens = len(text.tokens) - int(word_counts[is_stopped].sum())
        total = n_types + len(bigrams.keys) if plan.scoring == "gensim" else n_tokens
        runs = list(row_runs(bigrams.keys)) or [slice(0)]
        passed = [self._score(bigrams, run, word_counts, total) for run in runs]
        keys, counts, scores = map(concatenated, zip(*passed, strict=True))
        heads, places = bigrams.heads(keys)
        pairs = zip(places.tolist(), words_of(keys)[1].tolist(), strict=True)
        phrases = [(*heads[place], last) for place, last in pairs]
        self._found = found.with_pass(phrases, scores, plan.separator)
        return float(1 - counts.sum() / n_tokens)

    def store(self, contents: Contents) -> None:
        self._found.store(contents)

    def restore(self, contents: Contents) -> None:
        self._found = copy.deepcopy(FittedPhrases.from_contents(contents))  # out of the mapped file

    def result(self, epoch: int, *, is_last: bool) -> FittedPhrases:
        return self._found

    def _among(self, words: frozenset[Key], unknown: Longs) -> Array:
        """A flag for each id of the joined text: the known words, and then the corpus's others."""
        others = flags_of(self._plan.documents.vocabulary, words)[unknown]
        return np.concatenate([flags_of(self._found.vocabulary, words), others])

    def _score(
        self, bigrams: Bigrams, run: slice, word_counts: Doubles, total: int
    ) -> tuple[Longs, Longs, Doubles]:
        """The keys, counts and scores of those that pass."""
        plan, keys, counts = self._plan, bigrams.keys[run], bigrams.counts[run]
        keys, counts = keys[counts >= plan.min_count], counts[counts >= plan.min_count]
        first, last = bigrams.ends(keys)
        product = word_counts[first] * word_counts[last]
        if plan.scoring == "npmi":
            scores = np.log(counts / (product / total)) / np.log(total / counts)
        elif plan.scoring == "gensim":  # rounded as there, so that a tie falls the same way
            scores = (counts - plan.min_count) / product * total
        else:
            scores = (counts - plan.min_count) / (product / total)
        passed = scores > plan.threshold
        return keys[passed], counts[passed], scores[passed]
