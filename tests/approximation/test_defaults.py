"""`approximate` with default options on data as it comes, and when it is stopped."""

import json
import os
import pickle
import re
import subprocess
import sys

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.datasets import load_breast_cancer, load_iris, load_wine
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsRestClassifier
from sklearn.svm import SVC, LinearSVC, LinearSVR

from starke_symbolic import InputError, LimitError, UndecidedError, approximate
from starke_symbolic.approximation import search
from starke_symbolic.approximation.distillation import Distillation

RAW, BENIGN = (array[::3] for array in load_breast_cancer(return_X_y=True))
X = np.random.default_rng(0).normal(size=(60, 2))
VALUES = np.sin(X[:, 0]) + X[:, 1]


@pytest.mark.parametrize("kernel", [None, "laplacian", "exponential"])
def test_the_default_width_follows_the_data(kernel):
    result = approximate(RAW, BENIGN, size=3, kernel=kernel, on_rows=True)
    moved = approximate(RAW / 1000 + 50, BENIGN, size=3, kernel=kernel, on_rows=True)
    assert result.error_rate == moved.error_rate < 0.15
    assert result.excess_risk == pytest.approx(moved.excess_risk)


def test_on_standardized_data_the_width_is_scikit_learns():
    rows = (X - X.mean(axis=0)) / X.std(axis=0)
    gamma = approximate(rows, VALUES, size=1).to_sklearn()[0].gamma
    assert gamma == pytest.approx(SVC().fit(rows, VALUES > 0)._gamma)


def test_zero_and_one_are_two_classes():
    labels = VALUES > 0
    result, signed = approximate(X, labels, size=2), approximate(X, 2 * labels - 1, size=2)
    assert np.array_equal(result.y, signed.y)
    assert np.mean(result.refit().predict(X) != labels) == result.error_rate < 0.1


def test_other_labels_that_may_be_classes_are_regressed_on_only_if_that_is_asked():
    rows, species = load_iris(return_X_y=True)
    for labels in (species, 1 + (species > 0), np.arange(150) % 40):
        with pytest.raises(InputError, match="may be classes or values"):
            approximate(rows, labels, size=2)
    assert approximate(rows, species, size=1, loss="square").error_rate is None


@pytest.mark.parametrize("form", [np.array, np.ndarray.tolist])
def test_a_symmetric_tensor_is_a_target(form):
    tensor = np.einsum("ri,rj,rk->ijk", *[np.random.default_rng(1).normal(size=(2, 3))] * 3)
    tensor = sum(tensor.transpose(p) for p in [(0, 1, 2), (1, 2, 0), (2, 0, 1)]).round(9)
    result = approximate(form(tensor), size=2)
    assert result.size == 2 and result.distance[1] < 1e-4


def test_a_size_past_the_limit_is_refused_before_anything_is_read():
    with pytest.raises(LimitError, match="1,001"):
        approximate("missing.csv", size=1001)


@pytest.mark.parametrize("model", [LinearSVC(random_state=0), LogisticRegression()], ids=str)
def test_a_linear_classifier_learns_from_features_of_unequal_scales(model):
    rows, kinds = load_wine(return_X_y=True)
    assert approximate(rows, kinds, estimator=model, size=6).refit().score(rows, kinds) > 0.95


def test_a_linear_regressor_learns_from_features_of_unequal_scales():
    table = load_wine().data
    rows, alcohol = table[:, 1:], table[:, 0]
    small = approximate(rows, alcohol, estimator=LinearSVR(random_state=0), size=6).refit()
    assert small.score(rows, alcohol) > 0


@pytest.mark.parametrize("model", [SVC(), KernelRidge(kernel="rbf")], ids=str)
def test_a_search_that_fails_still_does_as_well_as_random_rows(model, monkeypatch):
    monkeypatch.setattr(Distillation, "sets", lambda *_: iter([(X[:2] + 99, np.arange(2))]))
    labels = (VALUES > 0).astype(int)
    draws = np.random.default_rng(1).permuted(np.tile(np.arange(60), (9, 1)), axis=1)[:, :10]
    scores = [clone(model).fit(X[rows], labels[rows]).score(X, labels) for rows in draws]
    assert approximate(X, labels, estimator=model, size=10).score >= np.median(scores)


@pytest.mark.parametrize(
    "model", [SVC(probability=True), OneVsRestClassifier(SVC(probability=True))], ids=str
)
def test_probabilities_are_never_calibrated_on_the_small_set(model):
    with pytest.raises(InputError, match="CalibratedClassifierCV"):
        approximate(RAW, BENIGN, estimator=model, size=10)


@pytest.fixture
def stopped_in_the_proof(monkeypatch):
    """Measuring a set's distance to any function but its own is interrupted."""

    def stopping(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(search.Prover, "completed", stopping)
    monkeypatch.setattr(search, "_QUIET_SECONDS", 1e9)


@pytest.mark.parametrize("classes", [2, 3])
def test_a_set_whose_proof_is_stopped_is_kept_and_claims_nothing(classes, request):
    model = SVC().fit(X, np.digitize(VALUES, [-0.5, 0.5][: classes - 1]))
    proved = approximate(model, size=3)
    request.getfixturevalue("stopped_in_the_proof")
    result = pickle.loads(pickle.dumps(approximate(model, size=3)))
    assert proved.proved and result.interrupted and not result.proved and result.distance is None
    assert result.to_csv() == proved.to_csv()
    assert np.array_equal(result.refit().predict(X), proved.refit().predict(X))
    assert len(result.plot().axes) == 1
    for text in (str(result), result._repr_latex_(), result.claim):
        assert "not proved" in text and not re.search("(?<!not )proved", text)
    for proof in (lambda: result.certificate, result.proof_text, result.proof_latex):
        with pytest.raises(UndecidedError, match="not proved"):
            proof()


def test_the_command_saves_an_unproved_set_and_no_certificate(
    starke, tmp_path, stopped_in_the_proof
):
    files = ("--output", "set.csv", "--certificate", "proof.json")
    run = starke("approximate", "x^2 + y^2/1000", "--epsilon", 0.1, "--json", *files)
    answer = json.loads(run.stdout)
    assert (answer["proved"], answer["distance"], answer["reached"]) == (False, None, False)
    assert run.exit_code == 3 and not (tmp_path / "proof.json").exists()
    assert len((tmp_path / "set.csv").read_text().splitlines()) == 1 + answer["size"] == 2


def test_a_step_that_uses_openmp_does_not_deadlock_under_a_time_limit():
    script = """if __name__ == "__main__":
    import numpy as np
    from sklearn import cluster, linear_model, pipeline
    from starke_symbolic import approximate
    X = np.random.default_rng(0).normal(size=(600, 2))
    model = pipeline.make_pipeline(cluster.KMeans(2), linear_model.Ridge()).fit(X, X[:, 0])
    print(approximate(X, X[:, 0], estimator=model, size=2, time_limit=60).size)
    """
    environment = os.environ | {"OMP_NUM_THREADS": "2"}
    run = subprocess.run([sys.executable, "-c", script], env=environment, capture_output=True)
    assert run.stdout.strip() == b"2"
