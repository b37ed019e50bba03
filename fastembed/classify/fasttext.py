"""Makes a network of one of fastText's supervised models."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ..basics.arrays import Floats, Ids, Longs, padded_rows, padded_vector, row_runs, slices
from ..basics.errors import InputError
from ..corpus import Vocabulary
from ..corpus.readers.line_labels import FASTTEXT_PREFIX
from ..files.reading import Location
from ..vectors.formats.fasttext_classifier import ClassifierFile, read_classifier_file
from ..vectors.subwords import NgramRule, Subwords
from .calibration import Calibration
from .classes import Classes
from .features import END_OF_LINE, FeatureRule, Features
from .network import Network
from .weights import Weights, zero_rows

_LINKS = {"softmax": "softmax", "hs": "tree", "ns": "stepped", "ova": "stepped"}


def read_network(path: Location) -> Network:
    file = read_classifier_file(path)
    try:
        return _network_of(file)
    except InputError as error:
        raise InputError(f"{path}: cannot use this fastText model: {error}") from error


def _network_of(file: ClassifierFile) -> Network:
    labels = [label.decode(errors="backslashreplace") for label in file.labels]
    has_prefix = all(label.startswith(FASTTEXT_PREFIX) for label in labels)
    names = [label.removeprefix(FASTTEXT_PREFIX) for label in labels] if has_prefix else labels
    order = np.array(sorted(range(len(names)), key=names.__getitem__))
    is_tree = file.loss == "hs"

    words = dict(_decodable(file.words))
    places = np.array(list(words), np.int64)
    features = Features(
        rule=FeatureRule(
            file.word_ngrams, file.shortest, file.longest, max(1, file.n_buckets), is_fasttext=True
        ),
        vocabulary=Vocabulary(list(words.values()), file.word_counts[places]),
        keys=file.kept_buckets if file.n_buckets else np.zeros(0, np.int32),
    )
    weights = _weights(file, places, file.outputs if is_tree else file.outputs[order])
    sizes = _add_subwords(weights.rows, features, [file.words[place] for place in words])
    return Network(
        features=replace(features, word_sizes=sizes),
        weights=weights,
        classes=Classes([names[place] for place in order], file.label_counts[order], "single"),
        stop_words=frozenset(labels),  # fastText does not take them for words
        link=_LINKS[file.loss],
        calibration=Calibration(1),
        log_weights=np.zeros(len(names), np.float32),
        tree=_huffman_tree(file.label_counts, np.argsort(order)) if is_tree else None,
    )


def _decodable(words: list[bytes]) -> Iterator[tuple[int, str]]:
    """With their places. No text can hold a word that is not UTF-8."""
    for place, word in enumerate(words):
        try:
            yield place, word.decode()
        except UnicodeDecodeError:
            continue


def _weights(file: ClassifierFile, word_places: Longs, outputs: Floats) -> Weights:
    """With few labels, the rows are multiplied by the outputs once, and so become narrow."""
    n_labels, size = outputs.shape
    is_direct, ngrams = n_labels <= size, file.inputs[len(file.words) :]
    weights = Weights(
        rows=zero_rows(len(word_places) + len(ngrams), min(n_labels, size), has_masses=False),
        width=min(n_labels, size),
        outputs=None if is_direct else padded_rows(outputs),
        biases=padded_vector(np.zeros(n_labels)),
        n_labels=n_labels,
        has_masses=False,
    )
    of_words, of_ngrams = np.split(weights.vectors, [len(word_places)])
    for run in slices(len(word_places), 2**21 // size):
        vectors = file.inputs[word_places[run]]
        of_words[run] = vectors @ outputs.T if is_direct else vectors
    for run in row_runs(ngrams):
        of_ngrams[run] = ngrams[run] @ outputs.T if is_direct else ngrams[run]
    return weights


def _add_subwords(rows: Floats, features: Features, spellings: list[bytes]) -> Ids:
    """To each word's row, so that a known word takes one look-up. Gives the words' sizes."""
    sizes = np.ones(len(spellings), np.int32)
    rule = NgramRule(features.rule.shortest, features.rule.longest, features.rule.n_buckets)
    subwords = Subwords(rule, rows[len(spellings) : len(features)], features.keys)
    for run in slices(len(spellings) if rule.longest else 0, 2**14):
        sums, counts = subwords.sums(spellings[run])
        has_subwords = np.array([word != END_OF_LINE.encode() for word in spellings[run]])
        rows[run] += sums * has_subwords[:, None]
        sizes[run] += counts * has_subwords
    return sizes


def _huffman_tree(counts: Longs, places: Longs) -> Ids:
    """As fastText builds it from falling counts, ties included. Label i becomes `places[i]`."""
    n_labels = len(counts)
    sizes, children = counts.tolist(), []
    leaf, node = n_labels - 1, n_labels
    for _ in range(2 * n_labels - 2):
        if leaf >= 0 and (node == len(sizes) or sizes[leaf] < sizes[node]):
            children.append(leaf)
            leaf -= 1
        else:
            children.append(node)
            node += 1
        if len(children) % 2 == 0:
            sizes.append(sizes[children[-2]] + sizes[children[-1]])
    names = np.concatenate([places, np.arange(n_labels, 2 * n_labels)]).astype(np.int32)
    return names[np.array(children, np.int64)].reshape(-1, 2)
