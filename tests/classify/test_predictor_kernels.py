"""The predictor against its twin, for our own models and for fastText's."""

import numpy as np
import pytest

import fastembed as fe
from fastembed._native.features import hash_words
from fastembed._native.predictor import Batch, Predictor
from fastembed.basics.arrays import offsets_of, padded_rows, padded_vector
from fastembed.classify.features import FeatureRule, key_table
from fastembed.classify.sparse_weights import SparseWeights
from fastembed.classify.weights import Weights, zero_rows
from fastembed.corpus.splitters import SPLITTERS
from fastembed.corpus.vocabulary import spellings_of
from tests.twins import predictor as twin
from tests.twins.text_features import END_OF_LINE, ngram_keys, subword_keys

KNOWN = [*(f"w{n}" for n in range(30)), "é", "茶道", "😀x", "_under", "__label__known", "tea" * 9]
UNKNOWN = ["u", "unknown", "übrig", "中文", "𐐀😀", "_", "__label_", "__label__new"]
STOP_WORDS = ["the", "là"]
SCRIPTS = ["gattaca", "привет", "茶道と花", "😀𐐀🍵", "aé茶😀\1"]
WIDTHS = [1, 2, 3, 4, 5, 7, 8, 9, 11, 12, 15, 16, 17, 33, 127, 128, 129]

both_kinds = pytest.mark.parametrize("is_fasttext", [False, True], ids=["own", "fasttext"])


def random_documents(lengths, words=(*KNOWN, *UNKNOWN)):
    generator = np.random.default_rng(0)
    return [[words[i] for i in generator.integers(len(words), size=n)] for n in lengths]


FEW = random_documents([4, 0, 1, 9, 70])
MANY = random_documents([1 + n % 7 for n in range(37)])  # more than two groups of 16


def as_texts(documents, tokenizer="fasttext"):
    return Batch.of_texts([" ".join(words) for words in documents], SPLITTERS[tokenizer].ready)


def as_tokens(documents):
    corpus = fe.Corpus(documents)
    return Batch.of_tokens(corpus.tokens, corpus.offsets, *spellings_of(corpus.vocabulary))


def random_tree(n_labels):
    generator, roots, children = np.random.default_rng(0), list(range(n_labels)), []
    for node in range(n_labels, 2 * n_labels - 1):
        children.append([roots.pop(generator.integers(len(roots))) for _ in range(2)])
        roots.append(node)
    return np.array(children, np.int32).reshape(-1, 2)


