"""A fitted model's set lies at the scale of its data, where float64 can refit it."""

import numpy as np
import pytest
from sklearn.datasets import load_wine
from sklearn.svm import SVC

from starke_symbolic import InputError, teach
from tests.estimators.test_shrinking import gap

WINE, GROWER = load_wine(return_X_y=True)
NORMAL = np.random.default_rng(0).normal(size=(60, 3))
CURVED = NORMAL[:, 0] * NORMAL[:, 1] + NORMAL[:, 2] > 0
HALVES = NORMAL[:, 0] > np.median(NORMAL[:, 0])
FITS = {
    "wine": ({}, WINE[:, [4, 12]], GROWER == 0),
    "irrational points": ({}, NORMAL, CURVED),
    "quartic": ({"degree": 4}, NORMAL[:, :2], CURVED),
    "every weight at its bound": ({"C": 2**-8}, NORMAL[:, :2], HALVES),
}


@pytest.mark.parametrize("size", [1000, 0.001])
@pytest.mark.parametrize("fit", FITS)
def test_the_examples_are_as_large_as_the_rows(fit, size):
    options, rows, classes = FITS[fit]
    model = SVC(kernel="poly", **options).fit(rows * size, classes)
    result = teach(model)
    assert gap(result, model, rows * size) < 1e-10
    lengths = np.linalg.norm(result.X / np.sqrt(np.mean((rows * size) ** 2, axis=0)), axis=1)
    assert lengths.min() > 0.3 and lengths.max() < 5


def test_a_tiny_kernel_is_not_clipped_away():
    rows = NORMAL[:, :2] / 1000
    model = SVC(kernel="poly", gamma=1, C=1e18, max_iter=10**6).fit(rows, HALVES)
    assert gap(teach(model), model, rows) < 1e-10


@pytest.mark.parametrize("member", ["refit", "to_sklearn"])
def test_a_typed_target_that_float64_spoils_is_refused(member):
    result = teach("x^3 + y", coef0="1e-9", bias=True)
    with pytest.raises(InputError, match="float64 loses digits"):
        getattr(result, member)()
