"""Fits an ordinary model on a cluster."""

import pickle
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import TypeVar

import numpy as np
import ray.cloudpickle

from ..basics.errors import InputError, InputTypeError, warn
from ..basics.options import SWITCH, TEXT, integer, real
from ..corpus.readers.files import FileOptions
from ..embeddings import Word2Vec
from ..files.reading import Decoding, Location
from ..models.checkpoint import Checkpoint, checksum
from ..topics import LDA
from .cluster import WorkerGroup, ray_cluster
from .lda import fit_lda
from .rounds import survey_with
from .shares import divide, files_of
from .survey import Survey
from .word2vec import fit_word2vec

_MOST_IN_DOCUMENT = 1.5  # as a multiple of a worker's due

_ModelT = TypeVar("_ModelT", Word2Vec, LDA)


def fit(
    model: _ModelT,
    source: Location | Sequence[Location],
    *,
    workers: int,
    address: str | None = None,
    gather: bool = False,
    rounds_per_epoch: int | None = None,
    timeout: float = 60,
    encoding: str = "utf-8",
    errors: str = "strict",
    document: str = "line",
    column: str | None = None,
    id_column: str | None = None,
    delimiter: str | None = None,
) -> _ModelT:
    """Fits a `Word2Vec` or an `LDA` afresh on Ray, and returns it.

    Args:
        source: paths, folders or URLs, which every machine must be able to read.
        workers: processes, each of which reserves the model's `threads` CPUs.
        address: of a cluster to join. By default, the one joined already, or else a local one.
        gather: bring LDA's results for each token and document to this process.
        rounds_per_epoch: how often word2vec's workers exchange their changes.
        timeout: seconds to wait for the cluster to answer, and then to free the CPUs.
        encoding, errors, document, column, id_column, delimiter: as for `Corpus`.
    """
    if not isinstance(model, Word2Vec | LDA):
        raise InputTypeError(
            f"only Word2Vec and LDA train on a cluster, not {type(model).__name__}"
        )
    integer(1, 65_536).check("workers", workers)
    TEXT.or_none().check("address", address)
    SWITCH.check("gather", gather)
    integer(1, 10**6).or_none().check("rounds_per_epoch", rounds_per_epoch)
    real(0, above=True).check("timeout", timeout)
    if isinstance(model, LDA) and (rounds_per_epoch or model.average_last != 1):
        raise InputError("on a cluster, LDA takes neither rounds_per_epoch nor average_last")
    options = FileOptions(encoding, errors, document, column, id_column, delimiter)
    with team_for(model, source, options, int(workers), address, timeout) as group:
        survey = survey_with(group)
        if workers > 1 and survey.longest > _MOST_IN_DOCUMENT * survey.n_tokens / workers:
            warn(
                f"one document has {survey.longest:,} of the {survey.n_tokens:,} tokens and goes "
                "whole to one worker, so others will idle; split the text into lines"
            )
        open_checkpoint = partial(_open_checkpoint, model, survey, rounds_per_epoch)
        if isinstance(model, LDA):
            fit_lda(model, group, survey, open_checkpoint, bool(gather))
        else:
            fit_word2vec(model, group, survey, open_checkpoint, rounds_per_epoch)
    return model


@contextmanager
def team_for(
    model: Word2Vec | LDA,
    source: Location | Sequence[Location],
    options: FileOptions,
    workers: int,
    address: str | None,
    timeout: float,
) -> Iterator[WorkerGroup]:
    """Checks all that it can before a cluster starts."""
    model._check_before_reading()
    Decoding(options.encoding, options.errors)
    shares = divide(files_of(source), options, workers)
    try:
        ray.cloudpickle.dumps(rules := model._own_rules())  # type: ignore[no-untyped-call]
    except (TypeError, pickle.PicklingError) as error:
        raise InputTypeError(f"the tokenizer cannot be sent to the workers: {error}") from error
    with (
        ray_cluster(address, workers * (model.threads or 1), timeout),
        WorkerGroup(shares, options, rules, model.threads, timeout) as group,
    ):
        yield group


def _open_checkpoint(
    model: Word2Vec | LDA, survey: Survey, rounds_per_epoch: int | None, inputs: dict[str, int]
) -> Checkpoint | None:
    if not model.checkpoint:
        return None
    return model._open_checkpoint(
        model.checkpoint,
        checksum([np.array(survey.checksums)]),
        [],
        every_epoch=isinstance(model, Word2Vec),
        run={"workers": len(survey.checksums), "rounds_per_epoch": rounds_per_epoch},
        inputs=inputs,
    )
