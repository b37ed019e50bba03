"""The one training loop, where the progress bar, checkpoints and callbacks attach."""

import time
from collections.abc import Callable

from ..runtime.progress import progress_bar
from .checkpoint import Checkpoint
from .history import Epoch, Position
from .run import Run


def train(
    run: Run,
    epochs: range,
    *,
    progress: bool | None,
    label: str,
    record: type[Epoch] = Epoch,
    checkpoint: Checkpoint | None = None,
    after_epoch: Callable[[list[Epoch]], bool] | None = None,
) -> list[Epoch]:
    """Runs the given epochs, or what a checkpoint has left of them.

    `after_epoch` gets the history between epochs, and stops training by returning True.
    """
    state = checkpoint.resume(run, record) if checkpoint else Position()
    remaining = epochs[len(state.history) :]
    total = len(remaining) * run.tokens_per_epoch - state.tokens

    def advance(tokens: int) -> None:
        state.tokens += tokens
        bar.advance(tokens)

    def save_point() -> None:
        if checkpoint:
            state.seconds = time.perf_counter() - start
            checkpoint.offer(run, state)

    with progress_bar(progress, label, total or None) as bar, run:
        for epoch in remaining:
            if run.stops_early():
                break
            start = time.perf_counter() - state.seconds
            loss = run.epoch(epoch, advance, save_point)
            state.history.append(record(loss, state.tokens, time.perf_counter() - start))
            state.tokens, state.seconds = 0, 0
            bar.annotate(f"pass {epoch + 1}/{epochs.stop}, loss {loss:.4f}")
            if checkpoint:
                checkpoint.offer(run, state)
            if after_epoch and after_epoch(state.history):
                break
    if checkpoint:
        checkpoint.save(run, state)
    return state.history
