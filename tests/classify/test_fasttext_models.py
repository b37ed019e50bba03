"""`TextClassifier.read` against fastText itself, on models that fastText trains here."""

import gzip
import pickle
import struct
import tracemalloc
from functools import cache

import numpy as np
import pytest
from scipy.special import expit

import fastembed as fe
from fastembed.vectors.formats.fasttext_classifier import read_classifier_file
from tests.classify.fasttext_models import (
    TOLERANCE,
    WORDS,
    Reference,
    examples,
    new_texts,
    train,
    training_text,
)
from tests.helpers import refused

LOSSES = ["softmax", "hs", "ns", "ova"]
FEW, MANY = 4, 260  # labels, beside 10 dimensions; to quantise the output takes at least 256

BOTH = {"wordNgrams": 2, "minn": 2, "maxn": 4}
FEATURES = {
    "words": {},
    "pairs": {"wordNgrams": 2},
    "triples": {"wordNgrams": 3},
    "characters": {"minn": 3, "maxn": 5},
    "single characters": {"minn": 1, "maxn": 2},
    "both": BOTH,
}
QUANTIZING = {
    "defaults": {},
    "norms": {"qnorm": True},
    "output": {"qout": True},
    "cutoff": {"cutoff": 500},
    "retrained": {"cutoff": 500, "retrain": True, "epoch": 2},
    "parts of one": {"dsub": 1},
    "a shorter last part": {"dsub": 4},
    "one part": {"dsub": 16},
}
ALL_QUANTIZING = {"cutoff": 700, "qnorm": True, "qout": True, "dsub": 3}

A, B, C = WORDS[10:13]
ODD_TEXTS = {
    "empty": ["", " ", "\n", "\t\r\0"],
    "unknown": ["zzz", "zzz yyy", f"{A} zzz {B}", "z", "ü", "🫖", "<", "<tea>", "z" * 3000],
    "case and punctuation": ["tea", "Tea", "Tea,", "TEA , tea."],
    "separators": [f"{s}{A}{s}{B}{s}{s}{C}{s}" for s in [*" \t\v\f\r\0\n", "\r\n"]],
    "other spaces": [
        *(f"{A}{s}{B} {s} {C}" for s in "\u00a0\u2009\u3000\u2028\u2029\u200b\x85\x1c\x1f"),
        *WORDS[:5],
        f"\ufeff{A} {B}",
    ],
    "labels": [
        f"__label__1 {A} {B}",
        f"{A} __label__1 {B}",
        f"{A} __label__unknown {B}",
        f"{A} __label__ {B}",
        f"{A} x__label__1 __label_ {B}",
        "__label__1",
    ],
    "written lists": ["['tea', 'b']", '["tea"]'],
    "line ends": ["</s>", f"</s> {A}", f"{A} </s>", f"{A} {B} </s> {C}", f"{A}</s> </s>{B}"],
}

# Where a file's header has these numbers.
VERSION, DIM, WORD_NGRAMS, LOSS, MODEL, BUCKET, MINN, MAXN = 4, 8, 28, 32, 36, 40, 44, 48
N_WORDS, N_KEPT = 68, 84


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    """Gives a model's path. Tests that ask for the same options share it."""

    @cache
    def once(n_labels, quantize, **options):
        folder = tmp_path_factory.mktemp("fasttext")
        quantize = None if quantize is None else dict(quantize)
        if n_labels == MANY:  # or all its probabilities would be too small to differ by much
            options |= {"lr": 1, "epoch": 50}
        return train(folder, training_text(n_labels), quantize, **options)

    def trained(n_labels=FEW, quantize=None, loss="softmax", **options):
        quantize = None if quantize is None else tuple(quantize.items())
        return once(n_labels, quantize, loss=loss, **options)

    return trained


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    """The bytes of a model so small that each can be tried."""
    text = b"__label__x green tea\n__label__y black coffee\n" * 9
    return train(tmp_path_factory.mktemp("tiny"), text, dim=2, bucket=5, **BOTH).read_bytes()


