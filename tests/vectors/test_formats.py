import gzip
import pickle
import struct

import numpy as np
import pandas as pd
import pytest
from gensim.models import FastText, KeyedVectors
from gensim.models.fasttext import save_facebook_model
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

import fastembed as fe
from fastembed._native.text_rows import parse_rows
from fastembed.vectors.formats import FORMATS
from tests.helpers import refused

ROWS = {"fir": [1.5, -0.25], "épi": [-3.0, 0.125]}
TEXT = "fir 1.5 -0.25\népi -3 .125\n"
GENSIM_OPTIONS = {"word2vec-binary": {"binary": True}, "word2vec-text": {}}
GENSIM_OPTIONS["glove"] = {"no_header": True}


def binary(end=b"", rows=ROWS):
    packed = (key.encode() + b" " + struct.pack("<2f", *row) + end for key, row in rows.items())
    return b"2 2\n" + b"".join(packed)


def rows_of(vectors):
    return dict(zip(vectors, vectors.matrix.tolist(), strict=True))


@pytest.fixture(params=[7, 2**16], ids=["small pieces", "usual pieces"])
def _pieces(request, monkeypatch):
    monkeypatch.setattr("fastembed.files.reading.PIECE_BYTES", request.param)
    monkeypatch.setattr("fastembed.vectors.formats.text._RUN_BYTES", request.param * 16)


@pytest.fixture
def vectors():
    generator = np.random.default_rng(0)
    matrix = generator.normal(size=(300, 17)) * 10.0 ** generator.integers(-12, 12, (300, 1))
    return fe.Vectors([f"wört{i}" for i in range(300)], matrix)


@pytest.mark.parametrize(
    "content",
    [
        TEXT,
        "2 2\n" + TEXT.replace("\n", " \n"),
        "\ufeff2 2\r\n" + TEXT.replace("\n", "\r\n") + "\r\n",
        "\n2 2 \n\n" + TEXT.replace("\n", "\n\n").rstrip(),
        TEXT.replace(" ", "\t"),
        "fir   +1.5E+00  -25e-2\népi -3. 1.250000000000000000e-01",
        binary(),
        binary(b"\n"),
    ],
)
def test_layouts_are_told_apart_by_their_contents(write, content):
    content = content.encode() if isinstance(content, str) else content
    for path in (write(content, "v.bin"), write(gzip.compress(content), "v.txt.gz")):
        assert rows_of(fe.Vectors.read(path)) == ROWS
        assert list(fe.Vectors.read(path, limit=1)) == ["fir"]
        assert fe.Vectors.read(path, limit=0).matrix.shape == (0, 2)


KEYS = ["fir", "new york", 'the "a,b"', "7", " ", '"']


@pytest.mark.usefixtures("_pieces")
@pytest.mark.parametrize("width", [2, 5])
@pytest.mark.parametrize("saving", [{}, {"sep": "\t"}, {"sep": " "}, {"sep": ";", "decimal": ","}])
def test_tables_from_pandas(write, saving, width):
    matrix = np.random.default_rng(0).normal(size=(len(KEYS), width)).astype(np.float32)
    numbered = pd.DataFrame(matrix, KEYS)
    for frame in (numbered, numbered.add_prefix("dim_")):
        keyed = frame.rename_axis("word").reset_index()
        texts = [
            table.to_csv(**saving) for table in (frame, keyed, keyed.set_axis(range(9, 3, -1)))
        ]
        for text in [*texts, keyed.to_csv(index=False, **saving)]:
            assert rows_of(fe.Vectors.read(write(text))) == rows_of(fe.Vectors(KEYS, matrix)), text
            assert list(fe.Vectors.read(write(text), limit=2)) == KEYS[:2]


@pytest.mark.parametrize(
    "text",
    [
        '"","V1","V2"\n"fir",1.5,-0.25\n"épi",-3,0.125\n',
        '"";"V1";"V2"\n"fir";1,5;-2,5e-01\n"épi";-3;0,125\n',
        '"V1" "V2"\n"fir" 1.5 -0.25\n"épi" -3 0.125\n',
        '"fir" 1.5 -0.25\n"épi" -3 0.125\n',
        '"","term","x","y"\n"1","fir",1.5,-0.25\n"2","épi",-3,0.125\n',
        "\ufeffword,x,y,\r\nfir , 1.5, -0.25,\r\n,,,\r\népi,-3,0.125,\r\n",
        "fir,1.5,-0.25\népi,-3,0.125",
    ],
)
def test_tables_from_r_and_spreadsheets(write, text):
    assert rows_of(fe.Vectors.read(write(text))) == ROWS


