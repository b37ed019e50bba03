"""How a run samples, and the choices that are made for the user."""

import math
from dataclasses import dataclass

MAX_PARTITIONS = 1024
BURN_IN, PRIOR_INTERVAL = 20, 10

# A block must be worth handing from thread to thread, and worth a pass over every topic.
_MIN_PART_TOKENS, _MIN_BLOCK_TOKENS, _BLOCK_TOKENS_PER_TOPIC = 2**15, 2**11, 2


@dataclass(frozen=True)
class Settings:
    sampler: str
    partitions: int
    learn_priors: bool
    averaged: range
    """The sweeps whose counts the result is the mean of."""
    seed: int


def choose_sampler(typical_length: float, n_topics: int) -> str:
    """The dense sampler pays for every topic, and the sparse one more for each in a document."""
    return "dense" if n_topics <= min(256, 40 + 4 * math.sqrt(typical_length)) else "sparse"


def choose_partitions(n_tokens: int, n_topics: int, threads: int) -> int:
    """One for each thread, unless the blocks would be too small."""
    block_tokens = max(_MIN_BLOCK_TOKENS, _BLOCK_TOKENS_PER_TOPIC * n_topics)
    most = min(n_tokens // _MIN_PART_TOKENS, math.isqrt(n_tokens // block_tokens))
    return max(1, min(threads, MAX_PARTITIONS, most))


def learns_priors_after(sweep: int) -> bool:
    return sweep + 1 >= BURN_IN and (sweep + 1) % PRIOR_INTERVAL == 0
