"""Files that earlier releases' gensim layer saved must open whole. Never replace or remove one.

For a new class, `python -m tests.storage.test_released_gensim_files` adds the file, and beside it
the answers that the release which wrote it gave.
"""

import json
from pathlib import Path

import numpy as np
import pytest

from fastembed.compat.gensim import models, similarities
from fastembed.compat.gensim.models.doc2vec import TaggedDocument
from fastembed.compat.gensim.test.utils import common_corpus, common_dictionary, common_texts
from fastembed.compat.gensim.utils import SaveLoad
from fastembed.storage.contents import FORMAT_VERSION

FOLDER = Path(__file__).with_name("released") / "gensim"
SMALL = {"vector_size": 3, "min_count": 1, "sample": 0, "workers": 1}
TOPICS = {"corpus": common_corpus, "id2word": common_dictionary, "num_topics": 2}
TAGGED = [TaggedDocument(words, [n, "all"]) for n, words in enumerate(common_texts)]
BAG = common_corpus[1]
MAKERS = {
    "Dictionary": lambda: common_dictionary,
    "Word2Vec": lambda: models.Word2Vec(common_texts, hs=1, **SMALL),
    "KeyedVectors": lambda: MAKERS["Word2Vec"]().wv,
    "FastText": lambda: models.FastText(common_texts, bucket=20, **SMALL),
    "FastTextKeyedVectors": lambda: MAKERS["FastText"]().wv,
    "Doc2Vec": lambda: models.Doc2Vec(TAGGED, **SMALL),
    "Phrases": lambda: models.Phrases(common_texts, min_count=1, threshold=0.1, scoring="npmi"),
    "FrozenPhrases": lambda: MAKERS["Phrases"]().freeze(),
    "TfidfModel": lambda: models.TfidfModel(common_corpus, smartirs="lfc"),
    "LdaModel": lambda: models.LdaModel(**TOPICS, alpha="auto", passes=9, random_state=0),
    "LdaMulticore": lambda: models.LdaMulticore(**TOPICS, passes=9, random_state=0),
    "LdaMallet": lambda: models.wrappers.LdaMallet(None, **TOPICS, iterations=30, prefix="a"),
    "LsiModel": lambda: models.LsiModel(**TOPICS),
    "MatrixSimilarity": lambda: similarities.MatrixSimilarity(common_corpus),
    "SparseMatrixSimilarity": lambda: similarities.SparseMatrixSimilarity(common_corpus, 12),
}


def answers(saved):
    """What must be equal, and the numbers that must be close on any instruction set."""
    if hasattr(saved, "token2id"):
        return [saved.token2id, list(saved.dfs.values()), saved.num_docs], []
    if hasattr(saved, "connector_words"):
        return [saved[words] for words in common_texts], []
    if hasattr(saved, "key_to_index"):
        unseen = saved["humans"] if hasattr(saved, "bucket") else []
        counts = [int(saved.get_vecattr(key, "count")) for key in saved.index_to_key]
        return [saved.index_to_key, counts], [*saved.vectors.flat, *unseen]
    if hasattr(saved, "wv"):
        exact, close = answers(saved.wv)
        documents = saved.dv[["all", 2]].flat if hasattr(saved, "dv") else []
        return [*exact, saved.corpus_count, saved.hs], [*close, *saved.syn1neg.flat, *documents]
    if hasattr(saved, "get_topics"):
        return [word for word, _ in saved.show_topic(1, 1)], list(saved.get_topics().flat)
    return [], np.ravel(saved[BAG]).tolist()


@pytest.mark.parametrize("mmap", [None, "r"])
@pytest.mark.parametrize("path", sorted(FOLDER.glob("*.safetensors")), ids=lambda path: path.stem)
def test_a_released_file_gives_its_answers(path, mmap):
    saved = SaveLoad.load(path, mmap)
    exact, close = answers(saved)
    expected_exact, expected_close = json.loads(path.with_suffix(".json").read_text())
    assert [type(saved).__name__, exact] == [path.stem.split("-")[0], expected_exact]
    np.testing.assert_allclose(close, expected_close, atol=1e-5)


def test_every_class_has_a_file_of_this_version():
    found = {path.stem for path in FOLDER.glob("*.safetensors")}
    assert found >= {f"{name}-{FORMAT_VERSION}" for name in MAKERS}


if __name__ == "__main__":
    for name, make in MAKERS.items():
        if not (path := FOLDER / f"{name}-{FORMAT_VERSION}.safetensors").exists():
            made = make()
            for part in [made, *vars(made).values()]:  # their events describe this machine
                if isinstance(part, SaveLoad):
                    part.lifecycle_events = None
            made.save(path)
            path.with_suffix(".json").write_text(json.dumps(answers(made), default=float) + "\n")