@pytest.mark.parametrize(
    ("text", "keys"),
    [
        ("a 0 1 2 3\nb 4 5 6 7\n", ["a", "b"]),
        ("a 1 2\nb 0.5 0.25\n", ["a", "b"]),
        ("30 0.5 0.25\n7 0.1 0.75\n", ["30", "7"]),
        ("1.5 0.51234 0.25678\n2.5 0.11234 0.75678\n", ["1.5", "2.5"]),
        ("250.00 0.123 0.456\n401.9 0.345 -0.221\n", ["250.00", "401.9"]),
        ('" 1 2\n, 3 4\n; 5 6\n"a" 7 8\n', ['"', ",", ";", '"a"']),
        (",0,1\n0,0.5,0.25\n1,0.1,0.75\n", ["0", "1"]),
    ],
)
def test_plain_rows_are_not_taken_for_anything_else(write, text, keys):
    assert list(fe.Vectors.read(write(text))) == keys


@pytest.mark.parametrize(
    "text", ["word 0 1\na 3 4\n", "Wort 0 1\na 0.5 1\n", "3 -9 4\n2 0 8\n-7 5 1\n"]
)
def test_a_doubtful_first_line_or_column_is_reported(write, text):
    with pytest.warns(fe.FastembedWarning, match="format='glove'"):
        read = fe.Vectors.read(write(text))
    assert list(read) == list(fe.Vectors.read(write(text), format="glove")) == text.split()[::3]


@pytest.mark.parametrize("delimiter", " \t,")
@pytest.mark.parametrize(("numeral", "header"), [("%.18e", ""), ("%g", ""), ("%.3f", "012")])
def test_rows_without_keys_are_refused(tmp_path, delimiter, numeral, header):
    matrix = np.random.default_rng(0).normal(size=(30, 3))
    np.savetxt(
        tmp_path / "v", matrix, numeral, delimiter, header=delimiter.join(header), comments=""
    )
    with refused(ValueError, "no keys", "Vectors(keys, "):
        fe.Vectors.read(tmp_path / "v")


def test_integer_keys_come_back_as_text_and_a_miss_says_so(tmp_path):
    fe.Vectors([7, 30], np.eye(2)).export(tmp_path / "items.vec")
    read = fe.Vectors.read(tmp_path / "items.vec")
    for ask in (
        read.__getitem__,
        read.most_similar,
        lambda key: read.embedding_table().rows([key]),
    ):
        with refused(KeyError, "'7' is a key", "Vectors(map(int, vectors), vectors.matrix)"):
            ask(np.int64(7))
    with pytest.warns(fe.FastembedWarning, match=r"str\(key\)"):
        assert read.embedding_table(unknown=True).rows([7, "30"]).tolist() == [2, 1]
    assert fe.Vectors(map(int, read), read.matrix)[7].tolist() == [1, 0]


def test_keys_may_hold_spaces_and_look_like_numbers(write):
    keys = ["at home", ". . .", "\xa0", "\x85", "7", "1 b", " ", "nan", "a\u2028b"]
    vectors = fe.Vectors.read(write("".join(f"{key} {i} 0.5\n" for i, key in enumerate(keys))))
    assert rows_of(vectors) == {key: [i, 0.5] for i, key in enumerate(keys)}


@pytest.mark.usefixtures("_pieces")
@pytest.mark.parametrize("format", GENSIM_OPTIONS)
def test_gensim_reads_ours_and_we_read_its(vectors, tmp_path, format):
    vectors.export(tmp_path / "ours.gz", format=format)
    keyed = KeyedVectors.load_word2vec_format(tmp_path / "ours.gz", **GENSIM_OPTIONS[format])
    assert rows_of(fe.Vectors.from_gensim(keyed)) == rows_of(vectors)
    keyed.save_word2vec_format(
        tmp_path / "its", binary=format == "word2vec-binary", write_header=format != "glove"
    )
    for named in (None, format):
        assert rows_of(fe.Vectors.read(tmp_path / "its", format=named)) == rows_of(vectors)
    assert list(fe.Vectors.read(tmp_path / "its", limit=123)) == vectors.vocabulary[:123]


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.filterwarnings("ignore:no text can reach")
@given(st.lists(st.text(max_size=4), max_size=4, unique=True), st.integers(1, 4), st.data())
def test_what_is_written_comes_back_exactly(tmp_path, format, keys, width, data):
    floats = st.floats(width=32, allow_nan=False, allow_infinity=False)
    vectors = fe.Vectors(keys, data.draw(arrays(np.float32, (len(keys), width), elements=floats)))
    try:
        vectors.export(tmp_path / "out", format=format)
    except fe.FastembedError:
        assert not keys or not all(key.isprintable() and key and " " not in key for key in keys)
        return
    read = fe.Vectors.read(tmp_path / "out")
    assert (list(read), read.matrix.tobytes()) == (keys, vectors.matrix.tobytes())


