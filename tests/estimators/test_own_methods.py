"""What is read from a model, and what stands in for it, answer as the model's own methods do."""

import pickle

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.base import clone
from sklearn.datasets import load_breast_cancer, load_wine
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.frozen import FrozenEstimator
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import LogisticRegression, Ridge, RidgeClassifier, RidgeCV
from sklearn.model_selection import GridSearchCV, TunedThresholdClassifierCV, cross_val_score
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler, scale
from sklearn.svm import SVC, SVR, LinearSVC

from starke_symbolic import InputError, approximate, check, teach, waring_rank
from starke_symbolic.estimators.scikit_learn import read_estimator

X = np.random.default_rng(0).normal(size=(60, 2))
VALUES = X[:, 0] - 2 * X[:, 1] + X[:, 0] ** 2 / 4
TWO, THREE = (VALUES > 0).astype(int), np.digitize(VALUES, [-1, 1])
PETALS = pd.DataFrame(X, columns=["petal_len", "petal_wid"])


class Clipped(Ridge):
    def predict(self, X):
        return np.minimum(super().predict(X), 1000)


class Cautious(LogisticRegression):
    def predict(self, X):
        return (self.predict_proba(X)[:, 1] > 0.501).astype(int)


class Tempered(LogisticRegression):
    def predict_proba(self, X):
        return super().predict_proba(X) * 0.98 + 0.01


class Shifted(SVC):
    def decision_function(self, X):
        return super().decision_function(X) + 1e-4


class Exponential(Pipeline):
    def predict(self, X):
        return np.exp(super().predict(X))


class Negated(GridSearchCV):
    def predict(self, X):
        return -super().predict(X)


class Unchanged(Ridge):
    def predict(self, X):
        return super().predict(X)


@pytest.mark.parametrize(
    ("model", "labels", "method"),
    [
        (OneVsRestClassifier(Ridge()), TWO, "predict"),
        (Clipped(), VALUES, "predict"),
        (Cautious(), TWO, "predict"),
        (Tempered(), TWO, "predict_proba"),
        (Shifted(), THREE, "decision_function"),
        (make_pipeline(StandardScaler(), Clipped()), VALUES, "predict"),
        (Exponential([("scale", StandardScaler()), ("ridge", Ridge())]), VALUES, "predict"),
        (Negated(Ridge(), {"alpha": [1]}, cv=2), VALUES, "predict"),
    ],
    ids=lambda value: type(value).__name__,
)
def test_a_model_that_predicts_in_its_own_way_is_refused_by_every_reader(model, labels, method):
    fitted = clone(model).fit(X, labels)
    readers = (
        teach,
        waring_rank,
        lambda given: teach(FrozenEstimator(given)),
        lambda given: check(given, [[1, 0, 1]]),
        lambda given: approximate(given, size=2),
    )
    for read in readers:
        with pytest.raises(InputError, match=f"the {method} method"):
            read(fitted)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    "rows", [X * [1e4, 1e-3], X + 1e5, X.astype(np.float32), np.sign(X), 0 * X], ids=range(5)
)
def test_rounding_and_ties_are_no_reason_to_refuse(rows):
    models = [
        Unchanged().fit(rows, VALUES),
        KernelRidge(kernel="rbf").fit(rows, VALUES),
        OneVsRestClassifier(Ridge()).fit(rows, THREE),
        SVC(break_ties=True).fit(rows, THREE),
        LogisticRegression().fit(rows, THREE),
        LinearSVC(penalty="l1", C=1e-9).fit(rows, THREE),
    ]
    assert [read_estimator(model).width for model in models] == [1, 1, 3, 3, 3, 3]


def test_the_refit_error_is_measured_against_the_models_own_values():
    class Nudged(Ridge):
        def predict(self, X):
            return super().predict(X) * (1 + 1e-11)

    assert teach(Nudged().fit(X, VALUES)).refit_error == pytest.approx(1e-11, rel=0.01)


@pytest.mark.filterwarnings("ignore")
def test_a_refit_that_float64_spoils_is_refused():
    rows, kinds = load_wine(return_X_y=True)
    model = KernelRidge(kernel="poly").fit(rows[:, [0, 1, 4, 12]], kinds)
    with pytest.raises(InputError, match="standardize"):
        teach(model).refit()


@pytest.mark.parametrize("model", [SVC(), SVR(), make_pipeline(StandardScaler(), SVC())], ids=str)
def test_a_clone_of_a_stand_in_stays_as_it_was_fitted(model):
    rows, labels = (array[::4] for array in load_breast_cancer(return_X_y=True))
    rows = scale(rows[:, :5])
    small = approximate(clone(model).fit(rows, labels), size=4).refit()
    again = clone(pickle.loads(pickle.dumps(small))).fit(rows, labels)
    assert np.array_equal(again.predict(rows), small.predict(rows))
    assert cross_val_score(small, rows, labels, cv=2).mean() == pytest.approx(
        small.score(rows, labels), abs=0.1
    )


