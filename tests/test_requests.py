"""A short list of documents takes a path of its own, which must be quick and change nothing."""

import builtins
import io
import os
import pickle
import tracemalloc
import warnings
from collections import Counter
from contextlib import contextmanager
from dataclasses import replace
from unittest.mock import patch

import numpy as np
import pandas as pd
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import fastembed as fe
from fastembed.corpus.bags import Bags
from fastembed.corpus.corpus import encoded_of, origin_of, read_corpus
from fastembed.corpus.requests import MOST_CHARACTERS, MOST_TOKENS, read_request
from fastembed.corpus.tokenizers import PLAIN, TextRules
from fastembed.loading.load import MODELS
from fastembed.models.model import fitted_of, set_fitted
from tests.helpers import planted_documents, supply_labels_and_times
from tests.test_contract import QUICK

KNOWN = ["tea", "cake", "new", "york", "the", "caf\xe9", "\u8336", "don't"]
ODD = [
    "Tea",
    "TEA,",
    "teapot",
    "new_york",
    "",
    " ",
    "a b c d e f g h",
    "\ud800",
    "\u0130",
    "x" * 300,
]
ODD += ["['tea',", "'cake']", "setup.py", "\n", "\0", "\u3000", "\u8336" * 12, "3.14", "\U0001f600"]
TRAINING = [["new", "york", *np.roll(KNOWN, n).tolist()[: 3 + n % 5]] for n in range(40)]

words = st.sampled_from(KNOWN * 4 + ODD) | st.text(max_size=3)
texts = st.lists(words, max_size=25).map(" ".join) | st.text(max_size=12)
numbers = st.integers(0, 12) | st.sampled_from([-1, 2**63 - 1, -(2**63)])
misfits = st.sampled_from([None, 1.5, b"tea", True, 2**63, np.int64(3), np.str_("tea"), (1, 2)])


def batches_of(documents):
    return st.lists(documents, max_size=10)


batches = st.one_of(
    batches_of(texts),
    batches_of(texts).map(tuple),
    batches_of(st.lists(words, max_size=25)),
    batches_of(st.lists(words, min_size=2, max_size=2).map(tuple)),
    batches_of(st.lists(st.sampled_from(ODD), max_size=25)),
    batches_of(st.lists(numbers, max_size=25)),
    batches_of(st.lists(words | numbers | misfits, max_size=3) | texts | misfits),
)


@contextmanager
def as_if_large():
    """No list is a request, and its tokens come in several blocks, which threads share."""
    with (
        patch("fastembed.corpus.requests.MOST_TOKENS", 0),
        patch("fastembed.corpus.blocks.TEXT_BLOCK_SIZE", 32),
        patch("fastembed.corpus.blocks.TOKEN_BLOCK_SIZE", 16),
    ):
        yield


def described(result):
    if not isinstance(result, fe.Corpus):
        return result.dtype, result.shape, result.tolist()
    origin = vars(origin_of(result)) | {"own_metadata": dict(origin_of(result).metadata.columns)}
    arrays = result.tokens, result.offsets, result.vocabulary.counts
    return list(result.vocabulary), list(map(described, arrays)), origin