numerals = st.one_of(
    st.from_regex(r"-?[0-9]{0,22}\.?[0-9]{0,25}([eE][-+]?[0-9]{0,3})?", fullmatch=True),
    st.floats(-1e38, 1e38).map(repr),
    st.integers(2**24, 2**25).map(lambda n: f"{n}.00000000000000000001"),  # near halfway
)


@given(st.lists(numerals, min_size=20, max_size=20))
def test_the_c_parser_gives_pythons_number_or_declines(numerals):
    values, bounds = np.zeros((1, 1), np.float32), np.zeros((1, 2), np.int64)
    for numeral in numerals:
        line = f"key {numeral}\n".encode()
        if (result := parse_rows(line, 0, values, bounds)) != (0, 0):
            assert result == (len(line), 1)
            assert values.tobytes() == np.float32(float(numeral)).tobytes()


def test_the_c_parser_takes_ordinary_lines():
    text = b"a 0.418 -1.2e-05 \nb\t-0 1.234567890123456789e+01\n"
    values, bounds = np.zeros((2, 2), np.float32), np.zeros((2, 2), np.int64)
    assert parse_rows(text, 0, values, bounds) == (len(text), 2)


def test_of_a_repeated_key_the_first_row_wins(write):
    with pytest.warns(fe.FastembedWarning, match="'fir'"):
        vectors = fe.Vectors.read(write("3 2\nfir 1.5 -0.25\nfir 9 9\népi -3 .125\n"))
    assert rows_of(vectors) == ROWS


@pytest.mark.parametrize(
    ("content", "mentions"),
    [
        ("3 2\n" + TEXT, ["promises 3", "holds 2"]),
        ("1 2\n" + TEXT, ["promises 1", "holds 2"]),
        ("2 3\n" + TEXT, ["line 2", "3 numbers", "found 2"]),
        ("2 0\n", ["0 dimensions"]),
        (f"1 {10**20}\n", ["dimensions"]),
        (TEXT + "\noak 1 2 3\n", ["line 4", "found 3"]),
        (TEXT + "oak 1", ["line 3", "found 1"]),
        (TEXT + "oak 1 1_0", ["line 3", "'1_0'"]),
        ("1 2\noak 0,5 1,5\n", ["line 2", "'1,5'"]),
        ("oak,0.5,1.5\n", ["no vectors"]),
        ("word,x,y\na,1,2\nb,1,2\nc,1,2\nd,NA,2\n", ["'NA'"]),
        ("word,x,y\na,1,2\nb,1,2\nc,1\n", ["line 4", "found 1"]),
        ("oak NA NA\n" + TEXT, ["line 1", "'NA'"]),
        (TEXT + "oak 1 nan\n", ["'oak'", "finite"]),
        (TEXT + "oak 1 1e39\n", ["'oak'", "finite"]),
        (binary(rows=ROWS | {"fir": [1, np.inf]}), ["'fir'", "finite"]),
        (binary()[:-1], ["vector 2 of 2", "cut"]),
        (binary().replace("é".encode(), b"\xc3"), ["key 2", "errors="]),
        (TEXT.encode("cp1252"), ["line 2", "encoding="]),
        ("<html>\n<p>Not found</p>\n", ["no vectors", "<html>"]),
        ("", ["empty"]),
        (pickle.dumps(ROWS), ["pickle"]),
        (struct.pack("<2i", 793712314, 12), ["fastText", "cut short"]),
    ],
)
def test_a_bad_file_is_refused_with_the_cause(write, content, mentions):
    with refused(ValueError, "bad.vec", *mentions):
        fe.Vectors.read(write(content, "bad.vec"))


def test_every_cut_of_a_binary_file_is_refused(write):
    for length in range(len(binary())):
        with refused(ValueError, "cut.bin"):
            fe.Vectors.read(write(binary()[:length], "cut.bin"))


def test_an_absurd_header_is_refused_at_once_unless_there_is_a_limit(write):
    path = write(f"{10**15} 2\n{TEXT}")
    with refused(MemoryError, path, "limit="):
        fe.Vectors.read(path)
    assert rows_of(fe.Vectors.read(path, limit=2)) == ROWS


