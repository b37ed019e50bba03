"""Folders of static embeddings, to and from model2vec and sentence-transformers."""

import json
import warnings

import numpy as np
import pytest
from safetensors.numpy import load_file, save_file

import fastembed as fe
from tests.helpers import refused, small_word2vec

PIECES = [
    *["tea", "Tea", "TEA,", "a", "I", "don't", "don\u2019t", "'tis", "new_york", "1,500", "x²"],
    *["[UNK]", "[PAD]", "<unk>", "##s", "▁", "▁tea", "e\u0301", "co\u00adop", "1\ufe0f\u20e3"],
    *["ΟΔΟΣ", "ΣΑΣ.", "I\u015f\u0131k", "İSTANBUL", "BAĞLI", "می\u200cروم", "a\u200db", "茶", "🍵"],
]
GAPS = [" ", " ", " ", "  ", "\t", "\x1c", "\x85", "\u3000", "\u200b", "-", ""]


def texts_of(n_texts, seed):
    generator = np.random.default_rng(seed)
    pieces, gaps = generator.choice(PIECES, (n_texts, 8)), generator.choice(GAPS, (n_texts, 8))
    return ["".join(row) for row in np.char.add(pieces, gaps)]


NEW_TEXTS = [*texts_of(200, 1), "", "aardvark", "a " * 600 + "tea " * 600]


def pooled_by(model):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", fe.FastembedWarning)  # of unknown words
        return model.transform(NEW_TEXTS)


@pytest.fixture(scope="module")
def model2vec():
    return pytest.importorskip("model2vec", reason="install the extra 'parity'")


@pytest.fixture
def vectors():
    return fe.Vectors(["tea", "cake", "a"], np.random.default_rng(0).normal(size=(3, 4)))


@pytest.fixture
def folder(vectors, tmp_path):
    vectors.export(tmp_path / "static", "model2vec")
    return tmp_path / "static"


@pytest.mark.parametrize("tokenizer", ["whitespace", "words", "fasttext"])
def test_model2vec_pools_as_we_do(model2vec, tmp_path, tokenizer):
    model = small_word2vec(tokenizer=tokenizer, stop_words=["tea"]).fit(texts_of(100, 0))
    model.export(tmp_path, "model2vec")
    theirs = model2vec.StaticModel.from_pretrained(tmp_path)
    np.testing.assert_allclose(theirs.encode(NEW_TEXTS), pooled_by(model), atol=1e-5)
    theirs.save_pretrained(tmp_path / "again")
    read = fe.Vectors.read(tmp_path / "again")
    assert read.vocabulary == model.vocabulary_
    assert np.array_equal(read.matrix, model.vectors_.matrix)


@pytest.mark.filterwarnings("ignore:The given NumPy array is not writable")  # model2vec's own
def test_sentence_transformers_pools_as_we_do(model2vec, tmp_path):
    library = pytest.importorskip("sentence_transformers", reason="install the extra 'parity'")
    model = small_word2vec(tokenizer="words").fit(texts_of(100, 0))
    for dtype, tolerance in {"float16": 2e-3, "int8": 1e-2, "float32": 1e-5}.items():
        model.vectors_.quantize(dtype).export(tmp_path / dtype, "model2vec", tokenizer="words")
        whole = library.SentenceTransformer(str(tmp_path / dtype), device="cpu")
        module = type(whole[0]).from_model2vec(str(tmp_path / dtype))
        for theirs in (whole, library.SentenceTransformer(modules=[module], device="cpu")):
            np.testing.assert_allclose(theirs.encode(NEW_TEXTS), pooled_by(model), atol=tolerance)
    whole.save(str(tmp_path / "again"), create_model_card=False)
    read = fe.Vectors.read(tmp_path / "again")
    assert read.vocabulary == model.vocabulary_
    assert np.array_equal(read.matrix, model.vectors_.matrix)

    whole.bfloat16().save(str(tmp_path / "short"), create_model_card=False)
    np.testing.assert_allclose(fe.Vectors.read(tmp_path / "short").matrix, read.matrix, rtol=2**-8)


def test_integer_keys_come_back_as_integers(model2vec, tmp_path):
    fe.Vectors([30, -7], [[1, 2], [3, 6]]).export(tmp_path, "model2vec")
    assert model2vec.StaticModel.from_pretrained(tmp_path).encode("-7 3 30").tolist() == [2, 4]
    assert list(fe.Vectors.read(tmp_path)) == [30, -7]
    assert list(fe.Vectors.read(tmp_path, format="model2vec", limit=1)) == [30]


