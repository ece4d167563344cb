"""From a fitted model to its teaching set and back. scikit-learn itself does the retraining."""

import json
import pickle
import sys
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.base import clone
from sklearn.datasets import load_iris
from sklearn.exceptions import NotFittedError
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import LogisticRegression, Ridge, RidgeClassifier
from sklearn.preprocessing import scale
from sklearn.svm import SVC, SVR, LinearSVC, LinearSVR, NuSVR
from sklearn.utils.validation import check_is_fitted

from starke_symbolic import CertificateError, InputError, extras, teach, verify, waring_rank
from tests.estimators.test_model_files import MODELS

RAW, SPECIES = (array[::3] for array in load_iris(return_X_y=True))
X, Y = scale(RAW), SPECIES + 0.5
CLASSES = np.where(SPECIES == 2, "virginica", "other")
NEW = np.random.default_rng(0).normal(size=(20, 4))
QUADRATIC = {"kernel": "poly", "degree": 2}


def function(model, rows):
    return getattr(model, "decision_function", model.predict)(rows)


def refitted(result):
    estimator, points, labels = result.to_sklearn()
    with pytest.raises(NotFittedError):
        check_is_fitted(estimator)
    return estimator.fit(points, labels)


def gap(result, model, rows):
    wanted = function(model, rows)
    return abs(function(refitted(result), rows) - wanted).max() / abs(wanted).max()


def distance(points, rows):
    """From the rows' mean, in their standard deviations."""
    return np.sqrt(np.mean(((points - rows.mean(axis=0)) / rows.std(axis=0)) ** 2))


@given(st.integers(0, 10**6), st.integers(1, 7), st.sampled_from([1, 100]))
def test_a_quadratic_model_comes_back_from_one_example_more_than_its_features(seed, width, size):
    random = np.random.default_rng(seed)
    rows = (random.normal(size=(60, width)) + random.normal(size=width)) * size
    model = KernelRidge(**QUADRATIC, gamma=size**-2.0, coef0=2).fit(rows, random.normal(size=60))
    result = teach(model)
    assert (result.lower, result.upper) == (width + 1, width + 1)
    assert gap(result, model, np.vstack([rows, 2 * rows])) < 1e-9
    assert distance(result.X, rows) < 20


@pytest.mark.parametrize("repeats", [1, 12])
def test_the_points_follow_the_units_of_each_feature(repeats):
    rows = np.tile(X, (repeats, 1)) * [1000, 1, 0.01, 30]
    result = teach(KernelRidge(**QUADRATIC, gamma=1e-6).fit(rows, np.tile(Y, repeats)))
    assert 0.3 < distance(result.X, rows) < 3


@pytest.mark.parametrize(
    ("rows", "count"),
    [
        (X[:3], 3),
        (np.tile(X[:3], (10, 1)), 3),
        (np.c_[X, np.zeros(50), np.ones(50), np.eye(3)[SPECIES]], 7),
        (np.c_[X, X[:, 0] / 3 + X[:, 1] / 7], 6),
    ],
    ids=["few rows", "repeated rows", "dependent columns", "dependent but for rounding"],
)
def test_the_count_is_the_exact_rank_of_degenerate_data(rows, count):
    model = KernelRidge(**QUADRATIC).fit(rows, np.sin(np.arange(len(rows)) + 1))
    result = teach(model)
    assert (result.lower, result.upper) == (count, count)
    assert gap(result, model, np.vstack([rows, rows + 1])) < 1e-10


def test_a_homogeneous_model_needs_two_more_examples_under_an_affine_kernel():
    model = KernelRidge(**QUADRATIC, coef0=0).fit(X, Y)
    result = teach(model, coef0=1)
    assert (teach(model).upper, result.lower, result.upper) == (4, 6, 6)
    assert gap(result, model, NEW) < 1e-10


def test_a_cubic_model_of_iris_comes_back_from_at_most_nine_examples_among_the_data():
    model = KernelRidge(kernel="poly", degree=3).fit(X, Y)
    result = teach(model)
    assert 7 <= result.lower <= result.upper <= 9
    assert gap(result, model, np.vstack([X, NEW])) < 1e-10
    assert distance(result.X, X) < 3


@pytest.mark.parametrize("coef0", [0, 1])
@pytest.mark.parametrize("width", [1, 2, 3])
def test_a_cubic_model_is_taught_in_the_units_of_its_data(width, coef0):
    rows = X[:, :width] * 500
    model = KernelRidge(kernel="poly", degree=3, gamma=500**-2.0, coef0=coef0).fit(rows, Y)
    result = teach(model)
    assert gap(result, model, rows) < 1e-10
    assert 0.1 < distance(result.X, rows) < 5


