"""Every reader gives a column the same role, in a file and in a data frame."""

import io
import warnings

import numpy as np
import pandas as pd
import pytest

from starke_symbolic import InputError, InputWarning, check, teach, teach_perceptron, train
from starke_symbolic.parsing.sets import read_set
from starke_symbolic.tasks.data import read_arrays, read_data_file
from starke_symbolic.tasks.pools import Pool
from starke_symbolic.tasks.targets import read_target

POINTS, LABELS = [(1, 0), (0, 3), (2, 5)], [4, -1, 6]
FRAME = pd.DataFrame(POINTS, columns=["a", "b"], index=[8, 3, 20])
pytestmark = pytest.mark.filterwarnings("ignore::starke_symbolic.InputWarning")


def as_r(frame, separator, names=None):
    rows = [[f'"{name}"' for name in frame.columns]]
    rows += [
        [f'"{name}"', *map(str, row)] for name, row in zip(frame.index, frame.values, strict=True)
    ]
    if names is not None:
        rows[0].insert(0, names)
    return "".join(separator.join(row) + "\n" for row in rows)


WRITERS = {
    "filtered rows": pd.DataFrame.to_csv,
    "spaces": lambda f: f.to_csv(sep=" "),
    "id": lambda f: f.to_csv(index_label="id"),
    "index, last": lambda f: f.assign(Index=[0, 1, 2]).to_csv(index=False),
    "words": lambda f: f.set_axis(["p", "q", "r"]).to_csv(index_label="sample_id"),
    "remarks": lambda f: f.assign(Notes=["checked", "", "late"]).to_csv(index=False),
    "dates": lambda f: f.set_axis(pd.date_range("2024-01-01", periods=3)).to_csv(),
    "write.csv": lambda f: as_r(f, ",", '""'),
    "write.table": lambda f: as_r(f, " "),
    "write.table, tabs": lambda f: as_r(f, "\t"),
    "write.table, bare": lambda f: as_r(f.set_axis([1, 2, 3]), " ").replace('"', ""),
}


@pytest.mark.parametrize("writer", WRITERS)
def test_row_names_are_no_variable(saved, writer):
    path = saved(WRITERS[writer](FRAME), "rows.txt")
    assert list(read_target(path).points) == list(Pool(path).rows("ab")) == POINTS
    assert teach("a - b", pool=path).variables == ("a", "b")
    path = saved(WRITERS[writer](FRAME.assign(z=LABELS)), "rows.txt")
    assert read_set(path, None, None).points == POINTS
    assert check("a - b", path).variables == ("a", "b")
    data = read_data_file(path)
    assert (data.variables, data.labels.tolist()) == (("a", "b"), LABELS)


def test_r_may_write_row_names_with_no_header(saved):
    assert read_target(saved('"4" 1 2\n"9" 3 4\n')) == read_target([[1, 2], [3, 4]])
    with pytest.raises(InputError, match="3 fields, not 2; if the first is a row's name"):
        read_target(saved('"x","y"\n"7","2","3"\n"4","5","6"\n'))


def test_a_frames_row_names_are_no_variable_unless_the_target_has_that_one():
    frame = FRAME.reset_index()
    assert read_target(frame).variables == read_arrays(frame, LABELS).variables == ("a", "b")
    assert train(frame, LABELS, degree=1).variables == ("a", "b")
    every = ("a", "b", "index")
    assert teach("a + b + index", pool=frame).variables == every
    assert check("a + b + index", frame, LABELS).variables == every
    assert read_target(frame, every).points[0] == (1, 0, 8)
    assert read_arrays(frame, LABELS, variables=every).points.shape == (3, 3)


@pytest.mark.parametrize("name", ["label", "Target", "class"])
def test_three_names_mark_the_label(saved, name):
    frame = FRAME.assign(**{name: LABELS})[[name, "a", "b"]]
    path = saved(frame.to_csv(index=False))
    assert read_data_file(path).labels.tolist() == LABELS
    for given in (path, frame):
        assert train(given, degree=1).output.as_poly().coeffs() == (
            train(POINTS, LABELS, degree=1).output.as_poly().coeffs()
        )
        with pytest.warns(InputWarning, match=f"the teacher ignores the labels in {name}"):
            assert list(Pool(given).rows("ab")) == POINTS
        with pytest.raises(InputError, match="holds examples"):
            read_target(given)


def test_a_pool_may_name_more_variables_and_hold_words():
    frame = pd.DataFrame({"z": [1, 0, 0], "x": [1, 2, 0], "y": [0, 0, 1], "kind": ["u", "", "v"]})
    with warnings.catch_warnings(record=True, action="always") as notes:
        result = teach("x + y", pool=frame)
    assert (result.variables, result.X.tolist()) == (("z", "x", "y"), [[0, 2, 0], [0, 0, 1]])
    assert [str(note.message).split(": ")[-1] for note in notes] == ["z", "kind"]


def as_pool(given):
    return teach("2*x - y", pool=given)


def as_set(given):
    return check("2*x - y", given)


def as_rows(given):
    return train(given, degree=1)