@pytest.mark.parametrize(
    ("model", "setting"),
    [
        (RidgeClassifier(class_weight={0: 5}), "class_weight is dropped"),
        (OneVsRestClassifier(LinearSVC(class_weight="balanced")), "class_weight is dropped"),
        (SVR(), f"gamma is frozen at {1 / (2 * X.var())}"),
        (RidgeCV(alphas=[3.0]), "alpha is frozen at 3.0"),
        (GridSearchCV(Ridge(), {"alpha": [7]}, cv=2), "alpha is frozen at 7"),
        (make_pipeline(StandardScaler(), GridSearchCV(Ridge(), {"alpha": [7]})), "alpha is frozen"),
    ],
    ids=str,
)
def test_a_setting_that_is_frozen_or_dropped_is_named(model, setting):
    fitted = clone(model).fit(X, TWO)
    for result in (teach(fitted), approximate(fitted, size=2)):
        assert sum(setting in note for note in result.notes) == 1
        assert setting in " ".join(str(result).split())


def test_a_model_with_no_such_setting_is_refitted_by_its_clone():
    model = SVR(gamma=0.5).fit(X, VALUES)
    result = teach(model)
    assert not any("frozen" in note or "dropped" in note for note in result.notes)
    again = clone(model).set_params(tol=1e-9).fit(result.X, result.y)
    assert again.predict(X) == pytest.approx(model.predict(X), abs=1e-4)


@pytest.mark.parametrize("last", [SVC(kernel="linear"), SVC(), SVR()], ids=str)
def test_a_stand_in_takes_the_sparse_rows_that_the_model_takes(last):
    texts = ["red wine", "white wine", "red apple", "green apple", "dry wine", "sour apple"] * 2
    labels = np.array(["wine" in text for text in texts], dtype=int)
    words = np.array([text.split() for text in texts])
    for steps, rows in [
        ([TfidfVectorizer()], texts),
        ([OneHotEncoder()], words),
        ([], sparse.csr_matrix(TfidfVectorizer().fit_transform(texts))),
    ]:
        model = make_pipeline(*steps, clone(last)).fit(rows, labels)
        results = (
            teach(model),
            approximate(model, size=6),
            approximate(rows, labels, estimator=model, size=4),
        )
        for result in results:
            assert result.refit().predict(rows) == pytest.approx(model.predict(rows), abs=0.3)


def test_columns_with_other_names_than_the_models_are_refused(tmp_path):
    other = PETALS.set_axis(["width", "length"], axis=1)
    other.assign(label=VALUES).to_csv(path := tmp_path / "other.csv", index=False)
    model, scaled = Ridge().fit(PETALS, VALUES), make_pipeline(StandardScaler(), Ridge())
    scaled.fit(PETALS, VALUES)
    for use in (
        lambda: approximate(other, VALUES, target=model, size=2),
        lambda: approximate(path, target=model, size=2),
        lambda: approximate(path, target=scaled, size=2),
        lambda: teach(model, pool=other),
        lambda: teach(scaled, pool=path),
        lambda: check(model, other, VALUES),
    ):
        with pytest.raises(InputError, match=r"width, length.*petal_len, petal_wid"):
            use()


def test_a_model_fitted_to_an_array_takes_columns_by_position():
    model, frame = RidgeClassifier().fit(X, TWO), pd.DataFrame(X, columns=["x2", "x1"])
    result = approximate(frame, TWO, target=model, size=2)
    assert result.error_rate == pytest.approx(1 - model.score(X, TWO))
    ridge = Ridge().fit(X, VALUES)
    pooled = teach(ridge, pool=frame[:6])
    assert set(map(tuple, pooled.X)) <= set(map(tuple, X))
    examples = pd.DataFrame(pooled.X, columns=frame.columns)
    assert check(ridge, examples, pooled.y, tolerance=1e-9).teaches


def test_a_feature_that_is_named_like_row_names_stays_a_feature(tmp_path):
    frame = PETALS.set_axis(["id", "class"], axis=1)
    frame.assign(label=TWO).to_csv(path := tmp_path / "data.csv", index=False)
    for model in (RidgeClassifier(), make_pipeline(StandardScaler(), RidgeClassifier())):
        wrong = 1 - model.fit(frame, TWO).score(frame, TWO)
        for data in ([frame, TWO], [path]):
            assert approximate(*data, target=model, size=2).error_rate == pytest.approx(wrong)


def test_masked_rows_do_not_pass_through_a_pipeline():
    model = make_pipeline(StandardScaler(), Ridge()).fit(X, VALUES)
    for role in ("target", "estimator"):
        with pytest.raises(InputError, match="masked"):
            approximate(np.ma.masked_greater(X, 1), VALUES, size=2, **{role: model})


@pytest.mark.parametrize("absent", [0, 2])
def test_a_class_of_weight_zero_is_named(absent):
    with pytest.raises(InputError, match="a class had the weight 0"):
        teach(SVC().fit(X, THREE, sample_weight=1.0 * (absent != THREE)))


def test_a_tuned_threshold_is_not_taken_for_an_unfitted_search():
    with pytest.raises(InputError, match="TunedThresholdClassifierCV cannot be read"):
        teach(TunedThresholdClassifierCV(LogisticRegression(), cv=2, thresholds=3).fit(X, TWO))
