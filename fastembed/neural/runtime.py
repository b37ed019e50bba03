"""PyTorch's settings belong to the caller. A model sets them aside while it works."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

import torch

# PyTorch has one generator for the process, so runs take turns in order to repeat.
_GENERATOR_LOCK = threading.RLock()


@contextmanager
def plain_torch(device: torch.device, threads: int) -> Iterator[None]:
    """In full precision, on so many threads."""
    earlier = torch.get_num_threads()
    torch.set_num_threads(threads)
    try:
        with torch.autocast("cpu" if device.type == "meta" else device.type, enabled=False):
            yield
    finally:
        torch.set_num_threads(earlier)


class RandomState:
    """A run's own place in PyTorch's random numbers."""

    def __init__(self, seed: int, device: torch.device) -> None:
        self._generators = [torch.default_generator]
        if device.type == "cuda":
            self._generators.append(torch.cuda.default_generators[device.index])
        self.states = [
            torch.Generator(generator.device).manual_seed(seed).get_state()
            for generator in self._generators
        ]

    @contextmanager
    def in_use(self) -> Iterator[None]:
        with _GENERATOR_LOCK:
            callers = self._swap(self.states)
            try:
                yield
            finally:
                self.states = self._swap(callers)

    def _swap(self, states: list[torch.Tensor]) -> list[torch.Tensor]:
        earlier = [generator.get_state() for generator in self._generators]
        for generator, state in zip(self._generators, states, strict=True):
            generator.set_state(state)
        return earlier
