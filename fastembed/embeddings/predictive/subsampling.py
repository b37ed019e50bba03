"""Tells when the default `sample`, which is made for running text, discards a catalogue."""

import numpy as np

from ...basics.errors import warn
from ...corpus import Vocabulary
from ...corpus.sampling import keep_probabilities
from ...corpus.vocabulary import counts_of, key_type_of
from .settings import Settings

# By Zipf's law a text's median word has about twice the count at which rare words were cut off.
_TIMES_THE_CUT, _USUAL_CUT = 5, 5


def warn_if_most_are_dropped(vocabulary: Vocabulary, settings: Settings, min_count: int) -> None:
    """Text loses many tokens too, but only of its commonest words, as it is meant to."""
    counts = counts_of(vocabulary)
    counts = counts[counts > 0]
    keep = keep_probabilities(counts, settings.sample, settings.sample_rule)
    dropped = 1 - np.average(keep, weights=counts)
    has_rare_words = np.median(counts) < _TIMES_THE_CUT * max(min_count, _USUAL_CUT)
    is_text = key_type_of(vocabulary) is str and has_rare_words
    if dropped > 0.5 and np.median(keep) < 1 and not is_text:
        warn(
            f"the default sample={settings.sample:g} drops {dropped:.0%} of the tokens, since with "
            f"only {len(counts):,} distinct words most count as too frequent; pass sample='auto', "
            "or sample=0 to keep all"
        )
