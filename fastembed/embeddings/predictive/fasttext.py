"""A whole model, to and from fastText's .bin, so that either tool can train it on."""

import os
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ...basics.arrays import Floats, Longs, copy_of, slices
from ...basics.errors import warn
from ...corpus.vocabulary import counts_of
from ...files.reading import Location
from ...vectors.formats.buckets import own_rows
from ...vectors.formats.fasttext import read_whole_model
from ...vectors.formats.fasttext_file import CBOW, LOSSES, SKIPGRAM, Header
from ...vectors.formats.fasttext_writing import write_fasttext
from ...vectors.formats.rows import Parts
from ...vectors.matrices import floats_of
from ...vectors.subwords import Subwords, spell
from ...vectors.vectors import subwords_of, vectors_of
from .network import Network
from .ngrams import most_used_first
from .settings import Shape
from .tree import Tree

_ARCHITECTURES = {CBOW: "cbow", SKIPGRAM: "skipgram"}
_LOSSES = {"hs": "hierarchical", "ns": "negative", "softmax": "softmax", "ova": "negative"}
_LOSS_NUMBERS = {name: number for number, name in LOSSES.items()}
_NOISE_EXPONENT = 0.5
_RUN_WORDS = 2**14


@dataclass(frozen=True, eq=False)
class FastTextModel:
    header: Header
    parts: Parts
    own_rows: Floats
    outputs: Floats

    @classmethod
    def read(cls, path: Location, encoding: str) -> "FastTextModel":
        return cls(*read_whole_model(path, encoding))

    def options(self) -> dict[str, Any]:
        """Those of a `Word2Vec`. They are not checked. The file has no learning rate."""
        header = self.header
        lengths = max(1, header.shortest), header.longest, header.n_buckets
        return {
            "tokenizer": "fasttext",
            "architecture": _ARCHITECTURES.get(header.model),
            "loss": _LOSSES[LOSSES[header.loss]] if header.loss in LOSSES else None,
            "vector_size": header.width,
            "window": header.window,
            "epochs": max(1, header.epochs),
            "min_count": max(1, header.min_count),
            "negative": max(1, header.negative),  # which a tree does not use
            "ns_exponent": _NOISE_EXPONENT,
            "sample": header.sample,
            "subwords": lengths if self.parts.subwords else None,
        }

    def network(self, shape: Shape) -> Network:
        vocabulary, subwords = self.parts.vocabulary, self.parts.subwords
        matrix = floats_of(self.parts.matrix)
        inputs, outputs, tree = matrix, self.outputs, None
        if subwords and shape.ngrams:
            subwords = replace(subwords, rule=shape.ngrams)
            if subwords.buckets is not None:
                subwords = most_used_first(subwords, vocabulary)
            inputs = self._inputs(subwords, matrix)
        if shape.loss == "hierarchical":
            tree = Tree.of_fasttext(counts_of(vocabulary))
            outputs = outputs[:-1][::-1].copy()  # its root is its last node
        biases = np.zeros(len(vocabulary), np.float32) if shape.loss == "softmax" else None
        vectors = vectors_of(vocabulary, matrix, subwords)
        return Network(shape, vectors, inputs, outputs, biases=biases, tree=tree)

    def _inputs(self, subwords: Subwords, vectors: Floats) -> Floats:
        """The file's own rows, except where a word has other n-grams here, as "</s>" does."""
        inputs, spellings = copy_of(self.own_rows[: len(vectors)]), spell(self.parts.vocabulary)
        for run in slices(len(inputs), _RUN_WORDS):
            composed = subwords.of_known(spellings[run], inputs[run])
            odd = run.start + np.flatnonzero((composed != vectors[run]).any(axis=1))
            inputs[odd] = own_rows(subwords, [spellings[row] for row in odd], vectors[odd])
        return inputs


def tree_of_fasttext(counts: Longs) -> Tree | None:
    """The one that it builds, if the counts fall as they do in its own models."""
    if len(counts) < 2 or (np.diff(counts) > 0).any() or not counts[-1]:
        return None
    return Tree.of_fasttext(counts)


def write_model(path: str | os.PathLike[str], network: Network, options: dict[str, Any]) -> None:
    """`options` are those of the `Word2Vec` that trained it."""
    shape, vectors = network.shape, network.vectors
    if (outputs := _outputs_for_fasttext(network)) is None:
        warn(
            "fastText has no output matrix like this model's, so the file has zeros in its place; "
            "to write the vectors alone without this warning, use vectors_.export"
        )
    defaults = Header(shape.vector_size)
    header = replace(
        defaults,
        model=CBOW if options["architecture"] == "cbow" else SKIPGRAM,
        loss=_LOSS_NUMBERS["hs" if network.tree and outputs is not None else "ns"],
        window=options["window"] or defaults.window,
        epochs=options["epochs"],
        min_count=options["min_count"],
        negative=options["negative"],
        # A share of 1 keeps every word, and in fastText 0 would keep none.
        sample=defaults.sample if options["sample"] == "auto" else options["sample"] or 1,
    )
    parts = Parts(vectors.vocabulary, vectors.matrix, subwords_of(vectors))
    write_fasttext(path, parts, header, outputs, None if network.is_summed else network.inputs)


def _outputs_for_fasttext(network: Network) -> Floats | None:
    shape = network.shape
    if shape.loss == "softmax" or shape.combination not in ("each", "mean") or network.is_summed:
        return None
    if network.tree is None:
        return network.outputs
    theirs = tree_of_fasttext(counts_of(network.vectors.vocabulary))
    if theirs is None or not np.array_equal(theirs.children, network.tree.children):
        return None
    return np.pad(network.outputs[::-1], [(0, 1), (0, 0)])
