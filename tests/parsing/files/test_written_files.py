"""Files as numpy, pandas and scikit-learn write them, and one rule for their columns."""

import json

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import dump_svmlight_file
from sklearn.linear_model import Ridge

from starke_symbolic import InputError, LimitError, approximate, check, teach, train
from starke_symbolic.parsing.learners import LearnerOptions
from starke_symbolic.tasks.data import read_data_file
from starke_symbolic.tasks.targets import read_source, read_target

ROWS = np.array([[3, 1, 200.5], [-1, 5, 100], [2, 0.25, -7]])
FRAME = pd.DataFrame(ROWS, columns=["weight", "x", "y"])
WRITERS = {
    "commas": lambda path: np.savetxt(path, ROWS, delimiter=",", header="weight,x,y"),
    "spaces": lambda path: np.savetxt(path, ROWS, header="weight x y", footer="the end"),
    "two comments": lambda path: np.savetxt(path, ROWS, header="my three points\nweight x y"),
    "aligned": lambda path: np.savetxt(path, ROWS, "%9.2f", header="weight x y", comments=""),
    "index": FRAME.to_csv,
    "shuffled": FRAME.iloc[[2, 0, 1]].to_csv,
    "saved twice": FRAME.reset_index(names="Unnamed: 0").to_csv,
}


def linear(target, variables=None):
    return teach(target, variables=variables, degree=1).to_json()


@pytest.mark.parametrize("name", ["points.csv", "points.txt"])
@pytest.mark.parametrize("writer", WRITERS)
def test_what_a_library_writes_is_the_same_target(tmp_path, writer, name):
    WRITERS[writer](tmp_path / name)
    assert linear(tmp_path / name) == linear("-1.5*x + 487.5*y")


@pytest.mark.parametrize("write", [np.savetxt, lambda path, rows: pd.DataFrame(rows).to_csv(path)])
def test_an_array_with_no_names_is_a_target_a_set_and_data(tmp_path, write):
    write(path := tmp_path / "rows.txt", ROWS)
    assert read_target(path) == read_target(ROWS)
    assert train(path, degree=1).output == train(ROWS, degree=1).output
    assert read_data_file(path).points.tolist() == ROWS[:, :2].tolist()


def test_column_numbers_are_told_from_a_row_beside_an_empty_margin(saved):
    assert linear(saved(",0,1\n0,3,4\n")) == linear("3*x1 + 4*x2")
    assert linear(saved(",0,1\n,3,4\n")) == linear("3*x1 + 5*x2")


def test_a_frame_is_read_as_its_file_is():
    assert linear(FRAME.reset_index(names="Unnamed: 0")) == linear(FRAME)
    assert linear(FRAME.rename(columns={"x": 0, "y": 1})) == linear("-1.5*x1 + 487.5*x2")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1 200\n5 100\n", "5 100 can be one number or several"),
        ("x y\n1 200\n5 100\n", "can be one number or several"),
        ("x,y\n1 1/2,3\n", "line 2, x: 1 1/2 may be several numbers"),
        ("x,y\n2024-01,3\n", "line 2, x: 2024-01 may be a date"),
        ("x,y\n1,10-20\n", "line 2, y: 10-20 may be a date or a range"),
        ("x,y\n1,1.5 – 2.5\n", "may be a date or a range"),
        ("x,y\n1.2.2024,3\n", "may be a date"),
        ("x,y\n2024/01,3\n", "may be a date"),
        (",x\n7.5,1\n3,2\n", "column 1 has no name.*index=False"),
        ("Unnamed: 0,x\n7,1\n7,2\n", "column 1 has no name"),
        ("# weight, x, y\n1 2 3\n4 5 7\n", "line 1: .* may be a comment or the header"),
        ("0,1\n0.5,1.0\n2.0,3.5\n", "a row of numbers, or pandas' names"),
        ("# x y weight\n1 2\n3 4\n", "2 fields, not 3"),
        ("#N/A,1\n2,3\n", "#N/A may be a spreadsheet's error"),
        ("1 nan\n2 3\n", "'nan' is not a number"),
    ],
)
def test_a_file_with_two_readings_is_refused(saved, text, message):
    with pytest.raises(InputError, match=message):
        read_target(saved(text))


def test_one_column_may_hold_spaces(saved):
    assert linear(saved("x\n1 200\n5 100\n")) == linear("6300*x")
    assert check("(1 + sqrt(2))*x", saved("x,label\n1,3/2 + 3*sqrt(2)/2\n")).teaches


