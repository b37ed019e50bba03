"""Where the Gibbs sampler starts. Any start is valid, and a good one saves most of the sweeps."""

import numpy as np

from ...basics.arrays import TopicIds, slices
from ...corpus.encoding import Encoded
from ..priors import Priors
from .layout import tokens_by_step

WARM_UP_SWEEPS = 30

_TOPICS_IN_DOCUMENT = 3
_DRAW_TOKENS = 2**24  # in one call, for the sake of Ctrl-C


def random_topics(corpus: Encoded, n_topics: int, stream: int) -> TopicIds:
    """Each token takes one of a few topics drawn for its document, so topics differ at once."""
    generator = np.random.default_rng(stream)
    shape = len(corpus.offsets) - 1, _TOPICS_IN_DOCUMENT
    choices = generator.integers(n_topics, size=shape, dtype=np.uint16)
    topics = np.empty(len(corpus.tokens), np.uint16)
    for span in slices(len(topics), _DRAW_TOKENS):
        topics[span] = generator.integers(
            _TOPICS_IN_DOCUMENT, size=len(topics[span]), dtype=np.uint16
        )
    for span, documents, _ in tokens_by_step(corpus):
        topics[span] = choices[documents, topics[span]]
    return topics


def warm_up_priors(priors: Priors, n_tokens: int, n_words: int) -> Priors:
    """Priors for the warm-up. Under small ones, a rare word stays wherever chance first put it.

    Both stay small beside the counts, or the large topics would swallow the others.
    """
    n_topics = len(priors.alpha)
    alpha, eta = min(0.3, 100 / n_topics), min(0.1, 0.3 * n_tokens / (n_topics * n_words))
    return Priors(np.maximum(priors.alpha, alpha), max(priors.eta, eta))
