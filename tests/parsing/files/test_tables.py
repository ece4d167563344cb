import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from starke_symbolic import InputError
from starke_symbolic.parsing.files.csv_files import read_table
from starke_symbolic.parsing.files.roles import roles_of
from starke_symbolic.parsing.files.tables import table_text

CLEAN = [("1.5", "-2", "1234.25"), ("0", "3e-2", "-1")]


@pytest.fixture
def read(tmp_path):
    def run(text):
        path = tmp_path / "table.csv"
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return read_table(path)

    return run


def cells(table):
    return table.values(roles_of(table, "features", None).coordinates, lambda cell, _: cell)


@pytest.mark.parametrize(
    "text",
    [
        "x,y,weight\n1.5,-2,1234.25\n0,3e-2,-1",
        "\ufeffx,y,weight\r\n1.5,-2,1234.25\r\n0,3e-2,-1\r\n",
        "x,y,weight\r1.5,-2,1234.25\r0,3e-2,-1\r",
        "x;y;weight\n1,5;-2;1234,25\n0;3e-2;-1\n",
        "x;y;weight\n1.5;-2;1234.25\n0;3e-2;-1\n",
        "x;y;weight\n1,5;−2;1.234,25\n0;3e-2;-1\n",
        "x;y;weight\n1,5;-2;1\u202f234,25\n0;3e-2;-1\n",
        "x\ty\tweight\n1,5\t-2\t1234,25\n0\t3e-2\t-1\n",
        'x,y,weight\n"1,5",-2,"1234,25"\n0,3e-2,-1\n',
        'x,y,weight\n1.5,-2,"1,234.25"\n0,3e-2,-1\n',
        "sep=;\nx;y;weight\n1,5;-2;1234,25\n0;3e-2;-1\n",
        '"x", "y", "weight"\n 1.5 , -2 ,\t1234.25\n0, 3e-2,\t-1\n',
        "\n,,\nx,y,weight\n\n1.5,-2,1234.25\n,,\n0,3e-2,-1\n,,\n\n",
        "Model 7; final\nx,y,weight\n1.5,-2,1234.25\n0,3e-2,-1\n",
        "Model, final;;\nSaved;2024-01-31;\n;;\nx;y;weight\n1,5;-2;1234,25\n0;3e-2;-1\n",
        ",x,y,weight,,\n,1.5,-2,1234.25,,\n,0,3e-2,-1,,\n",
        ",x,y,weight\n0,1.5,-2,1234.25\n1,0,3e-2,-1\n",
    ],
)
def test_a_file_as_spreadsheets_save_it_reads_as_the_clean_one(read, text):
    table = read(text)
    assert table.header[-3:] == ("x", "y", "weight")
    assert cells(table) == CLEAN


@pytest.mark.parametrize("first", ["1,2", "1/2,-3", "(1+sqrt(2))/2,2^(1/3)", "1e5,cat", "0,1"])
def test_a_first_row_of_numbers_is_not_lost_as_a_header(read, first):
    table = read(f"{first}\n3,4\n")
    assert table.header is None
    assert cells(table) == [tuple(first.split(",")), ("3", "4")]


@pytest.mark.parametrize("header", ["0,1,y", "2019,2020,Label", "E,e1,x2"])
def test_a_header_may_hold_numbers(read, header):
    assert read(f"{header}\n3,4,5\n").header == tuple(header.split(","))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        ('x,y\n"1,234",5\n', "line 2, x: 1,234 can mean 1234 or 1.234"),
        ("x;y\n5;1.234\n", "line 2, y: 1.234 can mean 1.234 or 1234"),
        ("x;y\n1,5;2\n3;2.5\n", "line 2, x has 1,5 but .* line 3, y has 2.5"),
        ("x\n1,5\n2,5\n", "line 2: 2 fields, not 1"),
        ("x,y\n1,2\n3\n", "line 3: 1 field, not 2"),
        ("Title\n\nx,y\n1,\n3,4\n", "line 4, y: the value is missing"),
        ("x,y\n1,(2)\n", r"line 2, y: \(2\) may be a negative number"),
        ("x,y\n1/2/2024,3\n", "line 2, x: 1/2/2024 may be a date"),
        ("x,,z\n1,2,3\n", "column 2 has no name"),
        ("é,y\n1,2\n".encode("cp1252"), "save it as UTF-8"),
    ],
)
def test_an_ambiguous_or_broken_file_is_refused_with_the_place(read, text, message):
    with pytest.raises(InputError, match=message):
        cells(read(text))


def test_a_row_of_text_below_the_header_is_not_taken_for_it(read):
    table = read("x,y\nNA,NA\n1,2\n")
    assert table.header == ("x", "y")
    assert len(table.lines) == 2


@given(st.lists(st.text("=+-@';,|\"ab", min_size=1, max_size=5), min_size=1, max_size=3))
def test_no_name_is_written_as_a_formula_and_each_is_read_back(tmp_path_factory, names):
    text = table_text([*names, "label"], [["1"] * (len(names) + 1)])
    assert not any(cell[0] in "=+-@" for cell in next(csv.reader(io.StringIO(text))))
    path = tmp_path_factory.mktemp("tables") / "set.csv"
    path.write_text(text)
    assert read_table(path).header == (*names, "label")
