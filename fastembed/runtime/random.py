"""Seeds for every random choice."""

import numpy as np


def random_stream(seed: int, *purpose: int) -> int:
    """The key of an independent stream of the kernels' counter-based random numbers."""
    return int(np.random.SeedSequence(seed, spawn_key=purpose).generate_state(1, np.uint64)[0])
