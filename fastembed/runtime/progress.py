"""The progress bar."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any


class Bar:
    """Counts tokens. Without a display it does nothing."""

    def __init__(self, display: Any = None) -> None:
        self._display = display

    def advance(self, tokens: int) -> None:
        if self._display is not None:
            self._display.update(tokens)

    def annotate(self, note: str) -> None:
        if self._display is not None:
            self._display.set_postfix_str(note, refresh=False)


@contextmanager
def progress_bar(
    wanted: bool | None,
    label: str,
    total: int | None = None,
    delay: float = 0,
    unit: str = "tokens",
) -> Iterator[Bar]:
    """By default there is a bar on a terminal or in a notebook, and silence elsewhere.

    Work that is often over at once can ask for a `delay`, in seconds, before it shows.
    """
    if wanted is None:
        wanted = "ipykernel" in sys.modules or bool(sys.stderr and sys.stderr.isatty())
    if not wanted:
        yield Bar()
        return

    from tqdm import std, tqdm

    class Display(tqdm):  # type: ignore[type-arg]
        monitor_interval = 0  # tqdm's watchdog thread would outlive the call

    # The other half of tqdm's usual lock would fix multiprocessing's start method for the caller.
    Display.set_lock(std.TqdmDefaultWriteLock.th_lock)  # type: ignore[attr-defined]
    with Display(
        desc=label, total=total, unit=f" {unit}", unit_scale=True, miniters=1, delay=delay
    ) as display:
        yield Bar(display)
