"""Each encoder against its formula, written out in NumPy for one sentence at a time."""

import math

import numpy as np
import pytest
import torch
from scipy.special import expit, softmax

import fastembed as fe
from fastembed import neural
from tests.helpers import refused

WORDS = list("abcdefg")
MATRIX = np.random.default_rng(0).normal(size=(len(WORDS), 5)).astype(np.float32)
VECTORS = fe.Vectors(WORDS, MATRIX)
SENTENCES = [list("abcdefgfedcbaggf"), ["c"], [], ["b", "unknown", "a"], list("aaaaaaaaaaaab")]
KINDS = [neural.DAN, neural.RNN, neural.GRU, neural.LSTM, neural.CNN, neural.DCNN, neural.Attention]


@pytest.fixture(autouse=True)
def _seeded():
    torch.manual_seed(0)


def array(weight):
    return weight.detach().double().numpy()


def affine(layer, x):
    return x @ array(layer.weight).T + (0 if layer.bias is None else array(layer.bias))


def rows_of(sentence):
    return np.array([VECTORS[w] if w in VECTORS else np.zeros(5) for w in sentence]).reshape(-1, 5)


def read(cell, words):
    """The state before any word, and after each."""
    state = memory = np.zeros(cell.hidden_size)
    yield state
    for x in words:
        seen = array(cell.weight_ih_l0) @ x + array(cell.bias_ih_l0)
        kept = array(cell.weight_hh_l0) @ state + array(cell.bias_hh_l0)
        if isinstance(cell, torch.nn.RNN):
            state = np.tanh(seen + kept)
        elif isinstance(cell, torch.nn.GRU):
            reset, update, _ = np.split(expit(seen + kept), 3)
            fresh = np.tanh(np.split(seen, 3)[2] + reset * np.split(kept, 3)[2])
            state = update * state + (1 - update) * fresh
        else:
            let_in, keep, fresh, let_out = np.split(seen + kept, 4)
            memory = expit(keep) * memory + expit(let_in) * np.tanh(fresh)
            state = expit(let_out) * np.tanh(memory)
        yield state


def readings(encoder, words):
    cells = zip(encoder.reader.passes, (words, words[::-1]), strict=False)
    return [np.array(list(read(cell, order))) for cell, order in cells]


def dan(encoder, words):
    hidden = words.sum(axis=0) / max(1, len(words))
    for layer in encoder.layers:
        hidden = affine(layer, hidden).clip(min=0)
    return hidden


def recurrent(encoder, words):
    final = np.concatenate([states[-1] for states in readings(encoder, words)])
    return np.tanh(affine(encoder.summary, final))


def wide(filter_, values):
    """Each window of rows by positions, times the filter."""
    width = filter_.shape[-1]
    padded = np.pad(values, ((0, 0), (width - 1, width - 1)))
    return np.array(
        [(filter_ * padded[:, i : i + width]).sum() for i in range(values.shape[1] + width - 1)]
    )


def cnn(encoder, words):
    return [
        max(0, (wide(filter_, words.T) + bias).max()) if len(words) else 0
        for layer in encoder.filters
        for filter_, bias in zip(array(layer.weight), array(layer.bias), strict=True)
    ]


def dcnn(encoder, words):
    values, depth = affine(encoder.project, words).T[:, None], len(encoder.filters)
    for number, layer in enumerate(encoder.filters, start=1):
        filters = array(layer.weight).reshape(len(values), -1, *layer.weight.shape[1:])
        rows = np.array(
            [[wide(f, row) for f in own] for own, row in zip(filters, values, strict=True)]
        )
        rows += array(layer.bias).reshape(len(values), -1, 1)
        folded = rows[::2] + rows[1::2]
        k = max(encoder.top_k, math.ceil((depth - number) / depth * len(words)))
        places = np.sort(np.argsort(-folded.round(9), kind="stable")[..., :k])
        values = np.tanh(np.take_along_axis(folded, places, axis=2))
    return values.ravel()


def attention(encoder, words, target=()):
    forward, *backward = (states[1:] for states in readings(encoder, words))
    states = np.hstack([forward, *(states[::-1] for states in backward)])
    scores = affine(encoder.score, np.tanh(affine(encoder.compare, states)))[:, 0]
    if len(target):
        scores += states @ affine(encoder.aim, target)
    weights = softmax(scores) if len(words) else scores
    return np.tanh(affine(encoder.summary, np.concatenate([weights @ states, target])))


