"""LIBSVM model files, as svm-train 3 wrote them, and target files."""

import json
from pathlib import Path

import numpy as np
import pytest
from flint import fmpq

from starke_symbolic import InputError, LimitError, teach
from starke_symbolic.tasks.targets import read_source, read_target
from tests.estimators.test_estimators import value

MODELS = Path(__file__).parents[1] / "fixtures" / "models"
NEW = np.array([[0.5, -1, 2], [1, 1, 0], [-1, 0, 0.25], [0, 2, -1]])
HEAD = {"format": "starke-target", "version": 1}


def values(name):
    target, learner = read_source(MODELS / name).task({})
    return [value(target, learner.kernel, x) for x in NEW]


@pytest.fixture
def saved(tmp_path):
    def save(name, content):
        path = tmp_path / name
        path.write_text(content if isinstance(content, str) else json.dumps(HEAD | content))
        return path

    return save


@pytest.mark.parametrize("name", ["lesser_first.model", "greater_first.model"])
def test_either_order_of_the_training_rows_gives_the_same_classifier(name):
    assert str(read_target(MODELS / name)) == "x1 - 2"


def test_the_function_is_what_svm_predict_prints():
    assert [7 if v > 0 else 2 for v in values("quadratic_svc.model")] == [7, 7, 7, 2]
    assert values("cubic_svr.model") == pytest.approx(
        [0.27998602812299545, 0.086902792401623019, 0.14819213278917684, 0.36143860924297222]
    )
    assert values("gaussian_svr.model") == pytest.approx(
        [0.092249353921925764, 0.036975374180407555, 0.27218692999340033, -0.055879581827658648]
    )


def test_the_variables_supply_the_dimension_that_the_file_lacks():
    assert read_target(MODELS / "lesser_first.model", "u,v") == read_target("u - 2", "u,v")
    with pytest.raises(InputError, match="has 3 features"):
        read_target(MODELS / "cubic_svr.model", "u,v")


def test_a_model_is_known_by_its_content_and_may_count_features_from_zero(saved):
    text = (MODELS / "lesser_first.model").read_text().replace(" 1:", " 0:")
    assert str(read_target(saved("trained", text.replace("\n", "\r\n\r\n")))) == "x0 - 2"


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("svm_type", "solver_type", "not a LIBSVM model"),
        ("SV\n", "", "SV is missing"),
        ("-0.5 1:3", "", "total_sv is 2, but the file has 1"),
        ("nr_class 2", "nr_class 3", "3 classes"),
        ("linear", "precomputed", "precomputed kernel cannot be taught"),
        ("linear", "rbf", "needs a line with gamma"),
        ("rho -2", "rho nan", "rho: 'nan' is not a finite number"),
        ("rho -2", "rho -2\nrho 3", "repeated"),
        ("label 0 1", "label 1 1", "two different whole numbers"),
        ("1:3", "1:3,5", "line 10: '3,5' is not a finite number"),
        ("1:3", "3", "line 10: '3' is not index:value"),
        ("1:3", "2:3 2:1", "line 10: the indices do not ascend"),
    ],
)
def test_a_broken_model_file_is_refused_with_the_cause(saved, old, new, message):
    text = (MODELS / "lesser_first.model").read_text().replace(old, new)
    with pytest.raises(InputError, match=f"broken.model: .*{message}"):
        read_target(saved("broken.model", text))


def test_a_huge_index_is_refused_before_any_memory_is_taken(saved):
    text = (MODELS / "lesser_first.model").read_text().replace("1:3", "2000000000:3")
    with pytest.raises(LimitError, match="variables"):
        read_target(saved("wide.model", text))


def test_a_target_file_holds_a_polynomial_and_its_learner(saved):
    learner = {"loss": "hinge", "regularizer": "t/10", "coef0": 0.1, "degree": 3}
    path = saved("t.json", {"polynomial": "x*y", "variables": ["y", "x"], "learner": learner})
    assert read_source(path).task({}) == read_source("x*y", "y,x").task(learner)
    assert read_source(path).task({"loss": "square"})[1].loss_name == "square"


def test_a_target_file_holds_points_with_exact_numbers(saved):
    content = {"points": [[1, "1/3"]], "weights": [9], "intercept": 2, "learner": {"degree": 2}}
    path = saved("t.json", json.dumps(HEAD | content).replace("[9]", "[9.000000000000000000001]"))
    assert read_source(path).task({})[0].weights == (9 + fmpq(1, 10**21),)
    assert str(read_target(saved("t.json", content), "x,y")) == "9*x^2 + 6*x*y + y^2 + 2"


def test_the_sample_target_file_of_version_1_still_opens():
    result = teach(MODELS / "version1_target.json")
    assert (result.variables, result.lower, result.upper) == (("u", "v"), 2, 2)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("{", "not JSON"),
        ("[" * 100_000, "not JSON"),
        ('{"polynomial": "x"}', 'lacks "format": "starke-target", "version": 1'),
        ('{"points": 1, "points": 2}', "'points' is repeated"),
        ({"version": 2, "polynomial": "x"}, "version 2, and this release reads version 1"),
        ({}, 'either "polynomial" or "points"'),
        ({"polynomial": "x", "weights": [1]}, 'go with "points"'),
        ({"polynomial": "x", "learner": {"gama": 1}}, "unknown field `gama`"),
        ({"polynomial": "x", "learner": {"bias": "maybe"}}, "learner.bias"),
        ({"points": [[1, 2], [3]]}, "rows of equal length"),
        ({"points": [[1, None]]}, r"points\[0\]\[1\]"),
        ({"points": [[float("nan")]]}, r"points\[0\]\[0\]"),
    ],
    ids=lambda case: str(case)[:30],
)
def test_a_broken_target_file_is_refused_with_the_cause(saved, content, message):
    with pytest.raises(InputError, match=message):
        read_target(saved("t.json", content))


def test_a_file_of_points_matches_names_in_any_letter_case(saved):
    target = read_target(saved("p.csv", "Y;WEIGHT;X\n1,5;2;3\n"), "x,y")
    assert (target.points, target.weights) == (((3, fmpq(3, 2)),), (2,))
    with pytest.raises(InputError, match="more than one column of weights"):
        read_target(saved("p.csv", "x,weight,Weight\n1,2,3\n"))
    with pytest.raises(InputError, match="line 2, size: 'n/a' is not a number"):
        read_target(saved("p.csv", "x,size\n1,n/a\n"))


def test_a_one_class_model_is_refused_with_a_remedy_that_works(saved):
    text = "svm_type one_class\nkernel_type rbf\ngamma 1\nnr_class 2\ntotal_sv 2\nrho 0.75\n"
    text += "SV\n1 1:0\n0.5 1:1\n"
    with pytest.raises(InputError, match=r"no learner .* sum to 1\.5\. .* rho 0 .* with 0\.75"):
        teach(saved("one.model", text))
    result = teach(saved("one.model", text.replace("0.75", "0")))
    estimator, points, labels = result.to_sklearn()
    assert estimator.fit(points, labels).predict([[0]]) == pytest.approx(1 + 0.5 / np.e)