class Model:
    """Rows for `words` and for most n-grams of `documents`; without those, for every bucket.

    The rows are whole numbers, so that their sums are exact and one wrong row in thousands shows.
    With `n_labels` there are outputs.
    """

    def __init__(self, rule, documents=None, width=3, n_labels=None, words=None):
        generator, self.rule = np.random.default_rng(width), rule
        self.words = words or [*KNOWN[:5], *[END_OF_LINE] * rule.is_fasttext, *KNOWN[5:]]
        self.keys, keys = None, range(rule.n_buckets)
        if documents is not None:
            keys = self.keys = generator.permutation(self._most_keys(documents))
        self.rows_of = {name: row for row, name in enumerate([*self.words, *map(int, keys)])}
        outputs = generator.normal(size=(n_labels or 0, width)) / np.sqrt(width)
        self.weights = weights = Weights(
            rows=zero_rows(len(self.rows_of), width, not rule.is_fasttext),
            width=width,
            outputs=padded_rows(outputs) if n_labels else None,
            biases=padded_vector(np.zeros(n_labels or width)),
            n_labels=n_labels or width,
        )
        weights.vectors[:] = generator.integers(-9, 10, weights.vectors.shape)
        if not rule.is_fasttext:
            weights.masses[:] = generator.integers(1, 9, len(self.rows_of))
        self.word_sizes = generator.integers(1, 9, len(self.words), np.int32)

    def _most_keys(self, documents):
        keys = set()
        for tokens in documents:
            words = self._kept(tokens)
            keys.update(ngram_keys(words, self.rule))
            keys.update(*(subword_keys(word, self.rule) for word in set(tokens)))
        return np.array([key for n, key in enumerate(sorted(keys)) if n % 8], np.int32)

    def _kept(self, tokens):
        if self.rule.is_fasttext:
            return twin.fasttext_words(tokens, self.words, STOP_WORDS)
        return [token for token in tokens if token not in STOP_WORDS]

    def predictor(self, isa, link="softmax", slope=1):
        spellings, bounds = spellings_of(fe.Vocabulary([*self.words, *STOP_WORDS]))
        return Predictor(
            isa,
            self.weights,
            n_rows=len(self.rows_of),
            spellings=spellings,
            bounds=bounds,
            hashes=hash_words(*spellings_of(fe.Vocabulary(self.words))),
            word_sizes=self.word_sizes,
            table=None if self.keys is None else key_table(self.keys, len(self.words)),
            rule=self.rule,
            end_word=self.rows_of.get(END_OF_LINE, -1) if self.rule.is_fasttext else -1,
            link=link,
            slope=slope,
            children=random_tree(self.weights.n_labels) if link == "tree" else None,
        )

    def scores(self, documents):
        """The twin's, before the slope and the biases."""
        weights, is_fasttext = self.weights, self.rule.is_fasttext
        hidden_of = twin.fasttext_hidden if is_fasttext else twin.own_hidden
        divisors = self.word_sizes if is_fasttext else weights.masses.astype(float)
        parts = self.rule, self.rows_of, STOP_WORDS, weights.vectors.astype(float), divisors
        hidden = np.array([hidden_of(tokens, *parts) for tokens in documents])
        return hidden if weights.outputs is None else hidden @ weights.outputs[:, : weights.width].T

    def assert_scores_alike(self, isa, documents):
        predictor = self.predictor(isa)
        scores, slack = predictor.scores(as_texts(documents)), self.weights.outputs is not None
        np.testing.assert_allclose(scores, self.scores(documents), rtol=1e-6, atol=2e-5 * slack)
        assert np.array_equal(predictor.scores(as_texts(documents, "whitespace")), scores)
        assert np.array_equal(predictor.scores(as_tokens(documents)), scores)


def assert_bags_alike(isa, documents, *sizes, **rule):
    Model(FeatureRule(*sizes, **rule), documents).assert_scores_alike(isa, documents)


@both_kinds
@pytest.mark.parametrize("word_ngrams", [1, 2, 3, 32])
def test_word_ngrams_across_batches_of_words(isa, is_fasttext, word_ngrams):
    lengths, plain = [0, 1, 2, 31, 63, 64, 65, 0, 128, 129], [*KNOWN[:30], *UNKNOWN[:5]]
    assert_bags_alike(isa, random_documents(lengths, plain), word_ngrams, is_fasttext=is_fasttext)


@both_kinds
def test_thousands_of_words(isa, is_fasttext):
    documents = random_documents([3, 3000, 5])
    assert_bags_alike(isa, documents, 3, 2, 4, is_fasttext=is_fasttext)


@both_kinds
@pytest.mark.parametrize("sizes", [(1, 1), (1, 3), (2, 2), (3, 6), (1, 64), (64, 64)], ids=str)
def test_subwords_in_scripts_of_one_to_four_bytes(isa, is_fasttext, sizes):
    documents = [[(s * 9)[:n] for n in (1, 2, 3, 6, 7, 8, 14, 15, 16, 17)] for s in SCRIPTS]
    documents += [[(SCRIPTS[-1] * 20)[:n]] for n in (61, 62, 63, 90)]
    assert_bags_alike(isa, [*documents, KNOWN], 1, *sizes, is_fasttext=is_fasttext)


@both_kinds
def test_a_very_long_word(isa, is_fasttext):
    word = "".join(np.random.default_rng(0).choice(list("abcdefghijé茶😀"), 5000))
    assert_bags_alike(isa, [["w1"], ["w2", word, "u"]], 2, 3, 4, is_fasttext=is_fasttext)


def test_as_many_distinct_features_as_a_text_has_room_for(isa):
    letters = [chr(code) for code in range(ord("!"), ord("~"))]
    documents = [letters[:n] for n in (1, 2, 3, 7, 8, 15, 16, len(letters))]
    for rule in (FeatureRule(1), FeatureRule(4), FeatureRule(1, 1, 1), FeatureRule(2, 1, 3)):
        Model(rule, documents, words=letters).assert_scores_alike(isa, documents)


