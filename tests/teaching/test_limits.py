"""A direction for a goal, labels ±1, a radius and a largest label."""

import json

import numpy as np
import pytest
from sklearn.svm import SVC

from starke_symbolic import InputError, UndecidedError, check, teach, train, verify
from tests.teaching import solvers

PLANE = solvers.Space(2, 1, 0, 1)


def retrains(result, space, target, loss, weight=0.5, bias=False):
    return solvers.teaches(result, space, f"{result.scale}*({target})", loss, weight, bias)


def test_a_direction_takes_one_example_where_the_vector_takes_five(starke):
    assert teach("2*x - y", loss="hinge").upper == 5
    answer = json.loads(
        starke("teach", "2*x - y", "--loss", "hinge", "--goal", "direction", "--json").stdout
    )
    (example,) = answer["examples"]
    output = train([[*example["x"], example["y"]]], loss="hinge", degree=1).to_json()["output"]
    taught = [float(m["coefficient"]) for m in output["monomials"]]
    assert (answer["lower"], answer["upper"]) == (1, 1)
    assert taught == pytest.approx(np.array([2, -1]) * float(answer["scale"]))


@pytest.mark.parametrize(
    ("options", "size"),
    [
        ({"loss": "hinge", "labels": "sign", "radius": 0.25}, 9),
        ({"loss": "square", "radius": 1, "max_label": 1}, 10),
        ({"loss": "logistic", "labels": "sign", "radius": 0.25}, 25),
        ({"loss": "absolute", "radius": 0.5}, 5),
    ],
)
def test_a_teacher_with_limits_needs_more_examples(options, size):
    result = teach("2*x - y", **options)
    assert (result.lower, result.upper) == (size, size)
    assert np.linalg.norm(result.X, axis=1).max() <= options["radius"]
    assert abs(result.y).max() <= options.get("max_label", np.inf)
    assert retrains(result, PLANE, "2*x - y", options["loss"])


def test_the_circle_takes_five_labels_of_one_or_minus_one():
    result = teach("x^2 + y^2 - 1", loss="hinge", labels="sign", seed=1)
    assert (result.lower, result.upper) == (5, 5) and set(result.y) == {-1, 1}
    assert retrains(result, solvers.Space(2, 2, 1, 1), "x^2 + y^2 - 1", "hinge")


def test_a_support_vector_machine_refits_a_quadratic_with_a_bias():
    result = teach("x^2 + y^2 - 1", loss="hinge", labels="sign", bias=True, coef0=1)
    machine = SVC(kernel="poly", degree=2, gamma=1, coef0=1, C=1, tol=1e-10).fit(result.X, result.y)
    probes = np.random.default_rng(0).normal(size=(20, 2))
    assert result.status == "exact"
    assert machine.decision_function(probes) == pytest.approx((probes**2).sum(1) - 1, abs=1e-5)


@pytest.mark.parametrize("loss", ["hinge", "logistic"])
def test_labels_of_one_or_minus_one_with_no_regularizer(loss):
    result = teach("2*x - y", loss=loss, labels="sign", bias=True, regularizer=0)
    assert (result.lower, result.upper) == (4, 4)
    assert retrains(result, PLANE, "2*x - y", loss, 0, bias=True)


def test_what_is_not_found_is_undecided_and_never_gets_real_labels(monkeypatch):
    monkeypatch.setattr("starke_symbolic.teaching.limited._TRIES", (1, 1))
    with pytest.raises(UndecidedError, match="no set was found"):
        teach("3", loss="logistic", labels="sign", regularizer="t^2")


@pytest.mark.parametrize(
    ("options", "size"),
    [
        ({"loss": "hinge", "max_label": 1}, 6),
        ({"loss": "logistic", "goal": "direction"}, 2),
        ({"loss": "hinge", "labels": "sign"}, None),
        ({"max_label": 1}, None),
        ({"radius": 1}, None),
    ],
)
def test_limits_under_a_radial_kernel(options, size):
    result = teach([[0, 0], [1, 1]], weights=[2, -2], kernel="gaussian", **options)
    assert (result.lower, result.upper) == (size, size)
    assert verify(result.certificate).reason == result.reason
    if size:
        factor = np.linalg.cholesky([[1, np.exp(-1)], [np.exp(-1), 1]])
        labels, copies = ([float(e[i]) for e in result.examples] for i in (1, 2))
        problem = solvers.Convex(options["loss"], factor, labels, 0.5, copies=copies)
        assert problem.is_only_minimizer(np.array([2, -2]) @ factor * result.scale)


def test_whole_dual_weights_give_a_radial_target_labels_of_one_or_minus_one():
    options = {"kernel": "gaussian", "gamma": "1/8", "loss": "hinge", "labels": "sign"}
    result = teach([[0], [1]], weights=[2, -2], **options)
    assert (result.lower, list(result.y)) == (4, [1, 1, -1, -1])
    assert train(result.X, result.y, **options).to_json()["output"]["terms"][0]["weight"] == "2"


@pytest.mark.parametrize("loss", ["square", "hinge", "logistic"])
def test_check_decides_a_direction(loss):
    options = {"loss": loss, "goal": "direction"}
    pair = [[2, 1], [0, -1]]
    verdict = check("x - 1", pair, bias=True, **options)
    problem = solvers.Convex(loss, np.array([[2.0], [0]]), [1, -1], 0.5, bias=True)
    assert verdict.minimal and problem.minimizer() == pytest.approx(
        [verdict.scale, -verdict.scale], abs=1e-5
    )
    assert not check("1 - x", pair, bias=True, **options)
    assert not check("x - 2", pair, bias=True, **options)
    assert not check("2*x - y", [[2, 1, 1]], **options)


def test_check_names_the_example_that_is_past_a_limit():
    rows = [["1/5", "-1/10", 1]] * 10
    assert check("2*x - y", rows, radius=1, max_label=1).minimal
    assert "outside the radius 1/5" in check("2*x - y", rows, radius=0.2).reason
    assert "larger than 1/2" in check("2*x - y", rows, max_label=0.5).reason
    assert check("2*x - y", rows, max_label="0.9999999", tolerance="1e-6")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"radius": 0}, "radius must be positive"),
        ({"goal": "boundary"}, "goal must be one of"),
        ({"labels": "sign", "max_label": 0.5}, "`labels=.sign.` does not go with `max_label"),
    ],
)
def test_limits_that_make_no_sense_are_refused(options, message):
    with pytest.raises(InputError, match=message):
        teach("x", **options)


def test_training_has_no_teacher():
    with pytest.raises(InputError, match="radius is an option of teach and check"):
        train([[1, 1]], degree=1, radius=1)


@pytest.mark.parametrize(("loss", "digits"), [("hinge", "4,201"), ("exponential", "4,201")])
def test_a_count_that_is_too_long_is_refused_with_its_length(loss, digits):
    """The counts are 10^4200 and e times that."""
    with pytest.raises(InputError, match=f"number of examples: {digits},"):
        teach("1e2100*x", loss=loss)


def test_too_many_radial_points_are_refused_as_such():
    with pytest.raises(
        InputError, match=r"points of a radial target.*3,163, and the limit is 3,162"
    ):
        teach([[k] for k in range(3163)], weights=[1] * 3163, kernel="gaussian")


@pytest.mark.parametrize("target", ["2*x - y + 3", "y - 2*x - 3"])
def test_weights_that_are_all_at_their_ends_leave_the_bias_free(target):
    result = teach(target, bias=True, loss="hinge", labels="sign", radius=1)
    assert (result.lower, result.upper) == (45, 45)
    assert "pinned-bias" in result.extensions
