"""A file from which an interrupted run goes on (docs/checkpoints.md)."""

import os
import reprlib
import time
import zlib
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, Protocol

import numpy as np

from ..basics.arrays import Array, slices
from ..basics.errors import InputError
from ..basics.options import Rule, option
from ..corpus import Corpus
from ..corpus.vocabulary import store_vocabulary
from ..runtime.training import Epoch, Progress, history_from, history_to
from ..storage import Contents, read_contents, write_contents

KIND = "checkpoint"
WORK_PER_SAVE = 20  # so that saving takes at most a twentieth of the time

_START = "starting model"


def checkpoint_option() -> Any:
    rule = Rule("a path", (str, os.PathLike), parse=str).or_none()
    return option(None, rule, "a file to keep the run in, and to resume it from", saved=False)


class Resumable(Protocol):
    def store(self, contents: Contents) -> None:
        """Adds all that changes during training."""

    def restore(self, contents: Contents) -> None:
        """Takes that back, checking whatever C will index with."""


class Checkpoint:
    def __init__(
        self,
        path: str | os.PathLike[str],
        options: dict[str, Any],
        inputs: dict[str, int],
        past: Sequence[Epoch],
        *,
        every_epoch: bool,
    ) -> None:
        """Reads the file if there is one, and refuses it if it belongs to another run.

        A run is known by its `options`, the checksums of its `inputs`, and the `past` epochs of the
        model that it goes on from.
        """
        self._path, self._past, self._every_epoch = path, past, every_epoch
        self._options, self._inputs = options, inputs | {_START: _mark(past)}
        self._due = 0.0
        self.saved = self._read() if Path(path).exists() else None

    def resume(self, job: Resumable) -> Progress:
        if self.saved is None:
            return Progress()
        saved, self.saved = self.saved, None
        try:
            job.restore(saved)
            tokens, seconds = saved.values["unfinished_epoch"]
            history = history_from(saved.tensor("history", np.float64, None), Epoch)
            return Progress(history, int(tokens), float(seconds))
        except (KeyError, TypeError, ValueError) as error:
            raise InputError(f"{self._path}: cannot resume this checkpoint: {error}") from error

    def offer(self, job: Resumable, progress: Progress, is_last: bool = False) -> None:
        """Saves if it is time to."""
        start = time.perf_counter()
        if start < self._due and not is_last and (progress.tokens or not self._every_epoch):
            return
        values = {"options": self._options, "inputs": self._inputs}
        contents = Contents(KIND, values, {"history": history_to(progress.history)})
        contents.values["unfinished_epoch"] = progress.tokens, progress.seconds
        if not progress.tokens:
            contents.values["reached"] = _mark([*self._past, *progress.history])
        job.store(contents)
        write_contents(self._path, contents)
        self._due = start + (WORK_PER_SAVE + 1) * (time.perf_counter() - start)

    def _read(self) -> Contents | None:
        saved = read_contents(self._path, mmap=True, verify=True)
        if saved.kind != KIND:
            raise InputError(f"{self._path}: holds a {saved.kind}, not a checkpoint; name another")
        if self._past and saved.values.get("reached") == _mark(self._past):
            return None  # the end of this model's previous run
        options, inputs = saved.values.get("options", {}), saved.values.get("inputs", {})
        if not self._past and inputs.get(_START, _mark([])) != _mark([]):
            raise InputError(
                f"{self._path}: the checkpoint belongs to a partial_fit; resume that from the "
                "model that it went on from, and give fit a checkpoint of its own"
            )
        # An option that the file lacks is newer than it.
        differences = [
            f"{name}={reprlib.repr(value)}, not {reprlib.repr(self._options.get(name))}"
            for name, value in options.items()
            if value != self._options.get(name)
        ]
        differences += [
            f"another {name}" for name, n in self._inputs.items() if n != inputs.get(name)
        ]
        if differences:
            raise InputError(
                f"{self._path}: the checkpoint belongs to a run with {differences[0]}; "
                "remove it, or name another"
            )
        return saved


def checksum(arrays: Iterable[Array]) -> int:
    total = 0
    for array in arrays:
        flat = np.ascontiguousarray(array).reshape(-1)
        for span in slices(len(flat), 2**24):
            total = zlib.crc32(flat[span].view(np.uint8).data, total)
    return total


def corpus_checksum(corpus: Corpus) -> int:
    words = Contents(KIND)
    store_vocabulary(corpus.vocabulary, words)
    return checksum([corpus.tokens, corpus.offsets, *words.tensors.values()])


def _mark(history: Sequence[Epoch]) -> int:
    return checksum([np.array([epoch.loss for epoch in history], np.float64)])
