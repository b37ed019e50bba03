"""Opens the first release's pickles, which name private classes and hold their attributes.

Classes that have not moved need no entry. Those that such pickles hold must keep their fields,
which `tests/storage/test_pickles.py` checks.
"""

import sys
from collections.abc import Callable
from dataclasses import fields
from functools import partial
from types import ModuleType

from ..basics import errors
from ..embeddings import Doc2Vec, Doc2VecC, GloVe, Word2Vec
from ..embeddings.glove.plan import FittedGlove
from ..embeddings.predictive.fitted import FittedDocuments, FittedWords
from ..embeddings.predictive.network import Network
from ..embeddings.predictive.settings import Settings, Shape
from ..embeddings.predictive.tree import Tree
from ..files.table import Table
from ..models.fitted import Learned
from ..models.model import Model
from ..models.old_state import LEARNED_FROM, Take
from ..phrases.fitted import FittedPhrases
from ..runtime.machine import CpuInfo, cpu_info
from ..topics import LDA, LSI, PLSI, VariationalLDA
from ..topics.em.variational import Pass
from ..topics.em.variational_plans import FittedVariational
from ..topics.fit import FittedTopics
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


def _words(take: Take) -> Learned:
    return FittedWords(take("_network"), take("_pooler").frequencies, take("learning_rate_"))


def _topics(kind: Callable[..., Learned], take: Take, **old_names: str) -> Learned:
    topics = take("_result")
    shared = {field.name: getattr(topics, field.name) for field in fields(FittedTopics)}
    return kind(**shared, **{name: take(old) for name, old in old_names.items()})


def _network(take: Take) -> Learned:
    from ..neural.fitted import FittedNetwork  # only now, since it imports PyTorch

    return FittedNetwork(
        take("_network").float(), take("_layout"), take("_validation_scores", None)
    )


_LEARNED_FROM: dict[str, Callable[[Take], Learned]] = {
    "word2vec": _words,
    "doc2vecc": _words,
    "doc2vec": lambda take: take("_documents"),
    "glove": lambda take: FittedGlove(take("_pooler"), take("learning_rate_")),
    "lda": partial(
        _topics,
        FittedGibbs,
        assignments="_assignments",
        sampler="sampler_",
        partitions="partitions_",
    ),
    "variational-lda": partial(
        _topics, FittedVariational, n_updates="_n_updates", n_documents="_n_documents"
    ),
    "plsi": partial(_topics, FittedTopics),
    "lsi": lambda take: FittedSpace(
        *map(take, ["_space", "_coordinates", "_training", "_n_columns"])
    ),
    "phrases": lambda take: FittedPhrases(*map(take, ["vocabulary_", "_joins", "_scores"])),
    "sentence-classifier": _network,
    "tree-classifier": _network,
    "skip-thoughts": _network,
}


def install() -> None:
    LEARNED_FROM.update(_LEARNED_FROM)
    for old_module, names in _OLD_NAMES.items():
        module = f"fastembed.{old_module}"
        vars(sys.modules.setdefault(module, ModuleType(module))).update(names)
