"""The checker of approximate sets: its enclosures hold the truth, and it rejects what is false."""

import json
from fractions import Fraction

import mpmath
import numpy as np
import pytest
from flint import fmpq
from hypothesis import given
from hypothesis import strategies as st

from starke_symbolic import CertificateError, approximate, verify
from starke_symbolic.algebra.roots import ends
from starke_symbolic.learners.kernels import (
    ExponentialKernel,
    GaussianKernel,
    LaplacianKernel,
    PolynomialKernel,
)
from starke_symbolic.learners.learner import Learner
from starke_symbolic.learners.regularizer import Regularizer
from starke_symbolic.learners.targets import Expansion
from starke_symbolic.proof.extensions.distance import doubles
from starke_symbolic.proof.extensions.distance.norms import measure

rationals = st.builds(fmpq, st.integers(-50, 50), st.sampled_from([1, 3, 7, 10**6, 10**13]))
terms = st.lists(st.tuples(rationals, st.tuples(rationals, rationals)), min_size=1, max_size=12)
gammas = st.sampled_from([fmpq(1, 10**9), fmpq(1, 3), fmpq(40), fmpq(10**12)])
radial_kernels = st.one_of(
    st.builds(GaussianKernel, gammas),
    st.builds(ExponentialKernel, gammas),
    st.builds(LaplacianKernel, gammas, st.sampled_from([1, 2])),
)
polynomial_kernels = st.builds(PolynomialKernel, st.integers(1, 4), gammas, rationals.map(abs))
NOTHING = Expansion(("x", "y"), (), ())


def expansion(pairs):
    return Expansion(("x", "y"), tuple(x for _, x in pairs), tuple(w for w, _ in pairs))


def squares(kernel, taught, target):
    return measure(Learner(kernel, "square", Regularizer(())), [taught], [target])


def real(number):
    return mpmath.mpf(int(number.p)) / int(number.q)


def true_squared_norm(kernel, pairs):
    def value(x, z):
        x, z, gamma = (
            mpmath.matrix([*map(real, x)]),
            mpmath.matrix([*map(real, z)]),
            real(kernel.gamma),
        )
        if isinstance(kernel, PolynomialKernel):
            return (gamma * mpmath.fdot(x, z) + real(kernel.coef0)) ** kernel.degree
        length = mpmath.norm(x - z, getattr(kernel, "norm", 2))
        return mpmath.exp(-gamma * length ** (2 if isinstance(kernel, GaussianKernel) else 1))

    return mpmath.fsum(real(a) * real(b) * value(x, z) for a, x in pairs for b, z in pairs)


@given(radial_kernels, terms.filter(lambda pairs: any(w for w, _ in pairs)))
def test_the_ball_summed_in_doubles_holds_the_truth(kernel, pairs):
    with pytest.MonkeyPatch.context() as patch, mpmath.workdps(200):
        patch.setattr(doubles, "_BLOCK", 5)
        low, high = ends(doubles.squared_norms_in_doubles(kernel, [expansion(pairs)])[0])
        assert real(low) <= true_squared_norm(kernel, pairs) <= real(high)


def test_the_decay_is_within_its_stated_error():
    random = np.random.default_rng(0)
    exponents = np.concatenate(
        [random.random(2000) ** 4 * 45, np.arange(1, 99) / 1024 - 1e-17, [0]]
    )
    with mpmath.workdps(40):
        pairs = zip(exponents.tolist(), doubles._decay(exponents).tolist(), strict=True)
        assert max(abs(mpmath.exp(-s) - value) for s, value in pairs) < 8 * 2.0**-53


@given(st.one_of(radial_kernels, polynomial_kernels), terms, terms)
def test_the_enclosure_is_true_and_tight(kernel, first, second):
    found = squares(kernel, expansion(first), expansion(second))
    gap = first + [(-w, x) for w, x in second]
    for (low, high), pairs in zip(found, (gap, second), strict=True):
        with mpmath.workdps(400):
            truth, rounding = true_squared_norm(kernel, pairs), mpmath.mpf(10) ** -300
            assert real(low) - rounding <= truth <= real(high) + rounding
        assert high - low <= high / 10**5


