"""All that a classifier has learned."""

from dataclasses import astuple, dataclass, replace

import numpy as np

from .._native.features import hash_words
from .._native.predictor import LINKS, Predictor
from ..basics.arrays import Floats, Ids, padded_vector
from ..basics.errors import InputError
from ..basics.lazy import lazy
from ..basics.options import one_of, real
from ..corpus import Key, Vocabulary
from ..corpus.vocabulary import key_type_of, spellings_of
from ..runtime.machine import current_isa
from ..storage import Contents
from .calibration import Calibration
from .classes import Classes
from .features import END_OF_LINE, Features, key_table
from .sparse_weights import SparseWeights
from .weights import Weights


@dataclass(frozen=True, kw_only=True, eq=False)
class Network:
    features: Features
    weights: Weights | SparseWeights
    classes: Classes
    stop_words: frozenset[Key]
    link: str
    """How scores become probabilities. See csrc/kernels/predictor.h."""
    calibration: Calibration
    log_weights: Floats
    """Of the classes. They are added to the calibrated scores."""
    tree: Ids | None = None

    @property
    def vocabulary(self) -> Vocabulary:
        return self.features.vocabulary

    @property
    def n_labels(self) -> int:
        return self.weights.n_labels

    n_features = n_labels  # the columns of `transform`

    @lazy
    def has_text_words(self) -> bool:
        return key_type_of(self.vocabulary) is str

    @lazy
    def predictor(self) -> Predictor:
        features, words, n_words = self.features, self.vocabulary, len(self.vocabulary)
        left_out = Vocabulary([w for w in self.stop_words if type(w) is key_type_of(words)])
        (spellings, bounds), (more, more_bounds) = spellings_of(words), spellings_of(left_out)
        slope, offsets = self.calibration.slope, self.calibration.offsets(self.classes)
        biases = slope * self.weights.biases[: self.n_labels] + offsets + self.log_weights
        has_end = features.rule.is_fasttext and END_OF_LINE in words
        return Predictor(
            current_isa(),
            replace(self.weights, biases=padded_vector(biases)),
            n_rows=len(features),
            spellings=spellings + more,
            bounds=np.concatenate([bounds, len(spellings) + more_bounds[1:]]),
            hashes=hash_words(spellings, bounds),
            word_sizes=features.word_sizes,
            table=None if features.keys is None else key_table(features.keys, n_words),
            rule=features.rule,
            end_word=words.index(END_OF_LINE) if has_end else -1,
            link=self.link,
            slope=slope,
            children=self.tree,
        )

    def store(self, contents: Contents) -> None:
        for part in (self.features, self.weights, self.classes):
            part.store(contents)
        contents.values["link"] = self.link
        contents.values["calibration"] = astuple(self.calibration)
        contents.tensors["labels.log_weights"] = self.log_weights
        if self.tree is not None:
            contents.tensors["tree"] = self.tree

    @classmethod
    def from_contents(cls, contents: Contents) -> "Network":
        features, classes = Features.from_contents(contents), Classes.from_contents(contents)
        link, n_labels = contents.values["link"], len(classes.names)
        one_of(*LINKS).check("its link", link)
        slope, offset, tilt, n_documents = contents.values["calibration"]
        real(0, above=True).check("its slope", slope)
        return cls(
            features=features,
            weights=_restore_weights(contents, features, n_labels),
            classes=classes,
            stop_words=frozenset(contents.values["text_rules"]["stop_words"]),
            link=link,
            calibration=Calibration(slope, float(offset), float(tilt), int(n_documents)),
            log_weights=contents.tensor("labels.log_weights", np.float32, n_labels),
            tree=_checked_tree(contents, n_labels) if link == "tree" else None,
        )


def _restore_weights(
    contents: Contents, features: Features, n_labels: int
) -> Weights | SparseWeights:
    has_masses = not features.rule.is_fasttext
    if has_masses and "rows.offsets" in contents.tensors:
        return SparseWeights.from_contents(contents, len(features), n_labels)
    return Weights.from_contents(contents, len(features), n_labels, has_masses)


def _checked_tree(contents: Contents, n_labels: int) -> Ids:
    """Every label and node but the root is the child of one later node. C gets a copy."""
    tree: Ids = contents.tensor("tree", np.int32, n_labels - 1, 2).copy()
    are_earlier = (n_labels + np.arange(len(tree)) > tree.T).all()
    if not (are_earlier and np.array_equal(np.sort(tree, axis=None), np.arange(tree.size))):
        raise InputError("its labels do not form a tree")
    return tree
