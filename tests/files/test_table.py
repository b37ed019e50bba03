import csv
import gzip
import io

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from fastembed.files.table import Table, write_csv

texts = st.text('=+-@;,\t\r\n" a', max_size=6)


def rows_of(table, delimiter=","):
    file = io.StringIO(newline="")
    write_csv(table, file)
    file.seek(0)
    return list(csv.reader(file, delimiter=delimiter))


@pytest.mark.parametrize("delimiter", ",;\t")
@given(texts, texts)
@example("a;-1", "a\t+1")
@example("a", 'b;"=1"')
@example("a", 'b\t"@c"')
@example("a", "b\n=1")
@example("a", "b\r =1")
def test_no_cell_is_a_formula_wherever_a_spreadsheet_splits(delimiter, first, second):
    table = Table({"id": [first], second: [second]})
    for row in rows_of(table, delimiter):
        assert not [cell for cell in row if cell.lstrip().startswith(tuple("=+-@"))]
    assert [cell.replace("'", "") for cell in rows_of(table)[1]] == [first, second]


def test_harmless_cells_are_left_as_they_are():
    cells = ["a-b", "a; b=c", "a,-b", "\t" * 100_000, -1, -0.5]
    assert rows_of(Table({"cell": cells}))[1:] == [[str(cell)] for cell in cells]


def test_the_extension_compresses(tmp_path):
    table = Table({"id": ["é"]})
    table.to_csv(tmp_path / "a.csv")
    table.to_csv(tmp_path / "a.csv.gz")
    assert (tmp_path / "a.csv").read_bytes() == "\ufeffid\r\né\r\n".encode()
    assert gzip.decompress((tmp_path / "a.csv.gz").read_bytes()) == "\ufeffid\r\né\r\n".encode()


def test_a_printed_table_spells_out_control_characters():
    assert repr(Table({"\a": ["\x1b[1m"]})).split() == [r"\x07", r"\x1b[1m"]
