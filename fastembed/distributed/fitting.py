"""Fits an ordinary model on a cluster."""

import pickle
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar

import ray.cloudpickle

from ..basics.docstrings import with_options
from ..basics.errors import InputError, InputTypeError, warn
from ..basics.options import SWITCH, TEXT, integer, real
from ..corpus.readers.options import FileOptions, Name
from ..embeddings import Word2Vec
from ..files.reading import Decoding, Location
from ..models.model import checked_rules
from ..topics import LDA
from .backend import Cluster
from .cluster import WorkerGroup, ray_cluster
from .rounds import survey_with
from .shares import divide, files_of

_MOST_IN_DOCUMENT = 1.5  # tokens, as a multiple of an even share

_ModelT = TypeVar("_ModelT", Word2Vec, LDA)


@with_options(FileOptions)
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
    column: Name | None = None,
    id_column: Name | None = None,
    metadata: Sequence[Name] | None = None,
    delimiter: str | None = None,
    sheet: Name | None = None,
) -> _ModelT:
    """Trains a `Word2Vec` or an `LDA` on a Ray cluster, and returns the fitted model.

    The options for reading are those of `Corpus`. See docs/how-to/distributed.md for its use, and
    docs/methods/distributed.md for how the workers share the model.

    Args:
        model: The model to train afresh. Each worker reserves its `threads` CPUs; with
            `threads=None`, the workers divide the whole cluster.
        source: Files, folders, archives, patterns or URLs, which every machine must be able to
            read under the same names.
        workers: The number of worker processes.
        address: The cluster to join, such as `"HOST:PORT"`. By default it is the one that
            `ray.init` has joined, or the one in `RAY_ADDRESS`, or else a new local one.
        gather: For LDA, bring the documents with their topics, ids and metadata to this process.
            `doc_topic_`, `assignments_` and `partial_fit` need them.
        rounds_per_epoch: For word2vec, how often the workers exchange their changes in an epoch.
            By default it is `3 * (workers - 1)`, and at least 3.
        timeout: The seconds to wait for the cluster to answer, and then for it to free the CPUs.
        metadata: Further columns of a table, which LDA keeps if `gather` is set.

    >>> import fastembed as fe
    >>> from fastembed import distributed
    >>> lda = distributed.fit(fe.LDA(n_topics=5, iterations=20, threads=1), "corpus.txt", workers=2)
    >>> len(lda.topic_word_)
    5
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
    options = FileOptions(encoding, errors, document, column, id_column, delimiter, metadata, sheet)
    with workers_for(model, source, options, int(workers), address, timeout) as group:
        survey = survey_with(group)
        if workers > 1 and survey.longest > _MOST_IN_DOCUMENT * survey.n_tokens / workers:
            warn(
                f"one document has {survey.longest:,} of the {survey.n_tokens:,} tokens and goes "
                "whole to one worker, so others will idle; split the text into lines"
            )
        Cluster(group, survey, bool(gather), rounds_per_epoch).fit(model)
    return model


@contextmanager
def workers_for(
    model: Word2Vec | LDA,
    source: Location | Sequence[Location],
    options: FileOptions,
    workers: int,
    address: str | None,
    timeout: float,
) -> Iterator[WorkerGroup]:
    """Checks all that it can before a cluster starts."""
    rules = checked_rules(model)
    rules.warn_if_never_tokens(rules.own_stop_words)
    Decoding(options.encoding, options.errors)
    shares = divide(files_of(source), options, workers)
    try:
        ray.cloudpickle.dumps(rules)  # type: ignore[no-untyped-call]
    except (TypeError, pickle.PicklingError) as error:
        raise InputTypeError(f"the tokenizer cannot be sent to the workers: {error}") from error
    with (
        ray_cluster(address, workers * (model.threads or 1), timeout),
        WorkerGroup(shares, options, rules, model.threads, timeout) as group,
    ):
        yield group
