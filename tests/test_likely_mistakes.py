"""Calls that are legal but probably not meant. Any warning that is not asked for fails a test."""

import numpy as np
import pytest

import fastembed as fe
from fastembed.loading.load import MODELS
from fastembed.storage import read_contents, write_contents
from tests.helpers import supply_labels_and_times
from tests.test_contract import LABELS, QUICK, TEXTS

BASKETS = np.random.default_rng(0).integers(40, size=(500, 6))
SAID = [f"said {text}" for text in TEXTS]
LATER = ["said fern", "g0w0 g0w1", "g1w0 g1w1", "g2w0 g2w1"]


def told(pattern):
    return pytest.warns(fe.FastembedWarning, match=pattern)


def quick(kind, **options):
    return MODELS[kind](**QUICK[kind] | options, threads=1)


@pytest.fixture(scope="module", params=[kind for kind in MODELS if kind != "phrases"])
def fitted(request):
    with pytest.MonkeyPatch.context() as patch:
        supply_labels_and_times(patch.setattr)
        yield quick(request.param, stop_words=["the"], tokenizer="whitespace").fit(TEXTS)


@pytest.mark.parametrize(
    ("batch", "message"),
    [
        ([text.upper() for text in TEXTS], "none of the 3,000 tokens.*the case differs"),
        ([*map(str.upper, TEXTS), "g0w0"], "only 1 of the 3,001 tokens.*the case differs"),
        ([text.replace(" ", ",") for text in TEXTS], "none of the 150 tokens.*split differ"),
        (["the fern", "the moss", "the ivy"], "none of the 3 tokens.*prepared as the training"),
    ],
    ids=["capitals", "nearly all capitals", "unsplit", "other words"],
)
def test_a_batch_without_known_words(fitted, batch, message):
    with told(message) as caught:
        assert len(fitted.transform(batch)) == len(batch)
    assert len(caught) == 1


@pytest.mark.parametrize(
    "batch",
    [["fern moss"], [""] * 9, ["the"] * 9, [*["fern moss"] * 50, "g0w0"], [*TEXTS, "FERN"]],
    ids=["a query", "empty", "stop words", "few known words", "one unknown document"],
)
def test_unknown_words_are_otherwise_ordinary(fitted, batch):
    assert len(fitted.transform(batch)) == len(batch)


def test_some_models_have_a_use_for_unknown_words():
    new = ["g9w9 g8w8"] * 9
    assert quick("word2vec", subwords=(2, 3)).fit(TEXTS).transform(new).any()
    assert quick("phrases").fit(TEXTS).transform(new)[0] == ["g9w9", "g8w8"]
    assert "g9w9" in quick("lda").fit(TEXTS).partial_fit(new).vocabulary_


def test_a_classifier_without_known_words():
    pytest.importorskip("torch")
    from fastembed.neural import SentenceClassifier

    model = SentenceClassifier(vector_size=4, hidden_size=4, epochs=1, threads=1)
    model.fit(TEXTS, LABELS).predict(TEXTS)
    with told("none of the 3,000 tokens"):
        model.predict([text.upper() for text in TEXTS])


@pytest.mark.parametrize("model", [fe.Word2Vec, fe.Doc2Vec, fe.Doc2VecC])
@pytest.mark.parametrize("baskets", [BASKETS, BASKETS.astype(str).tolist()], ids=["int", "str"])
def test_a_small_catalogue_under_the_default_sample(model, baskets):
    with told(r"drops (76|93)% of the tokens.* 40 distinct words"):
        model(vector_size=4, epochs=1).fit(baskets)
    for sample in (0, "auto", 1e-4):
        model(vector_size=4, epochs=1, sample=sample).fit(baskets)


def test_text_and_a_large_catalogue_suit_the_default_sample():
    generator = np.random.default_rng(0)
    text = generator.zipf(1.2, (500, 20)).astype(str).tolist()
    for documents in (text, generator.integers(5000, size=(8000, 6))):
        fe.Word2Vec(vector_size=4, epochs=1).fit(documents)


@pytest.mark.parametrize("kind", ["lda", "variational-lda", "plsi", "lsi"])
def test_coherence_of_absent_words(kind):
    model = quick(kind).fit(TEXTS)
    word = model.top_words(0, 1)[0][0]
    assert model.coherence(TEXTS) == model.coherence()
    with told(rf"do not occur in the reference documents.*\['{word}'\]"):
        model.coherence(fe.Corpus(TEXTS, stop_words=[word]))


@pytest.mark.parametrize("kind", ["lda", "variational-lda", "plsi", "lsi"])
def test_a_document_bound_of_one_in_the_wrong_type(kind):
    texts = [f"{text} serial{number}" for number, text in enumerate(SAID)]
    with told("max_df=1 keeps only words of a single document"):
        assert len(quick(kind, max_df=1).fit(texts).vocabulary_) == len(texts)
    with told("min_df=1.0 keeps only words that are in every document"):
        assert list(quick(kind, n_topics=1, min_df=1.0).fit(texts).vocabulary_) == ["said"]


@pytest.mark.parametrize("kind", ["lda", "variational-lda"])
class TestWordsThatMaxDfDropped:
    @pytest.mark.parametrize("max_df", [0.6, 100])
    def test_they_stay_out(self, kind, max_df, tmp_path):
        quick(kind, max_df=max_df).fit(SAID).save(tmp_path / "model")
        model = fe.load(tmp_path / "model")
        for _ in range(2):
            assert list(model.partial_fit(LATER).vocabulary_)[30:] == ["fern"]

    def test_so_do_those_of_a_later_batch_unless_it_is_tiny(self, kind):
        model = quick(kind, max_df=0.6).fit(TEXTS).partial_fit(SAID[1:]).partial_fit(["fern g0w0"])
        assert list(model.partial_fit(LATER).vocabulary_)[30:] == ["fern"]

    def test_a_higher_bound_lets_them_in(self, kind):
        model = quick(kind, max_df=0.6).fit(SAID).set_params(max_df=1.0)
        assert list(model.partial_fit(LATER).vocabulary_)[30:] == ["said", "fern"]

    def test_a_file_that_does_not_list_them_is_reported(self, kind, tmp_path):
        def saved_without_them(model):
            model.fit(SAID).save(tmp_path / "model")
            contents = read_contents(tmp_path / "model", mmap=False, verify=True)
            for name in [name for name in contents.tensors if name.startswith("common_words")]:
                del contents.tensors[name]
            write_contents(tmp_path / "model", contents)
            return fe.load(tmp_path / "model")

        saved_without_them(quick(kind)).partial_fit(LATER)
        with told(r"max_df dropped.*\['said', 'fern'\]"):
            saved_without_them(quick(kind, max_df=0.6)).partial_fit(LATER)