@pytest.mark.parametrize(
    ("dtype", "scale", "stored"),
    [
        ("float16", 1, "float16"),
        ("float16", 1e6, "float32"),
        ("float16", 1e-9, "float32"),
        ("int8", 1, "float32"),
    ],
)
def test_quantized_vectors_lose_nothing_more(vectors, tmp_path, dtype, scale, stored):
    small = fe.Vectors(vectors, vectors.matrix * scale).quantize(dtype)
    small.export(tmp_path, "model2vec")
    assert load_file(tmp_path / "model.safetensors")["embeddings"].dtype == stored
    assert np.array_equal(fe.Vectors.read(tmp_path).matrix, small.matrix)


def test_what_a_folder_cannot_do_is_said(tmp_path):
    phrases = fe.Vectors(["tea", "new_york", "Rome", "a b"], np.eye(4))
    with pytest.warns(fe.FastembedWarning, match="3 of the keys.*'new_york' into"):
        phrases.export(tmp_path, "model2vec", tokenizer="words")
    assert fe.Vectors.read(tmp_path).vocabulary == phrases.vocabulary
    with pytest.warns(fe.FastembedWarning, match="n-grams"):
        small_word2vec(subwords=(3, 4)).fit(["tea and cake"]).export(tmp_path, "model2vec")
    with pytest.warns(fe.FastembedWarning, match="pooling='sif'"):
        small_word2vec(pooling="sif").fit(["tea and cake"]).export(tmp_path, "model2vec")


def test_a_refused_export_leaves_nothing(vectors, tmp_path):
    with refused(ValueError, "'icu'", "'words'"):
        vectors.export(tmp_path / "out", "model2vec", tokenizer="icu")
    with refused(ValueError, "split", "'whitespace'"):
        small_word2vec(tokenizer=str.split).fit(["a b"]).export(tmp_path / "out", "model2vec")
    with refused(ValueError, "only the model2vec format"):
        vectors.export(tmp_path / "out.vec", tokenizer="words")
    for key in ("", "\ud800"):
        with refused(ValueError, "cannot hold the key"):
            fe.Vectors([key], [[1]]).export(tmp_path / "out", "model2vec")
    assert not list(tmp_path.iterdir())


def test_a_failed_export_changes_nothing(folder, monkeypatch):
    def full_disk(_):
        raise OSError(28, "No space left on device")
        yield

    before = {path: path.is_file() and path.read_bytes() for path in folder.parent.rglob("*")}
    monkeypatch.setattr("fastembed.vectors.formats.model2vec.bytes_in_pieces", full_disk)
    for target in (folder, folder.with_name("new")):
        with refused(OSError, "No space"):
            fe.Vectors(["other"], [[1]]).export(target, "model2vec")
    assert {
        path: path.is_file() and path.read_bytes() for path in folder.parent.rglob("*")
    } == before


def published_tokenizer(kind):
    from tokenizers import AddedToken, Tokenizer, models, normalizers, pre_tokenizers

    def ids(*tokens):
        return {token: id for id, token in enumerate(tokens)}

    marked = ["[UNK]", "▁tea", "s", "▁café", "▁"]
    if kind == "wordpiece":
        tokenizer = Tokenizer(models.WordPiece(ids("[UNK]", "tea", "##s", "café", "▁")))
        tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    elif kind == "unigram":
        tokenizer = Tokenizer(models.Unigram([(token, -1.0) for token in marked], 0))
        tokenizer.pre_tokenizer = pre_tokenizers.Sequence([pre_tokenizers.Metaspace()])
    elif kind == "bpe":
        tokenizer = Tokenizer(models.BPE(ids(*marked), [], unk_token="[UNK]"))
        tokenizer.normalizer = normalizers.Sequence([normalizers.Prepend("▁")])
    else:
        tokenizer = Tokenizer(models.BPE(ids("[UNK]", "Ġtea", "s", "ĠcafÃ©", "Ġâĸģ"), []))
        tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel()
    tokenizer.add_special_tokens(["[UNK]"])
    tokenizer.add_tokens([AddedToken("new york")])
    return tokenizer


@pytest.mark.parametrize(
    ("kind", "dtype"),
    [("wordpiece", "float32"), ("unigram", "float16"), ("bpe", "int8"), ("bytes", "float64")],
)
def test_every_kind_of_vocabulary_gives_the_same_keys(model2vec, tmp_path, kind, dtype):
    matrix = np.random.default_rng(0).normal(0, 30, (6, 3)).astype(dtype)
    model2vec.StaticModel(matrix, published_tokenizer(kind)).save_pretrained(tmp_path)
    read = fe.Vectors.read(tmp_path)
    assert list(read) == ["[UNK]", "tea", "##s", "café", "▁", "new york"]
    assert np.array_equal(read.matrix, matrix.astype(np.float32))