def assert_reads_like_fasttext(path, texts):
    Reference(path).assert_agrees(fe.TextClassifier.read(path), texts)


def all_texts(n_labels):
    return new_texts(n_labels) + [text for texts in ODD_TEXTS.values() for text in texts]


def with_number(data, place, number, layout="<i"):
    changed = bytearray(data)
    struct.pack_into(layout, changed, place, number)
    return bytes(changed)


@pytest.mark.parametrize("features", FEATURES)
@pytest.mark.parametrize("loss", LOSSES)
def test_every_loss_with_every_kind_of_ngram(trained, loss, features):
    path, texts = trained(loss=loss, **FEATURES[features]), new_texts(FEW)
    assert_reads_like_fasttext(path, texts)
    assert Reference(path).probabilities(texts).std(axis=0).min() > 0.1  # texts make a difference


@pytest.mark.parametrize("n_labels", [FEW, MANY])
@pytest.mark.parametrize("loss", LOSSES)
def test_fewer_and_more_labels_than_dimensions(trained, isa, loss, n_labels):
    path, texts = trained(n_labels, loss=loss, **BOTH), all_texts(n_labels)
    assert_reads_like_fasttext(path, texts)
    assert Reference(path).probabilities(texts).max(axis=1).mean() > 0.1  # far above the tolerance


@pytest.mark.parametrize(("dim", "n_labels"), [(1, 2), (16, 16), (16, 17), (33, 20), (100, 2)])
@pytest.mark.parametrize("loss", ["softmax", "hs"])
def test_any_width(trained, loss, dim, n_labels):
    path = trained(n_labels, loss=loss, dim=dim, **BOTH)
    assert_reads_like_fasttext(path, new_texts(n_labels))


@pytest.mark.parametrize("loss", LOSSES[:2])
def test_one_label(trained, loss):
    assert_reads_like_fasttext(trained(1, loss=loss), new_texts(1))


def test_a_deep_tree_of_confident_labels(tmp_path):
    """fastText adds 1e-5 to each factor of a path, which comes to more than 1e-4 on a long one."""
    counts = [2 ** max(0, label - 1) for label in range(15)]
    text = "".join(f"__label__{label} tea\n" * count for label, count in enumerate(counts))
    path = train(tmp_path, text.encode(), loss="hs", epoch=1, dim=1)
    # With these weights, for "tea" and "</s>" and for the nodes, every text takes the longest path.
    inputs, outputs = np.full(2, -7, "<f4").tobytes(), np.ones(len(counts), "<f4").tobytes()
    matrices = inputs + struct.pack("<?2q", False, len(counts), 1) + outputs
    path.write_bytes(path.read_bytes()[: -len(matrices)] + matrices)
    assert Reference(path).probabilities(["tea"]).max() > expit(7) ** 14 + TOLERANCE
    assert_reads_like_fasttext(path, ["tea"])


@pytest.mark.parametrize(
    "options",
    [
        {"minn": 0, "maxn": 3},
        {"minn": 4, "maxn": 2},
        {"minn": 1, "maxn": 1},
        {"minn": 2, "maxn": 40},
        {"wordNgrams": 0},
        {"wordNgrams": 12},
        {"bucket": 1, **BOTH},
        {"minCount": 5, **BOTH},
    ],
    ids=str,
)
def test_unusual_options(trained, options):
    assert_reads_like_fasttext(trained(**options), all_texts(FEW))


@pytest.mark.parametrize("quantizing", QUANTIZING)
def test_each_option_of_quantize(trained, quantizing):
    path = trained(MANY, QUANTIZING[quantizing], loss="hs", **BOTH)
    assert_reads_like_fasttext(path, new_texts(MANY))


