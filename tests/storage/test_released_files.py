"""Files that earlier releases saved must open whole. Never replace or remove one.

For a new kind or format version, `python -m tests.storage.test_released_files` adds the file, and
beside it the answers that the release which wrote it gave.
"""

import json
import shutil
import tempfile
from datetime import date
from decimal import Decimal
from pathlib import Path

import numpy as np
import pytest

import fastembed as fe
from fastembed.loading.load import MODELS
from fastembed.storage.contents import FORMAT_VERSION

FOLDER = Path(__file__).with_name("released")
TEXTS = ["The tea and the cake", "A bolt, a nut", "", "More tea in Zürich", "nut bolt nut"]
TEXT_RULES = {"tokenizer": "words", "stop_words": ["the", "a"]}
TABLE = {
    "id": list("abcde"),
    "text": TEXTS,
    "year": [1, 2, 3, 4, 5],
    "day": [date(1790, 1, 8)] * 4 + [None],
    "price": [Decimal("0.10"), None, "free", ["a"], 2**70],
}
COLUMNS = {"column": "text", "id_column": "id", "metadata": ["year", "day", "price"]}
SMALL = {"vector_size": 3, "min_count": 1, "sample": 0, **TEXT_RULES}
DATED = fe.Corpus(TEXTS, metadata={"year": TABLE["year"]}, **TEXT_RULES)
LABELS = ["cafe", "forge", [], ["cafe", "forge"], "forge"]
TWO_TOPICS = {"n_topics": 2, "iterations": 30}
CIRCLE = np.column_stack([np.cos(np.arange(40) / 7), np.sin(np.arange(40) / 7)])
MAKERS = {
    "corpus": lambda: fe.Corpus(TEXTS, **TEXT_RULES),
    "corpus.passages": lambda: fe.Corpus(TABLE, **COLUMNS, **TEXT_RULES)[1:].split(2),
    "lda.passages": lambda: fe.LDA(n_topics=2, iterations=30, max_df=0.2).fit(
        MAKERS["corpus.passages"]()
    ),
    "doc2vec.ids": lambda: fe.Doc2Vec(**SMALL).fit(fe.Corpus(TABLE, **COLUMNS, tokenizer="words")),
    "vectors": lambda: fe.Vectors([10**12, -1], [[1, 2, 3], [0.5, 0, -4]]),
    "vectors.float16": lambda: MAKERS["vectors"]().quantize("float16"),
    "vectors.int8": lambda: MAKERS["word2vec.recommended"]().vectors_.quantize("int8"),
    "vectors.indexed": lambda: fe.Vectors(range(40), CIRCLE).approximate(threads=1),
    "word2vec": lambda: fe.Word2Vec(**SMALL).fit(TEXTS),
    "glove": lambda: fe.GloVe(vector_size=3, min_count=1, pooling="idf", **TEXT_RULES).fit(TEXTS),
    "doc2vec": lambda: fe.Doc2Vec(**SMALL, architecture="dm").fit(TEXTS, tags=list("abcde")),
    "doc2vecc": lambda: fe.Doc2VecC(**SMALL).fit(TEXTS),
    "phrases": lambda: fe.Phrases(min_count=1, scoring="npmi", **TEXT_RULES).fit(TEXTS),
    "word2vec.tree": lambda: fe.Word2Vec(**SMALL, loss="hierarchical", subwords=(2, 3)).fit(TEXTS),
    "word2vec.concat": lambda: fe.Word2Vec(
        **SMALL, architecture="cbow", combine="concat", window=1, loss="softmax"
    ).fit(TEXTS),
    "word2vec.recommended": lambda: fe.Word2Vec.recommended(**SMALL, window=1, subwords=(2, 3)).fit(
        TEXTS
    ),
    "word2vec.baskets": lambda: fe.Word2Vec.for_baskets(**SMALL).fit(TEXTS),
    "lda": lambda: fe.LDA(n_topics=2, iterations=30, seed_words={1: ["tea"]}, **TEXT_RULES).fit(
        TEXTS
    ),
    "covariate-lda": lambda: fe.CovariateLDA(**TWO_TOPICS, formula="bs(year, df=3)").fit(DATED),
    "labeled-lda": lambda: fe.LabeledLDA(n_latent=1, iterations=30).fit(DATED, LABELS),
    "dynamic-lda": lambda: fe.DynamicLDA(**TWO_TOPICS).fit(DATED, times="year"),
    "short-text-topics": lambda: fe.ShortTextTopics(**TWO_TOPICS).fit(DATED),
    "variational-lda": lambda: (
        fe.VariationalLDA(n_topics=2, **TEXT_RULES).fit(TEXTS).partial_fit(["tea with milk"])
    ),
    "plsi": lambda: fe.PLSI(n_topics=2, **TEXT_RULES).fit(
        fe.Corpus.from_weights([[0.5, 2, 0], [0, 0.25, 3]], ["tea", "cake", "nut"])
    ),
    "lsi": lambda: fe.LSI(n_topics=2, **TEXT_RULES).fit(TEXTS),
    "text-classifier": lambda: fe.TextClassifier(
        subwords=(2, 3), class_weight={"cafe": 2}, **TEXT_RULES
    ).fit(TEXTS, LABELS),
    "text-classifier.quantized": lambda: MAKERS["text-classifier"]().quantize(40),
    "text-classifier.sparse": lambda: fe.TextClassifier().partial_fit(TEXTS, range(5), range(257)),
    "text-classifier.sparse.quantized": lambda: MAKERS["text-classifier.sparse"]().quantize(20),
    "text-classifier.fasttext": lambda: model_of_fasttext(),
}