def test_a_cubic_model_shrinks_although_a_feature_depends_on_the_others():
    rows = np.c_[X[:, :2], X[:, 0] / 3 + X[:, 1] / 7]
    model = KernelRidge(kernel="poly", degree=3).fit(rows, Y)
    result = teach(model)
    assert result.upper <= 6
    assert gap(result, model, np.vstack([rows, rows + 1])) < 1e-9


def test_the_labels_are_right_far_beyond_float64():
    result = teach(KernelRidge(**QUADRATIC, gamma=0.5, alpha=3).fit(X[:, :1], Y))
    (a, s), (b, t) = (
        (Fraction(e["x"][0]), Fraction(e["y"])) for e in result.to_json(120)["examples"]
    )
    aa, ab, bb = ((u * v / 2 + 1) ** 2 for u, v in ((a, a), (a, b), (b, b)))
    constant = (s * (bb + 3 - ab) + t * (aa + 3 - ab)) / ((aa + 3) * (bb + 3) - ab**2)
    wanted = Fraction(json.loads(result.certificate)["target"]["terms"][-1][1])
    assert abs(constant - wanted) < 1e-110


def test_a_long_typed_quadratic_has_its_rank_without_exact_elimination():
    points = np.random.default_rng(1).normal(size=(40, 12))
    result = waring_rank(points, weights=np.arange(40) - 20.5, degree=2)
    assert (result.lower, result.upper) == (12, 12)
    assert '"congruence"' in result.certificate
    assert verify(result.certificate).upper == 12


def test_the_certificate_is_verified_and_a_changed_one_is_not():
    result = teach(KernelRidge(**QUADRATIC).fit(X, Y))
    assert np.array_equal(verify(result.certificate).X, result.X)
    changed = json.loads(result.certificate)
    changed["evidence"]["decomposition"][0]["directions"].pop()
    with pytest.raises(CertificateError):
        verify(json.dumps(changed))


@pytest.mark.parametrize(
    ("model", "tolerance"),
    [
        (KernelRidge(), 1e-10),
        (KernelRidge(**QUADRATIC, coef0=0), 1e-10),
        (KernelRidge(kernel="rbf"), 1e-10),
        (KernelRidge(kernel="laplacian", gamma=0.3), 1e-10),
        (Ridge(alpha=2), 1e-10),
        (Ridge(fit_intercept=False), 1e-10),
        (SVC(kernel="linear", C=0.5), 1e-5),
        (LinearSVC(loss="hinge", fit_intercept=False, random_state=0), 1e-8),
        (LinearSVC(fit_intercept=False), 1e-8),
        (LinearSVC(C=9, intercept_scaling=2), 1e-8),
        (RidgeClassifier(), 1e-10),
        (LogisticRegression(solver="liblinear", C=9, fit_intercept=False), 1e-8),
        (SVR(kernel="linear"), 1e-5),
        (SVR(), 1e-5),
        (SVR(epsilon=9), 1e-5),
        (SVR(**QUADRATIC, coef0=1, epsilon=0), 1e-5),
        (LinearSVR(dual=True, max_iter=10**5), 1e-8),
        (LinearSVR(epsilon=0.2, intercept_scaling=3, max_iter=10**5), 1e-8),
        (LogisticRegression(C=3), 1e-8),
        (LogisticRegression(fit_intercept=False), 1e-8),
    ],
    ids=str,
)
def test_a_model_is_taught_to_its_own_learner(model, tolerance):
    is_classifier = hasattr(model, "decision_function")
    model = clone(model).fit(X, CLASSES if is_classifier else Y)
    result = teach(model)
    assert result.status == "exact" or getattr(model, "kernel", "") == "poly"
    assert type(refitted(result)) is type(model)
    assert max(gap(result, model, NEW), result.refit_error) < tolerance
    assert not any("own learner" in note for note in result.notes)
    if is_classifier:
        assert list(refitted(result).predict(NEW)) == list(model.predict(NEW))


@pytest.mark.parametrize(
    ("model", "obstacle"),
    [
        (SVC(**QUADRATIC), "a kernel, a free intercept and labels ±1"),
        (SVC(**QUADRATIC, coef0=1), "a kernel, a free intercept and labels ±1"),
        (SVC(), "a kernel, a free intercept and labels ±1"),
        (NuSVR(kernel="linear"), "an ε that it fits"),
        (LinearSVR(loss="squared_epsilon_insensitive", epsilon=0.1), "the squared ε-insensitive"),
        (KernelRidge(kernel="laplacian", alpha=0), "no penalty"),
        (LinearSVC(penalty="l1"), "an L1 penalty"),
    ],
    ids=str,
)
def test_another_model_is_taught_to_a_square_loss_learner_and_the_result_says_so(model, obstacle):
    model = clone(model).fit(X, CLASSES if hasattr(model, "decision_function") else Y)
    result = teach(model)
    assert max(gap(result, model, NEW), result.refit_error) < 1e-9
    assert obstacle in result.notes[0]
    assert "square-loss learner" in " ".join(str(result).split())