@both_kinds
def test_only_unknown_words_or_only_one_word(isa, is_fasttext):
    documents = [*random_documents([1, 64, 130], UNKNOWN), ["w3"] * 200, ["unknown"] * 200]
    assert_bags_alike(isa, documents, 2, 3, 3, is_fasttext=is_fasttext)


@both_kinds
def test_ngrams_close_over_stop_words(isa, is_fasttext):
    documents = random_documents([5, 64, 65, 300], [*KNOWN[-8:], *UNKNOWN, *STOP_WORDS * 4])
    documents += [["the"] * 64, ["w1", *["là"] * 200, "w2", "w3"]]
    assert_bags_alike(isa, documents, 3, 2, 3, is_fasttext=is_fasttext)


@both_kinds
@pytest.mark.parametrize("place", [0, 5, 63, 64, 149])
def test_the_end_of_a_line_is_special_only_to_fasttext(isa, is_fasttext, place):
    documents = random_documents([150, 4], KNOWN)
    documents[0][place] = END_OF_LINE
    rule, words = FeatureRule(2, is_fasttext=is_fasttext), [END_OF_LINE, *KNOWN]
    Model(rule, documents, words=words).assert_scores_alike(isa, documents)


def test_a_fasttext_model_that_has_no_row_for_the_end_of_a_line(isa):
    Model(FeatureRule(2, is_fasttext=True), FEW, words=KNOWN).assert_scores_alike(isa, FEW)


@pytest.mark.parametrize("n_buckets", [1, 7, 1024, 2003])
def test_a_row_for_every_bucket(isa, n_buckets):
    Model(FeatureRule(3, 2, 4, n_buckets, is_fasttext=True)).assert_scores_alike(isa, FEW)


@pytest.mark.parametrize(("is_fasttext", "n_buckets"), [(False, 11), (True, 2**31 - 1)])
def test_very_few_and_very_many_buckets(isa, is_fasttext, n_buckets):
    assert_bags_alike(isa, FEW, 3, 2, 4, n_buckets, is_fasttext=is_fasttext)


@both_kinds
def test_tokens_that_no_text_can_have(isa, is_fasttext):
    documents = [[""], [""] * 70, ["a b", "", "\0", "\n", "\udc80x", "w1"]]
    model = Model(FeatureRule(2, 1, 3, is_fasttext=is_fasttext), documents)
    scores = model.predictor(isa).scores(as_tokens(documents))
    np.testing.assert_allclose(scores, model.scores(documents), rtol=1e-6)


@both_kinds
def test_known_words_are_counted(isa, is_fasttext):
    predictor = Model(FeatureRule(2, is_fasttext=is_fasttext), FEW).predictor(isa)
    predictor.scores(batch := as_texts([["w1", "u", "the", "w1"], [], ["é"] * 70]))
    assert batch.n_known == 72


@both_kinds
@pytest.mark.parametrize("width", WIDTHS)
def test_any_width(isa, is_fasttext, width):
    rule = FeatureRule(2, is_fasttext=is_fasttext)
    Model(rule, FEW, width).assert_scores_alike(isa, FEW)
    Model(rule, FEW, width, n_labels=5).assert_scores_alike(isa, FEW)


@pytest.mark.parametrize("count", [1, 15, 16, 17, 37])
def test_a_document_scores_the_same_in_any_group(isa, count):
    model = Model(FeatureRule(2), MANY, 20, n_labels=35)
    model.assert_scores_alike(isa, MANY[:count])
    predictor = model.predictor(isa)
    alone = [predictor.scores(as_texts([words]))[0] for words in MANY[:count]]
    assert np.array_equal(predictor.scores(as_texts(MANY[:count])), alone)


@pytest.mark.parametrize("n_labels", [3, 16, 300])
def test_sparse_rows_give_the_scores_of_dense_ones(isa, n_labels):
    model = model_with_labels(n_labels, has_outputs=False)
    dense = model.weights
    dense.vectors[np.abs(dense.vectors) < 8] = 0
    expected, exists = model.predictor(isa).scores(as_texts(MANY)), dense.vectors != 0
    model.weights = SparseWeights(
        offsets=offsets_of(exists.sum(axis=1)),
        labels=exists.nonzero()[1].astype(np.int32),
        values=dense.vectors[exists],
        masses=dense.masses.copy(),
        biases=dense.biases,
        n_labels=n_labels,
    )
    assert np.array_equal(model.predictor(isa).scores(as_texts(MANY)), expected)


