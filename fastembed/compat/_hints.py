"""Makes the native classes answer gensim's names with ours.

The errors stay a TypeError and an AttributeError, so `hasattr` works. Each attribute is a
descriptor, since a `__getattr__` would slow every other lookup and hide "not fitted yet".
"""

from collections.abc import Callable, Mapping
from functools import wraps
from inspect import getattr_static
from typing import Any

from ..basics.errors import InputTypeError
from ..basics.options import options_of
from ..corpus import Corpus
from ..embeddings import Doc2Vec, Word2Vec
from ..phrases import Phrases
from ..topics import LDA, LSI, VariationalLDA
from ..vectors import Vectors

_MODELS = (Word2Vec, Doc2Vec, LDA, VariationalLDA, LSI, Phrases)
_OR_LAYER = "For gensim's own interface, import from fastembed.compat.gensim"

# gensim's names, and what to use here. An option ends in "=", and a class keeps any that it has.
HINTS: dict[tuple[type, ...], dict[str, str]] = {
    _MODELS: {
        "workers=": "threads=",
        "random_state= random_seed=": "seed=",
        "callbacks=": "callback=",
        "sentences= documents= corpus= corpus_file=": "fit(documents)",
        "load": "fastembed.load(path)",
    },
    (Word2Vec, Doc2Vec): {
        "size=": "vector_size=",
        "iter=": "epochs=",
        "alpha=": "learning_rate=",
        "min_alpha=": "final_learning_rate=",
        "hs=": "loss='hierarchical'",
        "shrink_windows=": "fixed_window=, which is its opposite",
        "max_final_vocab=": "max_vocab_size=",
        "trim_rule=": "keep_words= and stop_words=",
        "compute_loss= get_latest_training_loss": "history_, which always has the loss",
        "cbow_mean= dm_mean= dm_concat=": "combine=",
        "wv": "vectors_",
        "most_similar": "vectors_.most_similar",
        "build_vocab train": "fit(documents), and then partial_fit for more",
        "vocab key_to_index index_to_key": "vocabulary_",
    },
    (Word2Vec,): {
        "sg=": "architecture='skipgram' or 'cbow'",
        "min_n= max_n= bucket=": "subwords=(min_n, max_n, bucket)",
        "syn1neg": "output_vectors_",
        "predict_output_word": "predict_word",
    },
    (Doc2Vec,): {
        "dm=": "architecture='dm' or 'dbow'",
        "dbow_words=": "train_words=",
        "dv docvecs": "doc_vectors_",
        "infer_vector": "transform([document])",
    },
    (LDA, VariationalLDA, LSI): {
        "num_topics=": "n_topics=",
        "num_topics": "n_topics",
        "id2word=": "fastembed.Corpus.from_counts(bags, dictionary)",
        "id2word": "vocabulary_",
        "show_topic show_topics print_topic print_topics get_topic_terms": "top_words",
        "get_topics": "topic_word_",
        "get_document_topics": "transform",
        "top_topics": "coherence",
    },
    (LDA, VariationalLDA): {
        "passes=": "iterations=",
        "update": "partial_fit",
        "log_perplexity": "perplexity",
    },
    (LDA,): {"optimize_interval=": "learn_priors="},
    (VariationalLDA,): {
        "chunksize=": "batch_size=",
        "decay=": "learning_decay=",
        "offset=": "learning_offset=",
    },
    (Phrases,): {
        "delimiter=": "separator=",
        "common_terms=": "connector_words=",
        "export_phrases": "phrases_",
        "freeze": "transform, which needs no freezing",
    },
    (Vectors,): {
        "key_to_index": "vocabulary.index(key)",
        "index_to_key index2word vocab": "vocabulary",
        "vectors": "matrix",
        "get_normed_vectors": "unit_matrix",
        "get_vector": "vectors[key]",
        "get_vecattr": "vocabulary.count(key)",
        "get_mean_vector": "pool",
        "similar_by_word similar_by_key similar_by_vector": "most_similar",
        "most_similar_cosmul": "analogy(a, b, c, method='3cosmul')",
        "evaluate_word_analogies": "evaluate_analogies",
        "evaluate_word_pairs": "evaluate_similarity",
        "load_word2vec_format": "read",
        "save_word2vec_format": "export",
        "load": "fastembed.load(path)",
    },
    (Corpus,): {
        "doc2bow": "to_sparse",
        "filter_extremes": "filter(min_df=, max_df=, max_words=)",
        "token2id": "vocabulary.index(word)",
    },
}


def hints_of(kind: type) -> dict[str, str]:
    tables = [table for kinds, table in HINTS.items() if kind in kinds]
    return {name: table[names] for table in tables for names in table for name in names.split()}


def install() -> None:
    for kind in {kind for kinds in HINTS for kind in kinds}:
        hints = hints_of(kind)
        absent = {name for name in hints if name.isidentifier() and not hasattr(kind, name)}
        for name in absent:
            setattr(kind, name, _Absent(kind, name, hints[name]))
        kind.__dir__ = _dir_without_hints  # type: ignore[assignment, method-assign]
        if kind in _MODELS:
            kind.__init__ = _hinting(kind, hints)  # type: ignore[method-assign]


class _Absent:
    def __init__(self, kind: type, name: str, hint: str) -> None:
        self._kind, self._name = kind, name
        self._message = f"{kind.__name__} has no attribute {name!r}; use {hint}. {_OR_LAYER}"
        self.__doc__ = f"Only in gensim; use {hint}."

    def __get__(self, instance: Any, owner: type) -> Any:
        later_bases = super(self._kind, owner if instance is None else instance)
        if (mixed_in := getattr(later_bases, self._name, self)) is self:
            raise AttributeError(self._message)
        return mixed_in


def _dir_without_hints(self: object) -> list[str]:
    def is_hint(name: str) -> bool:
        return isinstance(getattr_static(self, name, None), _Absent)

    return [name for name in object.__dir__(self) if not is_hint(name)]


def _hinting(kind: Any, hints: Mapping[str, str]) -> Callable[..., None]:
    init, own = kind.__init__, {entry.name for entry in options_of(kind)}

    @wraps(init)
    def __init__(self: Any, *args: Any, **options: Any) -> None:
        theirs = [f"{name}=" for name in options if name not in own and f"{name}=" in hints]
        advice = [f"for {name} use {hints[name]}" for name in theirs]
        if args:
            advice.insert(0, "pass the documents to fit, and each option by its name")
        if advice:
            raise InputTypeError(
                f"{kind.__name__} does not take these arguments: {'; '.join(advice)}. {_OR_LAYER}"
            )
        init(self, **options)

    return __init__
