"""Opens the first release's pickles, which name private classes and hold their attributes.

Classes that have not moved need no entry. Those that such pickles hold must keep their fields,
which `tests/storage/test_pickles.py` checks.
"""

import sys
from collections.abc import Callable
from dataclasses import fields
from types import ModuleType

from ..basics import errors, options
from ..embeddings import Doc2Vec, Doc2VecC, GloVe, Word2Vec
from ..embeddings.glove.plan import FittedGlove
from ..embeddings.predictive.fitted import FittedDocuments, FittedWords
from ..embeddings.predictive.network import Network
from ..embeddings.predictive.settings import Settings, Shape
from ..embeddings.predictive.tree import Tree
from ..files.table import Table
from ..models.fitted import Learned
from ..models.model import Model
from ..models.old_state import LEARNED_FROM, OLD_ATTRIBUTES, Attributes
from ..phrases.fitted import FittedPhrases
from ..runtime.machine import CpuInfo, cpu_info
from ..topics import LDA, LSI, PLSI, VariationalLDA
from ..topics.em.variational import Pass
from ..topics.em.variational_plans import FittedVariational
from ..topics.fitted import FittedTopics
from ..topics.gibbs.plan import FittedGibbs
from ..topics.lsi.space import FittedSpace, Space
from ..training.history import Epoch
from ..vectors.vectors import Alignment
from .load import load

_OLD_NAMES: dict[str, dict[str, object]] = {
    "_errors": {name: kind for name, kind in vars(errors).items() if isinstance(kind, type)},
    "_loading": {"load": load},
    "_machine": {"CpuInfo": CpuInfo, "cpu_info": cpu_info},
    "_model": {"BaseModel": Model, "Model": Model},
    "_options": {name: getattr(options, name) for name in ("Rule", "is_word_list")},
    "_table": {"Table": Table},
    "_training": {"Epoch": Epoch},
    "embeddings.doc2vec": {"Doc2Vec": Doc2Vec, "_Documents": FittedDocuments},
    "embeddings.doc2vecc": {"Doc2VecC": Doc2VecC},
    "embeddings.glove": {"GloVe": GloVe},
    "embeddings.network": {"Network": Network},
    "embeddings.settings": {"Settings": Settings, "Shape": Shape},
    "embeddings.tree": {"Tree": Tree},
    "embeddings.word2vec": {"Word2Vec": Word2Vec},
    "topics.fit": {"Fit": FittedTopics},
    "topics.lda": {"LDA": LDA},
    "topics.lsi": {"LSI": LSI, "_Space": Space},
    "topics.plsi": {"PLSI": PLSI},
    "topics.variational": {"Pass": Pass, "VariationalLDA": VariationalLDA},
    "vectors.alignment": {"Alignment": Alignment},
}


def _words(old: Attributes) -> Learned:
    return FittedWords(old["_network"], old["_pooler"].frequencies, old["learning_rate_"])


def _topics(kind: Callable[..., Learned], old: Attributes, **old_names: str) -> Learned:
    shared = {field.name: getattr(old["_result"], field.name) for field in fields(FittedTopics)}
    return kind(**shared, **{name: old[old_name] for name, old_name in old_names.items()})


def _network(old: Attributes) -> Learned:
    from ..neural.fitted import FittedNetwork  # only now, since it imports PyTorch

    return FittedNetwork(old["_network"].float(), old["_layout"], old.get("_validation_scores"))


_LEARNED_FROM: dict[str, Callable[[Attributes], Learned]] = {
    "word2vec": _words,
    "doc2vecc": _words,
    "doc2vec": lambda old: old["_documents"],
    "glove": lambda old: FittedGlove(old["_pooler"], old["learning_rate_"]),
    "lda": lambda old: _topics(
        FittedGibbs, old, assignments="_assignments", sampler="sampler_", partitions="partitions_"
    ),
    "variational-lda": lambda old: _topics(
        FittedVariational, old, n_updates="_n_updates", n_documents="_n_documents"
    ),
    "plsi": lambda old: _topics(FittedTopics, old),
    "lsi": lambda old: FittedSpace(
        old["_space"], old["_coordinates"], old["_training"], old["_n_columns"]
    ),
    "phrases": lambda old: FittedPhrases(old["vocabulary_"], old["_joins"], old["_scores"]),
    **dict.fromkeys(["sentence-classifier", "tree-classifier", "skip-thoughts"], _network),
}
_OLD_ATTRIBUTES = """
    _assignments _coordinates _documents _fitted_options _joins _layout _n_columns _n_documents
    _n_updates _network _pooler _result _scores _space _text_rules _training _validation_scores
    history_ learning_rate_ partitions_ sampler_ vocabulary_
"""


def install() -> None:
    LEARNED_FROM.update(_LEARNED_FROM)
    OLD_ATTRIBUTES.update(_OLD_ATTRIBUTES.split())
    for old_module, names in _OLD_NAMES.items():
        module = f"fastembed.{old_module}"
        vars(sys.modules.setdefault(module, ModuleType(module))).update(names)