def model_of_fasttext():
    from tests.classify.fasttext_models import train

    lines = "".join(f"__label__{n % 4} {text}\n" for n, text in enumerate(TEXTS * 20))
    options = {"loss": "hs", "dim": 3, "bucket": 50, "wordNgrams": 2, "minn": 2, "maxn": 3}
    with tempfile.TemporaryDirectory() as folder:
        return fe.TextClassifier.read(train(Path(folder), lines.encode(), **options))


RESUMERS = {
    "word2vec": lambda path: fe.Word2Vec(**SMALL, loss="hierarchical", threads=1, checkpoint=path),
    "lda": lambda path: fe.LDA(n_topics=2, iterations=30, sampler="sparse", checkpoint=path),
}


def path_of(kind):
    return FOLDER / f"{kind}-{FORMAT_VERSION}.safetensors"


def answers(saved):
    """What must be equal, and what must be close on any instruction set."""
    if isinstance(saved, fe.Corpus):
        about = [repr((saved.ids, list(saved.metadata)))] if saved.metadata else []
        return [list(saved), saved.tokenizer, sorted(saved.stop_words), *about], []
    if isinstance(saved, fe.Vectors):
        unseen = saved[["teas"]].tolist() if saved.dtype == "int8" else []
        return [list(saved), saved.matrix.tolist()], unseen
    defaults = type(saved)().get_params()
    options = {name: repr(v) for name, v in saved.get_params().items() if v != defaults[name]}
    exact = [list(saved.vocabulary_), [epoch.loss for epoch in saved.history_], options]
    if isinstance(saved, fe.Phrases):
        return [*exact, list(saved.transform(TEXTS))], []
    if isinstance(saved, fe.TextClassifier):
        exact.append(saved.classes_.tolist())
        return exact, saved.predict_proba([*TEXTS, "teas and bolts"])[:, :6].tolist()
    if getattr(saved, "metadata_", None):
        exact.append(repr(list(saved.metadata_)))
    needs_years = isinstance(saved, fe.CovariateLDA | fe.DynamicLDA)
    close = saved.transform(DATED if needs_years else TEXTS).tolist()
    if needs_years or isinstance(saved, fe.LabeledLDA | fe.ShortTextTopics):
        close += saved.doc_topic_.tolist()
    if isinstance(saved, fe.Doc2Vec) and 0 in saved.doc_vectors_:
        close += saved.doc_vectors_[["b", 1]].tolist()
    if getattr(saved, "loss", "negative") != "negative":
        close.append([chance for _, chance in saved.predict_word(["tea", None], topn=3)])
    if getattr(saved, "companions", 0):
        close.append([chance for _, chance in saved.recommend("tea", 3, method="probability")])
    return exact, close


@pytest.mark.parametrize("kind", ["corpus", "vectors", *MODELS])
def test_every_kind_has_a_file_of_this_version(kind):
    assert path_of(kind).exists()


@pytest.mark.parametrize("mmap", [False, True])
@pytest.mark.parametrize("path", sorted(FOLDER.glob("*.safetensors")), ids=lambda path: path.stem)
def test_a_released_file_gives_its_answers(path, mmap):
    exact, close = answers(fe.load(path, mmap=mmap))
    expected_exact, expected_close = json.loads(path.with_suffix(".json").read_text())
    assert exact == expected_exact
    np.testing.assert_allclose(close, expected_close, atol=1e-5)


def test_a_released_index_is_searched():
    pytest.importorskip("usearch")
    indexed = fe.load(FOLDER / "vectors.indexed-1.safetensors")
    assert "recall" in repr(indexed)
    assert {key for key, _ in indexed.most_similar(20, topn=2)} == {19, 21}


@pytest.mark.filterwarnings("ignore:the tokens look like unsplit prose")  # as the runs began
@pytest.mark.parametrize("path", sorted(FOLDER.glob("*.checkpoint")), ids=lambda path: path.stem)
def test_a_released_checkpoint_resumes(path, tmp_path):
    """Each was saved at the end of its run, so all that the model says comes from the file."""
    model = RESUMERS[path.stem.split("-")[0]](shutil.copy(path, tmp_path)).fit(TEXTS)
    expected_losses, expected_close = json.loads(path.with_suffix(".resumed").read_text())
    assert [epoch.loss for epoch in model.history_] == expected_losses
    np.testing.assert_allclose(answers(model)[1], expected_close, atol=1e-5)


if __name__ == "__main__":
    for kind, make in MAKERS.items():
        if not path_of(kind).exists():
            (made := make()).save(path_of(kind))
            path_of(kind).with_suffix(".json").write_text(json.dumps(answers(made)) + "\n")
    for kind, make in RESUMERS.items():
        if not (path := path_of(kind).with_suffix(".checkpoint")).exists():
            exact, close = answers(make(path).fit(TEXTS))
            path.with_suffix(".resumed").write_text(json.dumps([exact[1], close]) + "\n")