def model_with_labels(n_labels, has_outputs, is_fasttext=False):
    rule = FeatureRule(1, is_fasttext=is_fasttext)
    return Model(rule, MANY, 10, n_labels) if has_outputs else Model(rule, MANY, n_labels)


@pytest.mark.parametrize("has_outputs", [False, True])
@pytest.mark.parametrize("n_labels", [1, 2, 4, 9, 16, 17, 130])
def test_links(isa, n_labels, has_outputs):
    model, batch = model_with_labels(n_labels, has_outputs), as_texts(MANY)
    biases = model.weights.biases[:n_labels] = np.linspace(-2, 3, n_labels)
    for slope in (0.7, 300):
        scores = model.predictor(isa, slope=slope).scores(batch)
        np.testing.assert_allclose(scores, slope * model.scores(MANY) + biases, atol=1e-5 * slope)
        for name in ("softmax", "sigmoid"):
            probabilities = model.predictor(isa, name, slope).probabilities(batch)
            expected = twin.LINKS[name](scores.astype(float))
            np.testing.assert_allclose(probabilities, expected, rtol=1e-4, atol=1e-7)


def test_the_steps_of_fasttexts_sigmoid(isa):
    scores = np.array([*np.arange(-9 * 128, 9 * 128) / 128, -1e30, 1e30])
    model = Model(FeatureRule(1), [], width=len(scores))
    model.weights.biases[: len(scores)] = scores
    [probabilities] = model.predictor(isa, "stepped").probabilities(as_texts([[]]))
    np.testing.assert_allclose(probabilities, twin.LINKS["stepped"](scores), rtol=1e-4)


@pytest.mark.parametrize("has_outputs", [False, True])
@pytest.mark.parametrize("n_labels", [1, 2, 3, 16, 17, 130])
def test_a_tree_of_labels(isa, n_labels, has_outputs):
    model, batch = model_with_labels(n_labels, has_outputs, is_fasttext=True), as_texts(MANY)
    model.weights.vectors[:] /= 4
    predictor = model.predictor(isa, "tree")
    expected = twin.tree_probabilities(model.scores(MANY), random_tree(n_labels))
    np.testing.assert_allclose(predictor.probabilities(batch), expected, rtol=1e-3)
    np.testing.assert_allclose(predictor.scores(batch), np.log(expected), atol=1e-3)


def assert_best_are_the_likeliest(predictor, n_labels):
    batch, names = as_texts(MANY), list(range(n_labels))
    probabilities = predictor.probabilities(batch)
    reached = float(np.sort(probabilities[0])[-2])
    just_missed = float(np.nextafter(np.float32(reached), np.float32(2)))
    for k, threshold in [
        (1, 0),
        (3, 0),
        (10**6, 0),
        (4, 0.1),
        (2, 1),
        (9, reached),
        (9, just_missed),
    ]:
        expected = [twin.best(row, k, np.float32(threshold)) for row in probabilities]
        assert predictor.best(batch, k, threshold, names) == expected
    assert np.array_equal(
        predictor.likeliest(batch, np.arange(n_labels)), probabilities.argmax(axis=1)
    )


@pytest.mark.parametrize("link", [*twin.LINKS, "tree"])
@pytest.mark.parametrize(("n_labels", "has_outputs"), [(2, False), (19, False), (40, True)])
def test_the_best_labels_that_reach_a_threshold(isa, link, n_labels, has_outputs):
    model = model_with_labels(n_labels, has_outputs, is_fasttext=link in ("stepped", "tree"))
    if link == "tree":  # whose ties go to the label that the walk meets first
        model.weights.vectors[:] = np.random.default_rng(0).normal(size=model.weights.vectors.shape)
    assert_best_are_the_likeliest(model.predictor(isa, link), n_labels)


@pytest.mark.parametrize("link", twin.LINKS)
@pytest.mark.parametrize("biases", [[0], [0, 1, 1, -200, 200, 0]], ids=["all", "some"])
def test_a_tie_goes_to_the_first_label(isa, link, biases):
    model = model_with_labels(21, has_outputs=False)
    model.weights.vectors[:], model.weights.biases[:21] = 0, np.resize(biases, 21)
    assert_best_are_the_likeliest(model.predictor(isa, link), 21)