@pytest.mark.parametrize(
    ("kind", "options", "formula"),
    [
        (neural.DAN, {}, dan),
        (neural.CNN, {}, cnn),
        (neural.DCNN, {"maps": (2, 3)}, dcnn),
        *(
            (kind, {"bidirectional": both}, attention if kind is neural.Attention else recurrent)
            for kind in (neural.RNN, neural.GRU, neural.LSTM, neural.Attention)
            for both in (False, True)
        ),
    ],
)
def test_an_encoder_follows_its_formula(kind, options, formula):
    encoder = kind(VECTORS, hidden_size=6, **options).eval()
    result = array(encoder(*encoder.embedding.encode(SENTENCES)))
    assert result.shape == (len(SENTENCES), encoder.output_size)
    np.testing.assert_allclose(result, [formula(encoder, rows_of(s)) for s in SENTENCES], atol=1e-5)


@pytest.mark.parametrize(
    ("kind", "sizes"),
    [
        (neural.DAN, {"hidden_size": 300, "n_layers": 2}),
        (neural.RNN, {"hidden_size": 128}),
        (neural.GRU, {"hidden_size": 128}),
        (neural.LSTM, {"hidden_size": 128}),
        (neural.Attention, {"hidden_size": 128}),
        (neural.CNN, {"hidden_size": 100, "widths": (3, 4, 5)}),
        (neural.DCNN, {"hidden_size": 48, "widths": (7, 5), "maps": (6, 14), "top_k": 4}),
        (neural.RNTN, {"hidden_size": 32}),
    ],
)
def test_weights_of_the_default_sizes_always_fit(kind, sizes):
    """Model files do not record these sizes, so a change to one needs a migration."""
    saved, opened = kind(VECTORS, **sizes), kind(VECTORS)
    opened.load_state_dict(saved.state_dict())
    assert opened.output_size == saved.output_size


def test_attention_follows_its_target():
    encoder = neural.Attention(VECTORS, hidden_size=6, targeted=True)
    targets = [["a", "b"], ["c"], ["d"], ["e", "f", "g"], ["a"]]
    batch, aims = encoder.embedding.encode(SENTENCES), encoder.embedding.encode(targets)
    expected = [
        attention(encoder, rows_of(s), rows_of(t).mean(axis=0))
        for s, t in zip(SENTENCES, targets, strict=True)
    ]
    np.testing.assert_allclose(array(encoder(*batch, aims)), expected, atol=1e-5)
    np.testing.assert_allclose(
        array(encoder.weights(*batch, aims)).sum(axis=1), [1, 1, 0, 1, 1], 1e-6
    )
    with refused(ValueError, "targets"):
        encoder(*batch)


@pytest.mark.parametrize("kind", KINDS)
def test_padding_changes_nothing(kind):
    encoder = kind(torch.nn.Embedding(8, 5), hidden_size=6).eval()
    ids, lengths = neural.WordEmbedding(WORDS).encode(SENTENCES)
    longer = torch.nn.functional.pad(ids, (0, 9))
    longer[torch.arange(longer.shape[1]) >= lengths[:, None]] = -7
    together = encoder(longer, lengths)
    for row, length in enumerate(lengths.tolist()):
        alone = encoder(ids[row : row + 1, :length], lengths[row : row + 1])
        torch.testing.assert_close(alone[0], together[row])
    together.sum().backward()
    assert all(weight.grad.isfinite().all() for weight in encoder.parameters())


@pytest.mark.parametrize("freeze", [False, True])
def test_vectors_are_copied_and_tuned_unless_frozen(freeze):
    encoder = neural.CNN(neural.WordEmbedding(VECTORS, freeze=freeze))
    encoder(*encoder.embedding.encode(SENTENCES)).sum().backward()
    torch.optim.SGD(encoder.parameters(), 0.1).step()
    assert np.array_equal(array(encoder.embedding.weight)[:-1], MATRIX) == freeze
    assert np.array_equal(VECTORS.matrix, MATRIX)


def test_the_rntn_follows_its_formula():
    encoder = neural.RNTN(VECTORS, hidden_size=3)
    torch.nn.init.normal_(encoder.tensor.weight)
    tensor, nodes = array(encoder.tensor.weight).reshape(3, 6, 6), []

    def climb(node):
        if isinstance(node, str):
            nodes.append(np.tanh(affine(encoder.leaf, VECTORS[node])))
        else:
            pair = np.concatenate([climb(child) for child in node])
            nodes.append(
                np.tanh(np.einsum("i,kij,j", pair, tensor, pair) / 6 + affine(encoder.linear, pair))
            )
        return nodes[-1]

    def bracketed(node):
        return f"(0 {node if isinstance(node, str) else ' '.join(map(bracketed, node))})"

    shapes = [(("a", "b"), ("c", ("d", "e"))), "f", ((("g", "a"), "b"), "c")]
    trees = [neural.Tree.parse(bracketed(shape)) for shape in shapes]
    for shape in shapes:
        climb(shape)
    ids, _ = encoder.embedding.encode([[word for tree in trees for word in tree.words]])
    np.testing.assert_allclose(array(encoder(ids[0], trees)), nodes, atol=1e-5)