def outcome(function, *arguments):
    """Its result or its error, and its warnings."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            result = described(function(*arguments))
        except fe.FastembedError as error:
            result = type(error), str(error)
    return result, [(str(warning.message), warning.filename) for warning in caught]


def assert_paths_agree(function, *arguments):
    small = outcome(function, *arguments)
    with as_if_large():
        assert small == outcome(function, *arguments)
    return small


def reused_list(text, tokens=[]):  # noqa: B006
    tokens[:] = text.lower().split(" ")
    return tokens


def lengths(text):
    return (np.int64(len(word)) for word in text.split())


def sometimes_unsplit(text):
    return text if "york" in text else [*text.split(), *[None] * ("cake" in text)]


@pytest.mark.parametrize(
    ("tokenizer", "revision"),
    [
        *((name, 2) for name in ("whitespace", "words", "icu", "fasttext")),
        ("words", 1),
        *((function, 2) for function in (reused_list, lengths, sometimes_unsplit)),
    ],
)
@settings(max_examples=25)
@given(batch=batches, stop_words=st.sampled_from([None, ["the", "Tea", "\u8336", 3]]))
@example(batch=["['tea', 'cake']", "[]"], stop_words=None)
@example(batch=[__file__], stop_words=None)
@example(batch=[["more tea and cake."]], stop_words=None)
@example(batch=[["a", "b"], ["a", "more tea and cake."], ["c", "tea is good."]], stop_words=None)
def test_both_paths_read_the_same_corpus(tokenizer, revision, batch, stop_words):
    if tokenizer == "icu":
        pytest.importorskip("icu4py")
    rules = TextRules.of(tokenizer, stop_words, revision)
    assert_paths_agree(read_corpus, batch, rules, 2, None)


def test_what_is_a_request():
    def is_request(source):
        return read_request(source, PLAIN, None, None) is not None

    assert all(map(is_request, (["tea"], ("",), [["tea"], ()], [[1, 2]], ["a" * MOST_CHARACTERS])))
    too_long = ["a" * MOST_CHARACTERS, "b"], [[1] * MOST_TOKENS, [2]], [""] * (MOST_TOKENS + 1)
    assert not any(map(is_request, (*too_long, "tea", iter(["tea"]), [[(0, 1)]], ["a", ["b"]])))


VARIANTS = {
    "idf": ("word2vec", {"subwords": (2, 3), "pooling": "idf"}),
    "sif": ("word2vec", {"subwords": (2, 3), "pooling": "sif"}),
    "dm": ("doc2vec", {"architecture": "dm", "sample": 0.05}),
}


@pytest.fixture(scope="module", params=[*MODELS, *VARIANTS])
def make(request):
    """Gives an unfitted model of each kind."""
    with pytest.MonkeyPatch.context() as patched:
        supply_labels_and_times(patched.setattr)
        patched.setattr("fastembed.topics.gibbs.plan.WARM_UP_SWEEPS", 1)
        patched.setattr("fastembed.topics.dynamic.plan.WARM_UP_SWEEPS", (1, 1))
        patched.setattr("fastembed.topics.em.variational_plans._WARM_UP_PASSES", 1)
        kind, options = VARIANTS.get(request.param, (request.param, {}))
        options = QUICK[kind] | options | {"threads": 1}
        options |= dict.fromkeys({"epochs", "iterations", "average_last"} & options.keys(), 2)
        options |= {"average_last": 1} if kind in ("covariate-lda", "labeled-lda") else {}
        yield lambda: MODELS[kind](**options)


@pytest.fixture(scope="module")
def models(make):
    """For words, with and without stop words; and for integers, if it takes them."""
    fitted = [make().fit(TRAINING), make().set_params(tokenizer="words", stop_words=["the"])]
    fitted[1].fit(list(map(" ".join, TRAINING)))
    if not isinstance(fitted[0], fe.Phrases) and not getattr(fitted[0], "subwords", None):
        numbered = [[KNOWN.index(word) for word in document] for document in TRAINING]
        labels = [np.arange(len(numbered)) % 2] * isinstance(fitted[0], fe.TextClassifier)
        fitted.append(make().set_params(stop_words=[4]).fit(numbered, *labels))
    return [model.set_params(threads=None) for model in fitted]


@settings(max_examples=4)
@given(batch=batches)
@example(batch=["the tea, new york teapot the new", "", "york new york caf\xe9 teas"])
@example(batch=[[1, 4, 2, 99, 1], []])
def test_both_paths_give_every_model_the_same_answer(models, batch):
    for model in models:
        assert_paths_agree(model.transform, batch)


def test_both_paths_warn_and_refuse_alike(models):
    model = models[0]
    _, told = assert_paths_agree(model.transform, ["TEA CAKE NEW YORK"] * 4)
    has_use_for_them = isinstance(model, fe.Phrases)
    assert len(told) == (0 if has_use_for_them else 1)
    assert assert_paths_agree(model.transform, [[1, 2]])[0][0].__name__ == "InputTypeError"
    for option in ({"threads": 0}, {"progress": "yes"}):
        faulty = pickle.loads(pickle.dumps(model)).set_params(**option)
        assert next(iter(option)) in assert_paths_agree(faulty.transform, [["tea"]])[0][1]


@pytest.mark.parametrize("skips_stop_words", [False, True])
@settings(max_examples=25)
@given(batches_of(st.lists(st.sampled_from([*KNOWN, "new_york", "tea_cake", "x", "y"]))))
def test_both_paths_join_the_same_phrases(phrases, skips_stop_words, batch):
    state = fitted_of(phrases)
    learned = replace(state.learned, skips_stop_words=skips_stop_words)
    set_fitted(phrases, replace(state, learned=learned))
    assert_paths_agree(phrases.transform, batch)


@pytest.fixture(scope="module")
def phrases():
    options = {"min_count": 1, "threshold": 0.1, "scoring": "npmi", "passes": 3}
    model = fe.Phrases(**options, stop_words=["the", "tea_cake"]).fit(TRAINING)
    assert max(phrase.count("_") for phrase in model.phrases_) > 1
    return model


@contextmanager
def without_threads_or_files():
    with (
        patch("fastembed.runtime.threads.start_new_thread", side_effect=AssertionError("a thread")),
        patch.object(builtins, "open", side_effect=AssertionError("a file")) as refuse,
        patch.object(io, "open", refuse),
        patch.object(os, "open", refuse),
        patch("pathlib.Path.open", refuse),
    ):
        yield


@pytest.mark.parametrize("size", [1, 200])
def test_a_small_batch_starts_no_thread_and_opens_no_file(models, size):
    model, tokens = models[1], ["tea", "teapot", "new", "york", "the"] * 4
    texts = [" ".join(tokens)] * size
    sources = texts, [tokens] * size, pd.Series(texts), np.array(texts), fe.Corpus([tokens] * size)
    expected = [described(model.transform(source)) for source in sources]  # and imports are done
    with without_threads_or_files():
        assert [described(model.transform(source)) for source in sources] == expected
        with pytest.raises(AssertionError, match="a file"):
            fe.cpu_info()


def test_vectors_and_topics_make_no_corpus_of_a_request():
    for model in (fe.Word2Vec(sample=0), fe.Doc2Vec(sample=0), fe.LDA(n_topics=2, iterations=2)):
        model.fit(TRAINING)
        with patch("fastembed.corpus.corpus._new", side_effect=AssertionError("a corpus")):
            assert len(model.transform(["tea for two"])) == len(model.transform([["tea"]])) == 1


def peak_bytes_of_requests(model, n_words):
    rare = [[*(f"r{n}" for n in range(k, k + 500)), "g0w0"] for k in range(0, n_words, 500)]
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", fe.FastembedWarning)  # that this is too little training
        model.set_params(min_count=1).fit(planted_documents(n_groups=3, n_documents=30) + rare)
    for request in ([f"g1w1 r7 unseen r{n_words - 1}"], [["g1w1", "r7", "unseen"]]):
        model.transform(request)  # which builds what later calls share
        tracemalloc.start()
        try:
            model.transform(request)
            _, peak = tracemalloc.get_traced_memory()
        finally:
            tracemalloc.stop()
        yield peak


def test_a_request_takes_no_memory_for_each_word_of_the_model(make):
    small, large = (np.array([*peak_bytes_of_requests(make(), n)]) for n in (500, 30_000))
    assert max(large - small) < 30_000 / 2


@pytest.mark.parametrize("highest", [3, 300, 2**31 - 1])
@pytest.mark.parametrize("is_weighted", [False, True])
def test_bags_hold_each_word_once_and_in_order(highest, is_weighted):
    generator = np.random.default_rng(0)
    documents = [generator.integers(50, size=n).tolist() for n in (5, 0, 1, 32, 33, 36, 700, 2)]
    encoded = encoded_of(fe.Corpus(documents))
    rows = np.where(np.arange(50) % 9, generator.integers(highest, size=50, endpoint=True), -1)
    amounts = generator.integers(1, 5, len(encoded.tokens)) / 4
    bags = Bags.of(replace(encoded, weights=amounts if is_weighted else None), slice(1, 7), rows)
    assert (len(bags.offsets), bags.offsets[0], bags.offsets[-1]) == (7, 0, len(bags.words))
    for bag, document in enumerate(range(1, 7)):
        expected, span = Counter(), slice(*bags.offsets[bag : bag + 2])
        for token in range(*encoded.offsets[document : document + 2]):
            expected[rows[encoded.tokens[token]]] += amounts[token] if is_weighted else 1
        del expected[-1]
        found = zip(bags.words[span], bags.amounts[span], strict=True)
        assert list(found) == sorted(expected.items())