@pytest.mark.parametrize("loss", LOSSES)
def test_all_options_of_quantize_with_every_loss(trained, loss):
    assert_reads_like_fasttext(trained(MANY, ALL_QUANTIZING, loss=loss, **BOTH), all_texts(MANY))


def test_a_cutoff_that_keeps_no_ngram(trained):
    path = trained(quantize={"cutoff": 300}, minn=30, maxn=31)
    assert len(read_classifier_file(path).kept_buckets) == 0
    assert_reads_like_fasttext(path, all_texts(FEW))


def test_a_cutoff_without_ngrams(trained):
    assert_reads_like_fasttext(trained(quantize={"cutoff": 300}), all_texts(FEW))


@pytest.mark.parametrize("features", ["words", "triples", "single characters", "both"])
@pytest.mark.parametrize("kind", ODD_TEXTS)
def test_text_is_split_as_fasttext_splits_it(trained, kind, features):
    assert_reads_like_fasttext(trained(**FEATURES[features]), ODD_TEXTS[kind])


def test_another_prefix_stays_on_the_labels(tmp_path):
    """The file does not record it, so fastText too takes an unknown '#9' for a word."""
    path = train(tmp_path, training_text(FEW, prefix="#"), label="#", **BOTH)
    assert list(fe.TextClassifier.read(path).classes_) == ["#0", "#1", "#2", "#3"]
    assert_reads_like_fasttext(path, [*all_texts(FEW), f"{A} #1 {B}", f"{A} #9 {B}"])


def test_words_that_are_not_utf8(tmp_path):
    text = training_text(FEW).replace("é".encode(), b"\xe9").replace("ж".encode(), b"\xb6")
    path = train(tmp_path, text, **BOTH)
    assert any(b"\xe9" in word for word in read_classifier_file(path).words)
    texts = [*all_texts(FEW), "\ufffd", "a\ufffd", "\\xe9"]
    assert_reads_like_fasttext(path, texts)
    fe.TextClassifier.read(path).save(tmp_path / "saved")
    Reference(path).assert_agrees(fe.load(tmp_path / "saved"), texts)


def test_version_11_has_no_character_ngrams(trained, write):
    path = write(with_number(trained(**BOTH).read_bytes(), VERSION, 11))
    assert read_classifier_file(path).longest == 0
    assert_reads_like_fasttext(path, new_texts(FEW))


def test_the_flag_of_qout_means_nothing_before_quantize(tiny, write):
    path = write(with_number(tiny, len(tiny) - 2 * 2 * 4 - 17, 1, "<b"))
    assert_reads_like_fasttext(path, ["green tea", "coffee"])


@pytest.mark.parametrize(("k", "threshold"), [(1, 0), (5, 0), (5, 0.1), (1, 0.6), (MANY + 1, 0.02)])
@pytest.mark.parametrize("loss", LOSSES)
def test_top_labels(trained, loss, k, threshold):
    path, texts = trained(MANY, loss=loss, **BOTH), new_texts(MANY)
    classifier, reference = fe.TextClassifier.read(path), Reference(path)
    answers = classifier.top_labels(texts, k=k, threshold=threshold)
    rows = zip(texts, answers, classifier.predict_proba(texts), strict=True)
    n_compared = 0
    for text, ours, row in rows:
        everything = reference.probabilities([text])[0]
        near_threshold = threshold and np.abs(everything - threshold).min() <= TOLERANCE
        if near_threshold or np.abs(everything - row).max() > TOLERANCE:  # on a sigmoid's step
            continue
        n_compared += 1
        theirs = reference.top_labels(text, k, threshold)
        if loss == "hs":  # whose search leaves out what is below 1e-5
            ours, theirs = ([pair for pair in top if pair[1] > 2e-5] for top in (ours, theirs))
        assert [p for _, p in ours] == pytest.approx([p for _, p in theirs], abs=TOLERANCE)
        # Labels that tie may come in any order.
        of_label = dict(zip(reference.classes, everything, strict=True))
        assert dict(ours) == pytest.approx({c: of_label[c] for c, _ in ours}, abs=TOLERANCE)
        assert len(dict(ours)) == len(ours)
    assert n_compared > len(texts) / 2


