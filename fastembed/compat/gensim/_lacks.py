"""gensim's modules that the layer lacks, with their classes, and what to do instead."""

from collections.abc import Callable
from typing import Any

from ._unsupported import USE_GENSIM, gensim_name, lacking, refuse_imports

DOWNLOAD = "download the file yourself, and open it with KeyedVectors.load_word2vec_format"
_COUNTS = "read the file with fastembed.Corpus.read_counts"
_INDEX = "use vectors.to_native().approximate()"

_REMEDIES: dict[str, dict[str, str]] = {
    "gensim": {"downloader": DOWNLOAD, "topic_coherence": "use models.CoherenceModel"},
    "gensim.corpora": {
        "bleicorpus BleiCorpus ucicorpus UciCorpus": _COUNTS,
        "hashdictionary HashDictionary": "use Dictionary",
        "textcorpus TextCorpus TextDirectoryCorpus": "read the text with fastembed.Corpus",
        "indexedcorpus IndexedCorpus sharded_corpus": "use MmCorpus",
        "csvcorpus lowcorpus LowCorpus malletcorpus MalletCorpus opinosiscorpus OpinosisCorpus "
        "svmlightcorpus SvmLightCorpus wikicorpus WikiCorpus": USE_GENSIM,
    },
    "gensim.models": {
        "hdpmodel HdpModel": "choose the number of topics with fastembed.compare_topic_counts",
        "ldaseqmodel LdaSeqModel": "use fastembed.DynamicLDA for topics that change with time",
        "atmodel AuthorTopicModel": "use fastembed.CovariateLDA with the author as a covariate",
        "ensemblelda EnsembleLda": "find the stable topics with fastembed.topic_stability",
        "nmf Nmf": "use fastembed.PLSI, or scikit-learn's NMF",
        "translation_matrix TranslationMatrix BackMappingTranslationMatrix": "use "
        "fastembed.Vectors.align",
        "basemodel": "subclass LdaModel or interfaces.TransformationABC",
        "normmodel NormModel": "use matutils.unitvec",
        "bm25model OkapiBM25Model LuceneBM25Model AtireBM25Model logentropy_model LogEntropyModel "
        "poincare rpmodel RpModel": USE_GENSIM,
    },
    "gensim.scripts": {
        "word2vec_standalone": "run fastembed word2vec",
        "word2vec2tensor": "run fastembed convert --format projector",
        "make_wiki make_wikicorpus segment_wiki": USE_GENSIM,
    },
    "gensim.similarities": {
        "annoy nmslib": _INDEX,
        "termsim levenshtein fastss SoftCosineSimilarity SparseTermSimilarityMatrix "
        "TermSimilarityIndex UniformTermSimilarityIndex WordEmbeddingSimilarityIndex "
        "LevenshteinSimilarityIndex": "use WmdSimilarity, or gensim itself for soft cosines",
    },
}


def lacking_in(package: str) -> Callable[[str], Any]:
    """The package's `__getattr__`. Importing one of its missing modules then says why, too."""
    table = _REMEDIES[gensim_name(package)]
    remedies = {name: remedy for names, remedy in table.items() for name in names.split()}
    refuse_imports(package, {name: remedies[name] for name in remedies if name.islower()})
    return lacking(package, remedies)
