"""A file from which an interrupted run goes on (docs/how-to/checkpoints.md)."""

import os
import reprlib
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from ..basics.arrays import checksum
from ..basics.errors import FastembedError, InputError
from ..corpus import Corpus
from ..corpus.corpus import encoded_of
from ..corpus.splitters import REVISION, checked_revision
from ..corpus.vocabulary import store_vocabulary
from ..files.atomic import CAN_REPLACE_MAPPED
from ..storage import Contents, read_contents, write_contents
from .history import Epoch, Position, history_from, history_to
from .run import Run

KIND = "checkpoint"
WORK_PER_SAVE = 20  # so that saving takes at most a twentieth of the time

_START = "starting model"
_PLAIN_NAMES = {"initial_vectors": "set of initial_vectors"}


class Checkpoint:
    def __init__(
        self,
        path: str | os.PathLike[str],
        options: dict[str, Any],
        inputs: dict[str, int],
        past: Sequence[Epoch],
        *,
        every_epoch: bool,
        revision: int,
    ) -> None:
        """Reads the file if there is one, and refuses it if it belongs to another run.

        A run is known by its `options`, the checksums of its `inputs`, and the `past` epochs of the
        model that it goes on from. `revision` is that of its text rules.
        """
        self._path, self._past, self._every_epoch = path, past, every_epoch
        self._options, self._inputs = options, inputs | {_START: _fingerprint(past)}
        self._revision = revision
        self._due, self._saved_at = 0.0, (0, 0)  # epochs, and tokens of the next
        self.saved = self._read() if Path(path).exists() else None

    def resume(self, run: Run, record: type[Epoch]) -> Position:
        if self.saved is None:
            return Position()
        saved, self.saved = self.saved, None
        try:
            run.restore(saved)
            tokens, seconds = saved.values["unfinished_epoch"]
            history = history_from(saved.tensor("history", np.float64, None), record)
            self._saved_at = len(history), int(tokens)
            return Position(history, int(tokens), float(seconds))
        except (KeyError, TypeError, ValueError) as error:
            raise InputError(
                f"{self._path}: the checkpoint is damaged ({error}); remove it to start afresh"
            ) from error

    def offer(self, run: Run, position: Position) -> None:
        """Saves if it is time to."""
        if time.perf_counter() >= self._due or (self._every_epoch and not position.tokens):
            self.save(run, position)

    def save(self, run: Run, position: Position) -> None:
        start, place = time.perf_counter(), (len(position.history), position.tokens)
        if place == self._saved_at:
            return
        values = {"options": self._options, "inputs": self._inputs, "revision": self._revision}
        contents = Contents(KIND, values, {"history": history_to(position.history)})
        contents.values["unfinished_epoch"] = position.tokens, position.seconds
        if not position.tokens:
            contents.values["reached"] = _fingerprint([*self._past, *position.history])
        run.store(contents)
        write_contents(self._path, contents)
        self._due = start + (WORK_PER_SAVE + 1) * (time.perf_counter() - start)
        self._saved_at = place

    def _read(self) -> Contents | None:
        saved = read_contents(self._path, mmap=CAN_REPLACE_MAPPED, verify=True)
        if saved.kind != KIND:
            raise InputError(f"{self._path}: holds a {saved.kind}, not a checkpoint; name another")
        if self._past and saved.values.get("reached") == _fingerprint(self._past):
            return None  # the end of this model's previous run
        options, inputs = saved.values.get("options", {}), saved.values.get("inputs", {})
        if not self._past and inputs.get(_START, _fingerprint([])) != _fingerprint([]):
            raise InputError(
                f"{self._path}: the checkpoint belongs to a partial_fit of a fitted model; resume "
                "it from that model, or name another checkpoint"
            )
        # An option that the file lacks is newer than it.
        differences = [
            f"{name}={reprlib.repr(value)}, not {reprlib.repr(self._options.get(name))}"
            for name, value in options.items()
            if value != self._options.get(name)
        ]
        differences += [
            f"another {_PLAIN_NAMES.get(name, name)}"
            for name, n in self._inputs.items()
            if n != inputs.get(name)
        ]
        if differences == ["another corpus"] and saved.values.get("revision", 1) < REVISION:
            raise InputError(
                f"{self._path}: the checkpoint belongs to a run with another corpus, or with an "
                "earlier revision of the tokenizer; to resume it, give fit the texts themselves "
                "instead of a Corpus; or remove it, or name another"
            )
        if differences:
            raise InputError(
                f"{self._path}: the checkpoint belongs to a run with {differences[0]}; "
                "remove it, or name another"
            )
        return saved


def saved_revision(path: str | os.PathLike[str] | None) -> int | None:
    """Of the text rules of the run in a checkpoint, if there is one."""
    if not path or not Path(path).exists():
        return None
    saved = read_contents(path, mmap=True, verify=False)
    try:
        return checked_revision(saved.values) if saved.kind == KIND else None
    except FastembedError as error:
        raise InputError(f"{path}: {error}") from error


def corpus_checksum(corpus: Corpus) -> int:
    words = Contents(KIND)
    store_vocabulary(corpus.vocabulary, words)
    arrays = [corpus.tokens, corpus.offsets, *words.tensors.values(), encoded_of(corpus).weights]
    return checksum(array for array in arrays if array is not None)


def _fingerprint(history: Sequence[Epoch]) -> int:
    return checksum([np.array([epoch.loss for epoch in history], np.float64)])
