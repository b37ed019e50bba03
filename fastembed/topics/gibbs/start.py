"""Where the Gibbs sampler starts. Any start is valid, and a good one saves most of the sweeps."""

from dataclasses import replace

import numpy as np

from ...basics.arrays import TopicIds, slices
from ...corpus.encoding import Encoded
from ...runtime.threads import Workers
from ..priors import Priors

# Of all tokens: warming up on a sample gives a better likelihood, but much lower coherence.
WARM_UP_SWEEPS = 15

_TOPICS_IN_DOCUMENT = 3
_STEP_TOKENS = 2**16


def random_topics(corpus: Encoded, n_topics: int, stream: int, workers: Workers) -> TopicIds:
    """Each token takes one of a few topics drawn for its document, so topics differ at once."""
    offsets = corpus.offsets
    choices = np.random.default_rng(stream).integers(
        n_topics, size=(len(offsets) - 1) * _TOPICS_IN_DOCUMENT, dtype="u2"
    )
    topics = np.empty(len(corpus.tokens), np.uint16)

    def draw(span: slice) -> None:
        generator = np.random.default_rng([stream, span.stop])
        first, last = np.searchsorted(offsets, [span.start, span.stop - 1], side="right") - 1
        lengths = np.diff(offsets[first : last + 2].clip(span.start, span.stop))
        places = np.repeat(np.arange(first, last + 1) * _TOPICS_IN_DOCUMENT, lengths)
        places += generator.integers(_TOPICS_IN_DOCUMENT, size=len(places), dtype=np.uint16)
        topics[span] = choices.take(places)

    workers.each(draw, slices(len(topics), _STEP_TOKENS))
    return topics


def warm_up_priors(priors: Priors, n_tokens: int, n_words: int) -> Priors:
    """Priors for the warm-up. Under small ones, a rare word stays wherever chance first put it.

    Both stay small beside the counts, or the large topics would swallow the others. A looser
    alpha would also lengthen the sparse sampler's lists by more than it gains.
    """
    n_topics = len(priors.alpha)
    alpha, eta = min(0.3, 30 / n_topics), min(0.1, 0.3 * n_tokens / (n_topics * n_words))
    return replace(priors.at_least(alpha), eta=max(priors.eta, eta))