@pytest.mark.parametrize(
    ("read", "text", "cause"),
    [
        (as_pool, "height,weight,outcome\n1,0,1\n0,1,1\n", "column weight may be a coordinate"),
        (as_pool, "x,y,outcome\n1,0,1\n", "column outcome may be a further variable, or labels"),
        (as_rows, "x,y1,y2\n1,0,2\n", "or several label1, label2"),
        (as_pool, "n,x,y\n1,1,0\n2,0,1\n3,1,1\n", "column n may be a further variable, or number"),
        (as_pool, "city,x,y\nA,1,0\nB,0,1\nGrand total,1,1\n", "'Grand total' may sum up"),
        (as_pool, "city,x,y\nA,1,0\nB,2,1\nC,4,1\nSumme,7,2\n", "'Summe' may sum up"),
        (as_pool, "city,x,y\nA,1,0\nB,2,1\nC,4,1\n,7,2\n", "may sum up"),
        (as_set, "id,x,y,label\n1,1,0,1\nMean,1,0,1\n", "'Mean' may sum up"),
        (as_set, "x,y,weight,label\n1,0,2,1\n", "column weight may be a variable, or weights"),
        (as_set, "x,y\n1,0\n", "no column of labels"),
        (as_rows, "a,label,weight\n1,0,2\n", "column weight may be a variable, or weights"),
        (as_rows, "a,b,weight\n1,0,2\n", "if these are points and weights"),
        (as_rows, "target,label,a\n1,0,2\n", "the column target or the column label"),
        (as_set, "target,x,y,label\n1,0,2,1\n", "the column target or the column label"),
        (as_rows, "id,a,label\n0,5,2\n1,7,2\n", "column id may be row names, or a variable"),
        (as_rows, "y,x1,x2\n1,0,2\n", "the label may be the column y, or the last"),
        (
            as_rows,
            "index,density,z\n1.33,1,2\n",
            "column index may be row names, or a variable",
        ),
    ],
)
def test_a_column_or_row_with_two_readings_is_refused(saved, read, text, cause):
    for given in (saved(text), pd.read_csv(io.StringIO(text))):
        with pytest.raises(InputError, match=cause):
            read(given)


@pytest.mark.parametrize("name", ["id", "index", "name", "target", "class", "label", "copies"])
@pytest.mark.parametrize(
    ("target", "options", "rows"),
    [
        ("{}^2 + x^2", {}, "1,0,1.5\n0,1,1.5\n"),
        ("{}/2 - x", {"loss": "hinge"}, "0.5,-1,0.8\n" * 2),
        ("-{} + x", {}, "-1,1,2.5\n"),
    ],
)
def test_a_set_keeps_a_variable_whose_name_has_no_apostrophe(saved, name, target, options, rows):
    path, target = saved(f"{name},x,label\n{rows}"), target.format(name)
    assert check(target, path, variables=[name, "x"], **options).teaches
    trained = train(path, degree=2 if "^" in target else 1, **options)
    assert trained.variables == (name, "x")
    assert read_target(trained.output, [name, "x"]) == read_target(target, [name, "x"])


@pytest.mark.parametrize("header", ["id,x,label", "copies,x,label"])
def test_a_column_that_may_be_a_variable_is_not_left_out_in_silence(saved, header):
    with pytest.warns(InputWarning, match="is no variable"):
        assert train(saved(f"{header}\n1,1,2\n2,5,3\n"), degree=1).variables == ("x",)


def test_a_frames_index_may_show_a_row_of_totals():
    with pytest.raises(InputError, match="'Total' may sum up"):
        as_pool(FRAME.set_axis([0, 1, "Total"]))


@pytest.mark.parametrize(
    ("comment", "separator", "variables"),
    [
        ("# learned weight vectors", ",", "x1 x2 x3"),
        ("#learned weight vectors", "\t", "x1 x2 x3"),
        ("# the weight of each class", " ", "x1 x2 x3"),
        ("# points, weight", ";", "x1 x2 x3"),
        ("# u,weight,v", ",", "u v"),
        ("#u;weight;v\n# saved today", ";", "u v"),
        ("# petal length,petal width,weight", ",", "petal length petal width"),
        ("# learned weight vectors", " ", ""),
        ("# u weight v", ",", ""),
        ("# my own weights", " ", ""),
        ("# weights, biases, offsets", ",", ""),
        ("// points, weight", ",", "x1 x2 x3"),
        ("# fitted by Ann, weight, and bias", ",", ""),
    ],
)
def test_a_comment_is_a_header_only_in_the_files_separator(saved, comment, separator, variables):
    path = saved(f"{comment}\n" + "1,2,3\n4,5,7\n".replace(",", separator))
    if variables == "":
        with pytest.raises(InputError, match="may be a comment or the header"):
            read_target(path)
    else:
        assert " ".join(read_target(path).variables) == variables


@pytest.mark.parametrize("name", ["set.json", "set.csv", "set"])
@pytest.mark.parametrize("orient", ["columns", "records", "values"])
def test_json_is_no_table(saved, orient, name):
    for read in (as_set, as_pool, as_rows):
        with pytest.raises(InputError, match="holds JSON"):
            read(saved(FRAME.to_json(orient=orient), name))


def test_a_mask_is_never_dropped():
    rows = np.ma.masked_equal(np.array(POINTS, float), 5)
    for call in (
        lambda: read_target(rows),
        lambda: read_target(list(rows)),
        lambda: read_target(np.ma.masked_equal(np.ones((2, 2, 2)), 1)),
        lambda: teach(POINTS, weights=rows[:, 1], degree=2),
        lambda: as_pool(rows),
        lambda: as_rows(rows),
        lambda: train(FRAME, rows[:, 1], degree=1),
        lambda: read_arrays(rows, LABELS),
        lambda: read_arrays(POINTS, rows[:, 1]),
        lambda: teach_perceptron(rows[2], start=[1, 1]),
    ):
        with pytest.raises(InputError, match="masked entries"):
            call()
    assert read_target(np.ma.array(POINTS, float)) == read_target(POINTS)