def test_a_range_in_a_frame_is_not_subtracted():
    frame = pd.DataFrame({"age": ["10-20"]})
    for call in (lambda: linear(frame), lambda: approximate(frame, [1], size=1)):
        with pytest.raises(InputError, match="10-20 may be a date or a range"):
            call()


@pytest.mark.parametrize("text", ["x^2\n - 3\n", "x\t+ 2", "x^2\n+1 -2", "7\n", "x"])
def test_a_polynomial_in_a_file_is_no_table(saved, text):
    assert read_target(saved(text, "target.txt")) == read_target(text)


def readers(names, tmp_path):
    """For each reader, a call that tells which (a, b) it sees in the row 1, 2 under these names."""
    frame = pd.DataFrame([[1, 2]], columns=names)
    frame.to_csv(points := tmp_path / "points.csv")
    frame.assign(label=5.5).to_csv(examples := tmp_path / "set.csv")
    model = Ridge(fit_intercept=False, alpha=5).fit(frame, [10])

    def scored(*data):
        result = approximate(*data, target="a - b", size=1, loss="hinge")
        return (1, 2) if result.error_rate else (2, 1)

    frame.assign(label=1).to_csv(data := tmp_path / "data.csv")
    return [
        *(lambda t=t: read_target(t, "a,b").points[0] for t in (points, frame)),
        lambda: [round(float(x)) for x in read_source(model, "a,b").task({})[0].points[0]],
        lambda: (1, 2) if check("a + 2*b", examples).teaches else (2, 1),
        lambda: (1, 2) if check("a + 2*b", frame, [5.5]).teaches else (2, 1),
        lambda: train(examples, variables="a,b", degree=1).output.as_poly().coeffs(),
        lambda: scored(data),
        lambda: scored(frame, [1]),
    ]


@pytest.mark.parametrize(
    ("names", "point"),
    [(["b", "a"], (2, 1)), (["B", "A"], (2, 1)), (["[b]", "a_"], (2, 1)), (["u", "v"], (1, 2))],
)
def test_every_reader_matches_columns_alike(tmp_path, names, point):
    for read in readers(names, tmp_path):
        assert tuple(read()) == point


@pytest.mark.parametrize("names", [["b", "c"], ["A", "c"]])
def test_every_reader_refuses_names_that_match_in_part(tmp_path, names):
    for read in readers(names, tmp_path):
        with pytest.raises(InputError, match="match only in part"):
            read()


@pytest.mark.parametrize(
    ("header", "variables"),
    [
        ("β,α", "alpha,beta"),
        ("beta,alpha", "α,β"),
        ("\\beta,\\alpha", "α,β"),
        ("Γ,γ", "gamma,Gamma"),
    ],
)
def test_a_greek_letter_matches_its_name(saved, header, variables):
    assert read_target(saved(f"{header}\n1,2\n"), variables).points == ((2, 1),)


def test_a_header_may_add_a_variable_in_any_letter_case(saved):
    assert check("x", saved("Y,X,label\n0,1,1.5\n")).teaches


@pytest.mark.parametrize(("zero_based", "empty"), [(True, 0), (False, 2)])
def test_sparse_data_that_may_count_from_0_or_from_1(tmp_path, zero_based, empty):
    points = np.random.default_rng(0).normal(size=(30, 3))
    points[:, empty] = 0
    path, labels = str(tmp_path / "data"), np.sign(points[:, 1])
    task = {"target": "b", "variables": "a,b,c", "loss": "hinge", "size": 1}
    dump_svmlight_file(points, labels, path, zero_based=zero_based)
    with pytest.raises(InputError, match=r"count from 0 or from 1; put 0:0 .* or 3:0"):
        approximate(path, **task)
    dump_svmlight_file(points, labels, path, zero_based=zero_based, comment="states the start")
    assert approximate(path, **task).error_rate == 0


def test_too_many_columns_are_refused_before_any_cell_is_read(saved):
    cells = ["x"] * 5000
    path = saved(",".join(f"x{i}" for i in range(5000)) + "\n" + ",".join(cells))
    for given in (path, [cells], pd.DataFrame([cells]).add_prefix("x")):
        for call in (teach, train):
            with pytest.raises(LimitError, match="too many variables"):
                call(given, degree=1)


def test_a_target_file_takes_every_option_of_a_learner(tmp_path):
    options = {"loss": "huber", "loss_width": 0.5, "goal": "direction", "radius": 2, "max_label": 3}
    entries = {"format": "starke-target", "version": 1, "polynomial": "x - y"}
    unset = dict.fromkeys(LearnerOptions.__annotations__)
    (path := tmp_path / "task.json").write_text(json.dumps(entries | {"learner": unset | options}))
    assert teach(path).certificate == teach("x - y", **options).certificate