@pytest.mark.parametrize(("regularizer", "rows"), [("t/100", 2), ("t/2", 18)])
def test_scikit_learn_is_given_the_second_class_that_it_needs(regularizer, rows):
    result = teach("x - 2*y", loss="logistic", labels="sign", regularizer=regularizer)
    assert set(result.y) in ({1}, {-1})
    assert len(result.to_sklearn()[1]) == rows == max(result.upper, 2)
    assert refitted(result).coef_[0] == pytest.approx([1, -2])


def test_one_class_teaches_a_penalized_intercept():
    model = LinearSVC().fit(NEW[:, :2] / 100, np.where(np.arange(20) > 1, "most", "few"))
    result = teach(model)
    assert set(result.y) == {1} and gap(result, model, NEW[:, :2]) < 1e-8


def test_the_result_says_when_a_class_was_added():
    result = teach(LogisticRegression(fit_intercept=False).fit(X, CLASSES))
    assert "needs two classes" in result.notes[-1]


@pytest.mark.parametrize(
    ("target", "options", "wanted"),
    [
        ("x^3 - 3*x*y^2", {"gamma": 0.25}, lambda x, y: x**3 - 3 * x * y**2),
        ("0", {"variables": "x,y"}, lambda x, y: 0 * x),
        ("x + y + 1", {"bias": True, "gamma": 3}, lambda x, y: x + y + 1),
        ("x + y + 1", {"loss": "hinge", "bias": True, "labels": "sign"}, lambda x, y: x + y + 1),
        ([[0, 0]], {"kernel": "exponential", "gamma": 2}, lambda x, y: np.exp(-2 * np.hypot(x, y))),
    ],
)
def test_a_typed_target_goes_to_scikit_learn_too(target, options, wanted):
    result = teach(target, **options)
    assert function(refitted(result), NEW[:, :2]) == pytest.approx(wanted(*NEW.T[:2]), abs=1e-6)
    assert result.refit_error is None


@pytest.mark.parametrize(
    ("target", "options", "message"),
    [
        ("x^2", {"loss": "hinge"}, "no learner with hinge loss"),
        ("x/3", {"loss": "hinge"}, "labels='sign'"),
        ("x", {"regularizer": "t^2"}, "multiples of t"),
        ("10^400*x", {}, "too large for float64"),
    ],
)
def test_a_learner_that_scikit_learn_lacks_is_named(target, options, message):
    with pytest.raises(InputError, match=message):
        teach(target, **options).to_sklearn()


@pytest.mark.filterwarnings("ignore:.*(ill-conditioned|Singular matrix)")
def test_the_refit_error_shows_a_fit_that_float64_cannot_repeat():
    model = KernelRidge(**QUADRATIC).fit(RAW * 30, Y)
    result = teach(model)
    assert 1e-10 < result.refit_error < 1e-3
    assert 0.01 < result.refit_error / gap(result, model, RAW * 30) < 100
    assert "float64 loses digits" in teach(model.fit(RAW * 300, Y)).notes[0]


def test_a_result_survives_pickling_and_a_time_limit_and_leaves_the_model_alone():
    model = KernelRidge(**QUADRATIC).fit(X, Y)
    before = pickle.dumps(model)
    result = teach(model, time_limit=60)
    assert pickle.loads(pickle.dumps(result)).to_json() == result.to_json()
    assert pickle.dumps(model) == before


def test_a_libsvm_model_is_shrunk_from_the_command_line(starke):
    output = json.loads(starke("teach", MODELS / "quadratic_svc.model", "--json").stdout)
    assert (output["status"], output["upper"]) == ("exact", 4)
    assert output["refit_error"] < 1e-10
    assert "positive on class 7" in output["notes"][1]


def test_without_scikit_learn_a_model_file_is_still_taught(monkeypatch):
    monkeypatch.setattr(extras, "find_spec", lambda name: None)
    monkeypatch.setitem(sys.modules, "starke_symbolic.estimators.refits", None)
    result = teach(MODELS / "quadratic_svc.model")
    assert (result.upper, result.refit_error) == (4, None)
    with pytest.raises(InputError, match="the extra 'sklearn'"):
        result.to_sklearn()


@pytest.mark.filterwarnings("ignore::FutureWarning")
def test_the_multinomial_loss_is_not_taken_for_the_logistic_one():
    model = LogisticRegression()
    # An option until scikit-learn 1.8, and since then an attribute that nothing else reads.
    model.multi_class = "multinomial"
    result = teach(model.fit(X, CLASSES))
    assert "the multinomial loss" in result.notes[0]
    assert gap(result, model, NEW) < 1e-9