@pytest.mark.parametrize("name", ["texts.txt", "texts.txt.gz"])
def test_a_file_gives_a_row_for_each_line(trained, write, name):
    path = trained(**BOTH)
    texts = [text for text in all_texts(FEW) if not set(text) & set("\n\r\ufeff")]
    content = "".join(f"{text}\n" for text in texts).encode()
    source = write(gzip.compress(content) if name.endswith(".gz") else content, name)
    ours = fe.TextClassifier.read(path).predict_proba(source)
    np.testing.assert_allclose(ours, Reference(path).probabilities(texts), rtol=0, atol=TOLERANCE)


def test_the_score_of_a_labelled_file_is_fasttexts(trained, write):
    path, lines = trained(MANY, **BOTH), list(examples(MANY, 400, seed=2))
    source = write("".join(f"__label__{label} {text}\n" for label, text in lines))
    reference = Reference(path)
    right = [reference.top_labels(text)[0][0] == str(label) for label, text in lines]
    assert 0.2 < np.mean(right) < 1
    assert fe.TextClassifier.read(path).score(source) == pytest.approx(np.mean(right))


@pytest.mark.parametrize("quantize", [None, ALL_QUANTIZING], ids=["bin", "ftz"])
@pytest.mark.parametrize("loss", LOSSES)
def test_a_read_model_can_be_saved_and_pickled(trained, tmp_path, loss, quantize):
    read = fe.TextClassifier.read(trained(MANY, quantize, loss=loss, **BOTH))
    read.save(tmp_path / "saved")
    texts = all_texts(MANY)
    for copy in (fe.load(tmp_path / "saved"), pickle.loads(pickle.dumps(read))):
        assert list(copy.classes_) == list(read.classes_)
        assert np.array_equal(copy.predict_proba(texts), read.predict_proba(texts))


def test_a_compressed_model(trained, write):
    path = trained(**BOTH)
    packed = gzip.compress(path.read_bytes())
    Reference(path).assert_agrees(fe.TextClassifier.read(write(packed, "a.bin.gz")), new_texts(FEW))
    with refused(ValueError, "b.bin.gz"):
        fe.TextClassifier.read(write(packed[:-4], "b.bin.gz"))


@pytest.mark.parametrize("size", [5, 11, 64])
def test_pieces_may_end_anywhere(trained, monkeypatch, size):
    path = trained(MANY, ALL_QUANTIZING, loss="hs", **BOTH)
    whole = read_classifier_file(path)
    monkeypatch.setattr("fastembed.files.reading.PIECE_BYTES", size)
    np.testing.assert_equal(vars(read_classifier_file(path)), vars(whole))


def test_a_model_that_is_cut_short(tiny, trained, write):
    quantised = trained(MANY, ALL_QUANTIZING, loss="hs", **BOTH).read_bytes()
    for data, step in ((tiny, 1), (quantised, 97)):
        for length in range(len(data) - 1, -1, -step):
            with refused(ValueError, "model.bin", "cut short", "again"):
                fe.TextClassifier.read(write(data[:length], "model.bin"))


def test_a_damaged_model_is_refused_or_finite(tiny, trained, write):
    quantised = trained(MANY, ALL_QUANTIZING, loss="hs", **BOTH).read_bytes()
    shape = quantised.index(struct.pack("<2q", 700, 10))
    centroids = quantised.index(struct.pack("<4i", 10, 4, 3, 1))
    layout = [*range(shape - 18, shape + 20), *range(centroids, centroids + 24)]
    for data, places in ((tiny, range(len(tiny))), (quantised, layout)):
        for place in places:
            path = write(with_number(data, place, data[place] ^ 0xC1, "<B"))
            try:
                probabilities = fe.TextClassifier.read(path).predict_proba(["green tea", A, ""])
            except fe.FastembedError as error:
                assert path.name in str(error)  # noqa: PT017
            else:
                assert np.isfinite(probabilities).all()