def test_encoding_and_errors(write):
    for encoding in ("utf-16", "cp1252"):
        path = write(f"2 2\n{TEXT}".encode(encoding))
        assert rows_of(fe.Vectors.read(path, encoding=encoding)) == ROWS
    path = write(binary().replace("é".encode(), b"\xe9"))
    assert list(fe.Vectors.read(path, encoding="latin-1")) == list(ROWS)
    assert list(fe.Vectors.read(path, errors="replace")) == ["fir", "\ufffdpi"]


@pytest.mark.parametrize("key", ["new york", "a\nb", "a\tb", "", "\udc80"])
def test_a_key_that_would_not_come_back_is_refused_before_the_file_is_touched(write, key):
    path = write("earlier", "out.bin")
    with refused(ValueError, repr(key)):
        fe.Vectors(["fine", key], np.eye(2)).export(path)
    assert path.read_text() == "earlier"


def test_the_extension_names_the_format(tmp_path):
    vectors = fe.Vectors([7], [[0.5]])
    vectors.export(tmp_path / "a.BIN")
    assert (tmp_path / "a.BIN").read_bytes() == b"1 1\n7 \0\0\0?\n"
    vectors.export(tmp_path / "a.vec.gz")
    assert gzip.decompress((tmp_path / "a.vec.gz").read_bytes()) == b"1 1\n7 0.500000000\n"
    with refused(ValueError, "format"):
        vectors.export(tmp_path / "a.npy")


def test_gzip_records_the_name_of_the_file(tmp_path):
    fe.Vectors([7], [[0.5]]).export(tmp_path / "a.vec.gz")
    assert (tmp_path / "a.vec.gz").read_bytes()[10:].startswith(b"a.vec\0")  # for gunzip -N


def fasttext_with_longest_ngram(path, words, longest):
    model = FastText([words], vector_size=4, min_count=1, bucket=999, max_n=100, workers=1)
    save_facebook_model(model, str(path))
    with path.open("r+b") as file:
        file.seek(48)  # maxn
        file.write(struct.pack("<i", longest))
    return model.wv


@pytest.mark.parametrize("longest", [100, 2**31 - 1])
def test_a_fasttext_model_may_have_ngrams_of_any_length(tmp_path, longest):
    words = ["tea", "gattaca" * 12, "teas", "tacaga" * 15]  # no longer than 100
    theirs = fasttext_with_longest_ngram(tmp_path / "model.bin", words[:2], longest)
    read = fe.Vectors.read(tmp_path / "model.bin")
    read.save(tmp_path / "saved")
    for ours in (read, fe.load(tmp_path / "saved")):
        np.testing.assert_allclose(ours[words], theirs[words], atol=1e-5)


def test_a_fasttext_word_with_too_many_ngrams_is_refused_at_once(tmp_path):
    fasttext_with_longest_ngram(path := tmp_path / "model.bin", ["teapot"], 2**31 - 1)
    path.write_bytes(path.read_bytes().replace(b"teapot", b"t" * 1_000_000))
    with refused(MemoryError, path, "n-grams"):
        fe.Vectors.read(path)


def test_the_projector_gets_a_folder(tmp_path):
    fe.Vectors(["new york", "b"], np.eye(2)).export(tmp_path / "logs", format="projector")
    assert np.array_equal(np.loadtxt(tmp_path / "logs/vectors.tsv", delimiter="\t"), np.eye(2))
    assert (tmp_path / "logs/metadata.tsv").read_text() == "new york\nb\n"
    assert '"vectors.tsv"' in (tmp_path / "logs/projector_config.pbtxt").read_text()


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("analogy.bin", {"binary": True}),
        ("similarity.bin", {"binary": True}),
        ("euclidean_vectors.bin", {"binary": True}),
        ("similarity.txt", {}),
        ("crime-and-punishment.vec", {}),
        ("test_glove.txt", {"no_header": True}),
        ("pang_lee_polarity_fasttext.vec", {"encoding": "latin-1"}),
    ],
)
def test_real_files_equal_gensims_reading(data, name, options):
    keyed = KeyedVectors.load_word2vec_format(data / "formats" / name, **options)
    vectors = fe.Vectors.read(data / "formats" / name, encoding=options.get("encoding", "utf-8"))
    assert list(vectors) == keyed.index_to_key
    assert np.array_equal(vectors.matrix, keyed.vectors)