def test_tokens_that_share_rows_get_what_the_model_averages(model2vec, tmp_path):
    generator, mapping = np.random.default_rng(0), np.array([0, 1, 1, 0, 2, 2])
    theirs = model2vec.StaticModel(
        generator.normal(size=(3, 4)).astype(np.float32),
        published_tokenizer("wordpiece"),
        weights=generator.random(6),
        token_mapping=mapping,
    )
    theirs.save_pretrained(tmp_path)
    ours = fe.Vectors.read(tmp_path)[["tea", "##s", "café", "new york"]].mean(axis=0)
    np.testing.assert_allclose(ours, theirs.encode("teas café new york"), rtol=1e-5)


def test_a_word_and_an_ending_that_would_share_a_key_stay_apart(folder):
    vocabulary = [[token, -1] for token in ("s", "▁##s", "▁s")]
    marker = {"type": "Metaspace", "replacement": "▁"}
    tokenizer = {"pre_tokenizer": marker, "model": {"vocab": vocabulary}}
    (folder / "tokenizer.json").write_text(json.dumps(tokenizer))
    assert list(fe.Vectors.read(folder)) == ["##s", "▁##s", "s"]


def test_the_older_layout_of_sentence_transformers(vectors, folder, tmp_path):
    save_file({"embedding.weight": np.array(vectors.matrix)}, folder / "model.safetensors")
    folder.rename(tmp_path / "0_StaticEmbedding")
    assert np.array_equal(fe.Vectors.read(tmp_path)[vectors], vectors.matrix)


@pytest.mark.parametrize(
    ("tensors", "mention"),
    [
        ({"encoder.weight": np.eye(3)}, "static"),
        ({"embeddings": np.ones(3)}, "not a matrix"),
        ({"embeddings": np.eye(4)}, "4 tokens"),
        ({"embeddings": np.ones((3, 0))}, "0 dimensions"),
        ({"embeddings": np.full((3, 2), 1e300)}, "not finite"),
        ({"embeddings": np.eye(3), "weights": np.ones(2)}, "2 tokens"),
        ({"embeddings": np.eye(2), "mapping": np.array([0, 1, 2])}, "mapping"),
        ({"embeddings": np.eye(2), "mapping": np.array([0, 1, -1])}, "mapping"),
        ({"embeddings": np.eye(2), "mapping": np.zeros(3)}, "mapping"),
    ],
)
def test_tensors_that_do_not_fit_are_refused(folder, tensors, mention):
    save_file(tensors, folder / "model.safetensors")
    with refused(ValueError, "model.safetensors", mention):
        fe.Vectors.read(folder)


@pytest.mark.parametrize("name", ["model.safetensors", "tokenizer.json", "config.json"])
@pytest.mark.filterwarnings("ignore:.*repeat an earlier key")
def test_a_damaged_file_is_refused_by_name_or_harmless(folder, name):
    whole = (folder / name).read_bytes()
    for length in (0, 5, 40, len(whole) - 1):
        (folder / name).write_bytes(whole[:length])
        with refused(ValueError, name, "damaged"):
            fe.Vectors.read(folder)
    for place in range(0, len(whole), 3):
        (folder / name).write_bytes(whole[:place] + bytes([whole[place] ^ 1]) + whole[place + 1 :])
        try:
            assert np.isfinite(fe.Vectors.read(folder).matrix).all()
        except fe.FastembedError as error:
            assert name in str(error)  # noqa: PT017


def test_a_missing_file_is_named(folder):
    with refused(ValueError, "pass its folder"):
        fe.Vectors.read(folder / "model.safetensors")
    (folder / "tokenizer.json").unlink()
    with refused(FileNotFoundError, "tokenizer.json"):
        fe.Vectors.read(folder)


def test_an_export_spares_a_saved_model_and_tells_of_a_projector(tmp_path):
    vectors = fe.Vectors(["tea"], [[1, 2]])
    vectors.save(tmp_path / "model.safetensors")
    with refused(ValueError, "fastembed saved", "another folder"):
        vectors.export(tmp_path, "model2vec")
    assert list(fe.load(tmp_path / "model.safetensors")) == ["tea"]
    for format in "model2vec", "projector", "model2vec":
        vectors.export(tmp_path / "both", format)
    with pytest.warns(fe.FastembedWarning, match="pass format="):
        fe.Vectors.read(tmp_path / "both")