@pytest.mark.parametrize(
    ("place", "number", "mention"),
    [
        (VERSION, 13, "version"),
        (DIM, 0, "dimensions"),
        (DIM, 3, "size"),
        (WORD_NGRAMS, 2**31 - 1, "wordNgrams"),
        (LOSS, 5, "loss"),
        (MODEL, 2, "Vectors.read"),
        (BUCKET, 0, "no buckets"),
        (BUCKET, 6, "size"),
        (MINN, -1, "negative"),
        (MAXN, 2**31 - 1, "maxn"),
        (N_WORDS, 4, "words and labels"),
        (N_WORDS, 8, "number of words"),
    ],
)
def test_an_impossible_header(tiny, write, place, number, mention):
    with refused(ValueError, "model.bin", mention):
        fe.TextClassifier.read(write(with_number(tiny, place, number), "model.bin"))


def test_an_impossible_dictionary_or_weight(tiny, write):
    count = tiny.index(b"__label__x\0") + 11
    for data, mention in [
        (tiny.replace(b"black", b"green"), "twice"),
        (tiny.replace(b"</s>", b"<s/>"), "</s>"),
        (with_number(tiny, count, -1, "<q"), "count"),
        (with_number(tiny, count, 2**62, "<q"), "count"),
        (with_number(tiny, N_KEPT, 0, "<q"), "pruned"),
        (with_number(tiny, len(tiny) - 4, np.nan, "<f"), "finite"),
        (with_number(tiny, len(tiny) - 37, -1e30, "<f"), "too large"),
    ]:
        with refused(ValueError, "model.bin", mention):
            fe.TextClassifier.read(write(data, "model.bin"))


@pytest.mark.parametrize("name", ["model.ftz", "model.ftz.gz"])
def test_a_damaged_count_takes_no_memory(trained, write, name):
    data = trained(MANY, ALL_QUANTIZING, loss="hs", **BOTH).read_bytes()
    damaged = [with_number(data, place + 3, 127, "<B") for place in (N_WORDS - 4, N_KEPT)]
    if name == "model.ftz":  # its size also gives away counts that agree with each other
        damaged.append(with_number(damaged[1], BUCKET, 2**31 - 1))
    for each in damaged:
        path = write(gzip.compress(each) if name.endswith(".gz") else each, name)
        for read in (fe.TextClassifier.read, fe.Vectors.read):
            tracemalloc.start()
            try:
                with refused(ValueError, name, "is damaged"):
                    read(path)
                assert tracemalloc.get_traced_memory()[1] < 2**26
            finally:
                tracemalloc.stop()


def test_impossible_kept_buckets(trained, write):
    data = trained(MANY, ALL_QUANTIZING, loss="hs", **BOTH).read_bytes()
    last = data.index(struct.pack("<2q", 700, 10)) - 10  # the last bucket, and then its row
    other_bucket, other_row = struct.unpack_from("<2i", data, last - 8)
    for place, number in [(0, -1), (0, 1009), (0, other_bucket), (4, 700), (4, other_row)]:
        with refused(ValueError, "model.ftz", "that it kept"):
            fe.TextClassifier.read(write(with_number(data, last + place, number), "model.ftz"))


def test_other_files_are_told_apart(tiny, write, tmp_path):
    fe.TextClassifier.read(write(tiny)).save(tmp_path / "saved")
    with refused(ValueError, "saved", "fastembed.load"):
        fe.TextClassifier.read(tmp_path / "saved")
    with refused(ValueError, "train.txt", "not a fastText model", ".ftz"):
        fe.TextClassifier.read(write("__label__x tea\n", "train.txt"))
    with refused(FileNotFoundError, "missing.bin"):
        fe.TextClassifier.read(tmp_path / "missing.bin")
