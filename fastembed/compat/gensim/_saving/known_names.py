"""gensim's classes and functions that its files may name, and the errors for all others."""

from ....basics.errors import FastembedError, InputError
from .._unsupported import USE_GENSIM, unsupported


def _dotted(modules: dict[str, str]) -> frozenset[str]:
    return frozenset(f"{module}.{name}" for module in modules for name in modules[module].split())


CLASSES = _dotted(
    {
        "gensim.corpora.dictionary": "Dictionary",
        "gensim.corpora.mmcorpus": "MmCorpus",
        "gensim.interfaces": "TransformedCorpus",
        "gensim.models.callbacks": "CoherenceMetric ConvergenceMetric DiffMetric PerplexityMetric",
        "gensim.models.coherencemodel": "CoherenceModel",
        "gensim.models.doc2vec": "Doc2Vec",
        "gensim.models.fasttext": "FastText FastTextKeyedVectors",
        "gensim.models.keyedvectors": "KeyedVectors",
        "gensim.models.ldamodel": "LdaModel LdaState",
        "gensim.models.ldamulticore": "LdaMulticore",
        "gensim.models.lsimodel": "LsiModel Projection",
        "gensim.models.phrases": "FrozenPhrases Phrases",
        "gensim.models.tfidfmodel": "TfidfModel",
        "gensim.models.word2vec": "Word2Vec",
        "gensim.similarities.docsim": "MatrixSimilarity SparseMatrixSimilarity",
        "gensim.utils": "FakeDict",
    }
)
CLASSES |= _dotted(  # of gensim 3, for `upgrades.py`
    {
        "gensim.models.keyedvectors": "EuclideanKeyedVectors Vocab Word2VecKeyedVectors",
        "gensim.models.phrases": "Phraser",
        "gensim.models.word2vec": "Word2VecTrainables Word2VecVocab",
    }
)
FUNCTIONS = _dotted(
    {
        "builtins": "hash",
        "gensim.matutils": "unitvec",
        "gensim.models.phrases": "npmi_scorer original_scorer",
        "gensim.models.tfidfmodel": "df2idf smartirs_normalize smartirs_wglobal smartirs_wlocal",
        "gensim.utils": "call_on_class_only identity",
    }
)

# As Python 2, NumPy 1 and SciPy before 1.8 spelt them.
_OLD_MODULES = {
    "__builtin__": "builtins",
    "copy_reg": "copyreg",
    "numpy.core.multiarray": "numpy._core.multiarray",
    "numpy.core.numeric": "numpy._core.numeric",
    "scipy.sparse.csc": "scipy.sparse._csc",
    "scipy.sparse.csr": "scipy.sparse._csr",
}
_OLD_NAMES = {"builtins.long": "builtins.int", "builtins.unicode": "builtins.str"}
_BEFORE_GENSIM_4 = ("Vocab", "Trainables", "KeyedVectors", "DocvecsArray", "Doctag")


def usual_name(module: str, name: str) -> str:
    dotted = f"{_OLD_MODULES.get(module, module)}.{name}"
    return _OLD_NAMES.get(dotted, dotted)


def refusal(path: object, name: str) -> FastembedError:
    if not name.startswith("gensim."):
        return InputError(
            f"{path}: the pickle names {name}, which is neither plain data nor one of gensim's "
            "models, so it is refused. If you trust the file, load it with gensim, remove what "
            "holds that name, and save it again"
        )
    if name.endswith(_BEFORE_GENSIM_4) or ".deprecated." in name or ".wrappers.fasttext" in name:
        return too_old(path)
    if name.endswith(".LdaMallet"):
        return unsupported(
            f"{path}: an LdaMallet that gensim 3 saved",
            "train it again, or convert it with gensim 3's malletmodel2ldamodel and save that",
        )
    return unsupported(f"{path}: {name}, which the file holds,", USE_GENSIM)


def too_old(path: object) -> FastembedError:
    return unsupported(
        f"{path}: this file of gensim 3 or older",
        "load it with gensim 4 and save it again, or write its vectors with save_word2vec_format",
    )
