"""Labelled data, as people save it and as they get it wrong."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.datasets import dump_svmlight_file
from sklearn.linear_model import Ridge
from sklearn.svm import SVC

from starke_symbolic import InputError, LimitError, approximate
from starke_symbolic.tasks.data import is_data_file, read_arrays, read_data_file

POINTS, LABELS = [[0.5, 0, -2], [0, 1.25, 0], [3, 0, 1]], [1, -1, 1]
FILES = {
    "plain.csv": "a,b,c,label\n0.5,0,-2,1\n0,1.25,0,-1\n3,0,1,1\n",
    "label_first.csv": "Label,a,b,c\n1,0.5,0,-2\n-1,0,1.25,0\n1,3,0,1\n",
    "bare.csv": "1/2,0,-2,1\n0,1.25,0,-1\n3,0,1,+1",
    "german.csv": "\ufeffMy data\r\n\r\na;b;c;y\r\n0,5;0;-2;1\r\n0;1,25;0;-1\r\n3;0;1;1\r\n",
    "table.txt": "a\tb\tc\ty\n0.5\t0\t-2\t1\n0\t1.25\t0\t-1\n3\t0\t1\t1\n",
    "sparse": "+1 1:0.5 3:-2 \n-1 2:1.25\n\n1 1:3 3:1\n",
    "noted.txt": "# a, b\r\n1 qid:4 1:.5 3:-2e0 # first\r\n-1\t2:1.25\r\n1.0 1:3 3:1\r\n",
    "from_zero.svm": "1 0:0.5 2:-2\n-1 1:1.25\n1 0:3 2:1\n",
}


@pytest.mark.parametrize("name", FILES)
def test_each_spelling_gives_the_same_numbers(name, tmp_path):
    (tmp_path / name).write_bytes(FILES[name].encode())
    assert is_data_file(tmp_path / name)
    data = read_data_file(tmp_path / name)
    assert (data.points.tolist(), data.labels.tolist()) == (POINTS, LABELS)


def test_what_scikit_learn_writes_is_read_back(tmp_path):
    points = sparse.random(20, 6, density=0.4, random_state=0).toarray().round(6)
    dump_svmlight_file(points, np.arange(20), str(tmp_path / "data"), comment="a comment")
    assert read_data_file(tmp_path / "data").points == pytest.approx(points)


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("d.csv", "a,y\n1,1\n,1\n", "line 3, a: the value is missing"),
        ("d.csv", "a,y\n1,1\n2,NaN\n", "line 3, y: 'NaN' is not a number"),
        ("d.csv", "a,y\n1,1\ntall,1\n", "line 3, a: 'tall' is not a number"),
        ("d.csv", "a,y\n1,1\n1e999,1\n", "line 3, a: 1e999 is too large"),
        ("d.csv", "a,y\n1,1\n2,-1\n3,2\n", "line 4, y: the class label is 2, and must be -1 or 1"),
        ("d.csv", "a,y\n1,0\n2,1\n3,-1\n", "line 4, y: the class label is -1, and must be 0 or 1"),
        ("d.csv", "a,y\n1,cat\n2,dog\n3,hen\n", "3 names, and two classes are needed"),
        ("d.csv", "a,y\n", "no row of numbers"),
        ("d.csv", "y\n1\n", "one column"),
        ("d.csv", "a,label,copies\n1,1,2\n", "one row an example"),
        ("d.txt", "1 1:2\n\n3 1:4\n", "line 3: the class label is 3"),
        ("d.txt", "1 1:2\n1 1:?\n", "line 2: '?' is not a finite number"),
        ("d.txt", "1 1:2\n1:3 2:4\n", "line 2"),
        ("d.txt", "1 2:2 1:3\n", "line 1: the indices do not ascend"),
        ("d.txt", "1 99999999:2\n", "too many variables"),
    ],
)
def test_a_fault_is_named_with_its_row(starke, tmp_path, name, text, message):
    (tmp_path / name).write_text(text)
    (tmp_path / "set.csv").write_text("kept")
    run = starke("approximate", name, "--loss", "hinge", "--size", 1, "--output", "set.csv")
    assert run.exit_code == 2 and message in run.stderr
    assert (tmp_path / "set.csv").read_text() == "kept"


@pytest.mark.parametrize("name", ["lost.csv", "lost.txt", "lost.libsvm"])
def test_a_missing_file(starke, name):
    assert "no such file" in starke("approximate", name, "--size", 1).stderr


@pytest.mark.parametrize(
    ("points", "labels", "message"),
    [
        (np.array([[1, 2], [3, np.nan]]), [1, 1], r"data\[1, 1\]: the value is missing"),
        ([[1], [2]], [1, None], r"y\[1\]: the value is missing"),
        ([[1], ["tall"]], [1, 1], r"data\[1, 0\]: 'tall' is not a number"),
        ([[1], [2, 3]], [1, 1], "equal length"),
        ([[1], [2]], [1], "each of the 2 rows"),
    ],
)
def test_a_fault_in_an_array_is_named_with_its_place(points, labels, message):
    with pytest.raises(InputError, match=message):
        read_arrays(points, labels)


@pytest.mark.parametrize("options", [{}, {"degree": 1, "bias": True}, {"estimator": SVC()}])
def test_two_class_names_are_two_classes(saved, options):
    rows, names = np.c_[[-3, -2, -1, 1, 2, 3]], ["cat"] * 3 + ["=dog"] * 3
    path = saved("class,a\ncat,-3\ncat,-2\ncat,-1\n'=dog,1\n'=dog,2\n'=dog,3\n")
    for data in ([path], [rows, names]):
        result = approximate(*data, size=4, **options)
        assert (result.error_rate, result.refit().predict(rows).tolist()) == (0, names)


def test_more_class_names_go_with_a_classifier(saved):
    rows, names = np.c_[[0, 1, 5, 6, 10, 11]], list("aabbcc")
    path = saved("x,kind\n" + "".join(f"{x},{y}\n" for (x,), y in zip(rows, names, strict=True)))
    for options in ({"estimator": SVC(C=10)}, {"target": SVC(C=10).fit(rows, names)}):
        assert approximate(path, size=3, **options).refit().predict(rows).tolist() == names
    with pytest.raises(InputError, match="is not a number"):
        approximate(path, estimator=Ridge(), size=3)


@pytest.mark.parametrize("options", [{}, {"estimator": SVC()}])
def test_a_refit_takes_the_frame_whose_row_names_were_left_out(options):
    frame, y = pd.DataFrame({"id": range(6), "a": [-3, -2, -1, 1, 2, 3]}), [0, 0, 0, 1, 1, 1]
    refit = approximate(frame, y, size=2, **options).refit()
    assert refit.predict(frame).tolist() == refit.predict(frame[["a"]]).tolist() == y


def test_a_sparse_matrix_is_read_unless_it_is_huge():
    assert read_arrays(sparse.csr_array(POINTS), LABELS).points.tolist() == POINTS
    with pytest.raises(LimitError):
        read_arrays(sparse.csr_array((10**5, 1000)), np.ones(10**5))


def test_data_is_matched_to_the_targets_variables(tmp_path):
    (tmp_path / "swapped.csv").write_text("b,a,label\n0,1,1\n1,0,-1\n")
    (tmp_path / "short.txt").write_text("1 0:1\n-1 0:-1\n")
    for name in ("swapped.csv", "short.txt"):
        assert approximate(tmp_path / name, target="a - b", size=1).error_rate == 0
    with pytest.raises(InputError, match="2 features"):
        approximate(tmp_path / "swapped.csv", target="a + b + c", size=1)


@pytest.mark.parametrize("learner", [{"coef0": "1e160"}, {"regularizer": "7e400*t"}])
def test_a_learner_beyond_floating_point_is_refused(learner):
    for given in ({"target": "2*x^2 + y"}, {"data": POINTS, "y": LABELS, "degree": 2}):
        with pytest.raises(InputError, match="works in floating point"):
            approximate(**given, **learner, loss="hinge", size=2)
