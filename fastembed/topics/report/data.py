"""What the report shows, as values for JSON."""

import zlib
from typing import Any

import numpy as np

from ...corpus.vocabulary import counts_of
from ...corpus.wording import Texts
from ..analysis.names import Labels, topic_labels
from ..fitted import FittedTopics
from .places import places_of
from .prevalence import prevalence_data
from .quotes import Quotes
from .words import Words

_TRACE_POINTS = 400


def report_data(
    fit: FittedTopics, trace: list[float], texts: Texts | None, labels: Labels
) -> dict[str, Any]:
    n_topics = fit.topics.n_topics
    names = topic_labels(fit, labels)
    counts = fit.document_counts if len(fit.corpus) else fit.topics.word_counts
    sizes = np.bincount(counts.indices, counts.data, n_topics)
    shares = (sizes / (sizes.sum() or 1)).round(6).tolist()
    places = places_of(fit.topics.word_counts).round(4).tolist()
    words, quotes = Words(fit), Quotes(fit, texts)
    topics = [
        {
            "label": names.get(topic, ""),
            "share": shares[topic],
            "stability": _stability(fit, topic),
            "place": places[topic],
            **words.of_topic(topic),
            "documents": quotes.of_topic(topic),
        }
        for topic in range(n_topics)
    ]
    return {
        "fingerprint": _fingerprint(fit),
        "documents": len(fit.corpus),
        "tokens": int(counts_of(fit.vocabulary).sum()) if fit.is_sampled else round(sizes.sum()),
        "trace": _trace_points(trace),
        "topics": topics,
        "vocabulary": words.of_vocabulary(),
        "quotes": quotes.data(),
        "prevalence": prevalence_data(fit),
    }


def _stability(fit: FittedTopics, topic: int) -> float | None:
    if fit.stability is None or not np.isfinite(fit.stability[topic]):
        return None
    return round(float(fit.stability[topic]), 3)


def _fingerprint(fit: FittedTopics) -> str:
    """Pages may share a browser's storage, and a typed name belongs to one model's topic."""
    counts = fit.topics.word_counts
    parts = counts.indices.astype(np.int32, copy=False), counts.data
    return "".join(f"{zlib.crc32(np.ascontiguousarray(part).data):08x}" for part in parts)


def _trace_points(trace: list[float]) -> list[tuple[int, float]]:
    sweeps = np.linspace(0, len(trace) - 1, min(len(trace), _TRACE_POINTS)).round().astype(int)
    return [(sweep + 1, round(trace[sweep], 5)) for sweep in sweeps.tolist()]
