"""The table that describes each topic in a row."""

from typing import Any

import numpy as np

from ...basics.arrays import Doubles, Longs
from ...basics.errors import warn
from ...basics.options import integer
from ...basics.sparse import column_sums
from ...corpus import Corpus
from ...corpus.corpus import encoded_of, origin_of
from ...corpus.vocabulary import counts_of, keys_at
from ...files.table import Table
from ..fitted import FittedTopics
from .coherence import WINDOWS, coherence
from .frex import Exclusivity
from .names import Labels, topic_labels


def topic_table(learned: FittedTopics, topn: int, labels: Labels, threads: int) -> Table:
    integer(1).check("topn", topn)
    topics = range(learned.n_features)
    names = topic_labels(learned, labels)
    if not len(learned.corpus):
        warn(
            "the topics were given, or their training documents stayed on the cluster, so "
            "prevalence is a share of the tokens and coherence is missing; call "
            "coherence(documents, per_topic=True), or fit with gather=True"
        )
    # Coherence needs a pair of words, even if only one is shown.
    words = np.array([learned.top_word_ids(topic, max(2, topn)) for topic in topics])
    exclusivity = Exclusivity(learned.topics)
    is_empty = ~learned.topics.have_words

    def listed(topic: int, ids: Longs) -> str:
        return "" if is_empty[topic] else ", ".join(map(str, keys_at(learned.vocabulary, ids)))

    columns: dict[str, Any] = {"topic": np.arange(len(topics))}
    if names or labels is not None:
        columns["label"] = [names.get(topic, f"topic_{topic}") for topic in topics]
    columns |= {
        "prevalence": _prevalence(learned),
        "words": [listed(topic, words[topic, :topn]) for topic in topics],
        "frex_words": [listed(topic, exclusivity.frex_words(topic, topn)) for topic in topics],
        "coherence": _coherence(learned, words, threads),
        "exclusivity": np.array([exclusivity.of(k, words[k, :topn]).mean() for k in topics]),
    }
    columns["coherence"][is_empty] = columns["exclusivity"][is_empty] = np.nan
    return Table(columns)


def default_measure(corpus: Corpus) -> str:
    """Of coherence. Counts have no word order for a window to slide over."""
    return "u_mass" if origin_of(corpus).form == "counts" else "npmi"


def _prevalence(learned: FittedTopics) -> Doubles:
    if not len(learned.corpus):
        tokens = column_sums(learned.topics.word_counts)
        return np.asarray(tokens / tokens.sum())
    sums = np.zeros(learned.n_features)
    for _, shares in learned.shares_in_runs():
        sums += shares.sum(axis=0, dtype=np.float64)
    return sums / len(learned.corpus)


def _coherence(learned: FittedTopics, words: Longs, threads: int) -> Doubles:
    corpus, measure = learned.corpus, default_measure(learned.corpus)
    if words.shape[1] < 2 or not corpus.n_tokens:
        return np.full(len(words), np.nan)
    is_absent = (counts_of(corpus.vocabulary) == 0) & (counts_of(learned.vocabulary) > 0)
    if n_distorted := is_absent[words].any(axis=1).sum():
        warn(
            f"the model holds only its latest documents, which lack top words of {n_distorted:,} "
            "topics; for their coherence call coherence(documents, per_topic=True)"
        )
    return coherence(encoded_of(corpus), words, measure, WINDOWS[measure], threads)