def test_a_distance_far_below_the_doubles_precision():
    twins = expansion([(fmpq(1), (fmpq(0), fmpq(0))), (fmpq(-1), (fmpq(1, 10**40), fmpq(0)))])
    low, high = squares(GaussianKernel(fmpq(1)), NOTHING, twins).distance
    assert fmpq(199, 10**82) < low <= high < fmpq(201, 10**82)


def nudged(text, factor):
    return str(Fraction(text) * Fraction(factor))


CHANGES = {
    "size": lambda c: c.update(size=c["size"] - 1),
    "upper end": lambda c: c.update(distance=["0", "1/100"]),
    "lower end": lambda c: c.update(distance=["99", "100"]),
    "negative end": lambda c: c.update(distance=["-100", "-99"]),
    "end that prints lower": lambda c: c.update(distance=["0", "1000001/10000"]),
    "no copies": lambda c: c["copies"].__setitem__(0, 0),
    "point": lambda c: c["taught"]["points"][0].__setitem__(0, "5"),
    "weight": lambda c: c["taught"]["weights"].append(nudged(c["taught"]["weights"].pop(), 2)),
    "taught bias": lambda c: c["taught"].update(bias="1"),
    "target bias": lambda c: c["target"].update(bias="1"),
    "both biases": lambda c: (c["taught"].update(bias="1"), c["target"].update(bias="1")),
    "target": lambda c: c["target"]["weights"].append(nudged(c["target"]["weights"].pop(), 2)),
    "variables": lambda c: c["target"]["variables"].reverse(),
    "kernel": lambda c: c["learner"]["kernel"].update(gamma="3"),
    "no regularizer": lambda c: c["learner"]["regularizer"].update(powers=[]),
    "loss": lambda c: c["learner"].update(loss="logistic"),
    "free bias": lambda c: c["learner"].update(bias=True),
}
LEARNERS = [
    {"kernel": "gaussian"},
    {"kernel": "laplacian", "loss": "hinge"},
    {"degree": 3, "coef0": 1},
    {"degree": 5, "loss": "hinge", "labels": "sign"},
]


@pytest.fixture(scope="module", params=LEARNERS, ids=str)
def certificate(request):
    points = [[0, 1], [1, 0.5], [-1, 0.2], [0.3, -1], [0.6, 0.7], [-0.5, -0.9]]
    return approximate(points, weights=[2, -1, 1, 2, -2, 1], size=2, **request.param).certificate


@pytest.mark.parametrize("change", CHANGES)
def test_a_changed_certificate_is_rejected(certificate, change):
    changed = json.loads(certificate)
    CHANGES[change](changed)
    with pytest.raises(CertificateError):
        verify(json.dumps(changed))


def test_a_weaker_true_claim_is_accepted(certificate):
    weaker = json.loads(certificate) | {"distance": ["0", "100"], "lower": 0}
    result = verify(json.dumps(weaker))
    assert result.distance == (0, 100) and result.excess_risk is None


@pytest.mark.parametrize("rate", [1, 3])
def test_the_labels_follow_from_the_stated_regularizer(rate):
    """One point at 1 teaches 2x to a ridge learner with the label 2 + 2·rate."""
    stated = json.loads(approximate([[1]], weights=[2], degree=1, size=1).certificate)
    stated["learner"]["regularizer"]["powers"] = [["1", str(rate)]]
    assert verify(json.dumps(stated)).y.tolist() == [2 + 2 * rate]


def test_too_few_hinge_copies_are_rejected():
    stated = json.loads(approximate([[1]], weights=[2], degree=1, loss="hinge", size=4).certificate)
    assert stated["copies"] == [4]
    with pytest.raises(CertificateError, match="too few copies"):
        verify(json.dumps(stated | {"size": 3, "copies": [3]}))
