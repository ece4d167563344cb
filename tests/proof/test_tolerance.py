"""The distance to a few terms, against planted sums at their own distance, and against numpy."""

import json
from itertools import permutations
from math import comb

import numpy as np
import pytest
from flint import arb, arb_mat, fmpq, fmpq_poly

from starke_symbolic import CertificateError, LimitError, verify
from starke_symbolic.algebra.forms import Form
from starke_symbolic.algebra.monomials import monomials
from starke_symbolic.algebra.numbers import algebraic
from starke_symbolic.algebra.roots import Root
from starke_symbolic.errors import UndecidedError
from starke_symbolic.proof.kernel.tolerance.eckart_young import Spectrum
from starke_symbolic.proof.kernel.tolerance.flattenings import FormMatrix, SingularVectors
from tests.proof.stored import checked, edited

SQRT_MINUS_1 = Root((fmpq(1), fmpq(0), fmpq(1)), 0)
CUBES = {
    "format": "starke-certificate",
    "version": 2,
    "claim": "rank-within",
    "lower": 1,
    "upper": 1,
    "tolerance": "61/100",
    "least_distance": "2999/1000",
    "field": "real",
    "target": {
        "kind": "polynomial",
        "variables": ["x", "y"],
        "terms": [[[3, 0], "4"], [[0, 3], "3"]],
    },
    "terms": [["1", "0", "4"]],
    "vectors": {"left": [[1, 0], [0, 1]], "right": [[1, 0, 0], [0, 0, 1]]},
}
"""4x³ + 3y³ has norm 5, and is at a distance of 3 from 4x³."""
IMAGINARY_THREE = {"root": {"polynomial": ["1", "0", "1"], "index": 0}, "coefficients": ["0", "3"]}
NOT_REAL = {"target.kind": "algebraic", "target.terms.1.1": IMAGINARY_THREE}


def form_of(tensor):
    def exact(z):
        parts = [fmpq(*float(part).as_integer_ratio()) for part in (z.real, z.imag)]
        return algebraic(SQRT_MINUS_1, fmpq_poly(parts))

    size, order = len(tensor), tensor.ndim
    moments = {e: exact(tensor[tuple(np.repeat(range(size), e))]) for e in monomials(size, order)}
    return Form(size, order, moments).narrowed()


def power(point, order):
    return np.prod(np.meshgrid(*[point] * order, indexing="ij"), axis=0)


def vectors_of(matrix, wedge, blur=0.0):
    """Singular vectors, or with a blur whatever is near them, in any order and of any length."""
    generator = np.random.default_rng(0)
    left, _, right = np.linalg.svd(np.array(matrix.entries, float), full_matrices=False)
    order = generator.permutation(len(right))
    sides = [side[order] + blur * generator.normal(size=side.shape) for side in (left.T, right)]
    whole = (np.rint(side * 2**40).astype(int).tolist() for side in sides)
    return SingularVectors(*whole, wedge)


@pytest.mark.parametrize("is_complex", [False, True])
@pytest.mark.parametrize(
    ("size", "order", "terms", "wedge", "outputs"),
    [(4, 2, 2, 0, 1), (5, 3, 2, 0, 1), (4, 4, 3, 0, 1), (3, 5, 2, 0, 2), (2, 6, 1, 0, 3),
     (3, 3, 3, 1, 1), (5, 3, 6, 2, 1), (3, 4, 2, 1, 2), (3, 5, 5, 1, 1)],
)  # fmt: skip
def test_no_bound_passes_a_planted_sum(size, order, terms, wedge, outputs, is_complex):
    generator = np.random.default_rng([size, order])

    def draw(*shape):
        return generator.normal(size=shape) + 1j * is_complex * generator.normal(size=shape)

    points, weights = draw(terms, size), generator.integers(1, 9, size)
    scale = power(np.sqrt(weights), order)
    forms, squared = [], 0
    for _ in range(outputs):
        noise = draw(*[size] * order)
        noise = sum(map(noise.transpose, permutations(range(order)))) * 1e-7
        forms.append(form_of(noise + sum(draw() * power(x, order) for x in points)))
        squared += np.linalg.norm(noise * scale) ** 2
    matrix = FormMatrix.of(forms, wedge, tuple(map(fmpq, weights.tolist())))
    assert matrix.term_rank == comb(2 * wedge, wedge) * (1 + is_complex)
    spectrum = matrix.spectrum(vectors_of(matrix, wedge))
    assert np.sqrt(squared) / 100 < float(spectrum.least_distance(terms)) <= np.sqrt(squared)
    assert spectrum.fewest(fmpq(*np.sqrt(squared).as_integer_ratio())) == terms
    for blur in (1e-9, 1e-6, 1e-2, 1):
        blurred = matrix.spectrum(vectors_of(matrix, wedge, blur))
        assert all(blurred.least_distance(m) <= spectrum.least_distance(m) for m in range(9))


@pytest.mark.parametrize("factor", [1, 1j])
@pytest.mark.parametrize(("order", "wedge"), [(2, 0), (3, 0), (4, 0), (5, 0), (3, 1), (4, 1)])
def test_the_bound_is_reached_by_orthogonal_terms(order, wedge, factor):
    """Here an error of any size in a multinomial, a variable's weight, κ or ρ would show."""
    frame, weights = np.linalg.qr(np.random.default_rng(0).normal(size=(3, 3)))[0], [1, 4, 9]
    terms = zip((7, -4, 3), frame / np.sqrt(weights), strict=True)
    form = form_of(factor * sum(weight * power(x, order) for weight, x in terms))
    matrix = FormMatrix.of([form], wedge, tuple(map(fmpq, weights)))
    spectrum = matrix.spectrum(vectors_of(matrix, wedge))
    found = [float(spectrum.least_distance(m)) for m in range(5)]
    assert found == pytest.approx([np.sqrt(74), 5, 3, 0, 0], rel=1e-9, abs=1e-9)


def test_a_repeated_vector_gains_nothing():
    repeated = {"left": [[1, 0]] * 4, "right": [[1, 0, 0]] * 4}
    with pytest.raises(CertificateError, match="least distance"):
        checked(edited(CUBES, {"vectors": repeated, "lower": 0, "least_distance": "1/1000000"}))


def test_a_ball_that_is_not_finite_proves_nothing():
    unit = arb_mat([[1, 0], [0, 1]])
    with pytest.raises(UndecidedError):
        Spectrum.of(arb_mat([[arb.nan(), 0], [0, 1]]), (unit, unit), 1, 1)


@pytest.mark.parametrize(
    "edits",
    [
        {},
        NOT_REAL | {"field": "complex", "lower": 0, "least_distance": "0", "vectors": {"left": []}},
        {"field": "complex", "terms": [["0", "0", "0"]], "imaginary": [["1", "0", "4"]]},
    ],
)  # fmt: skip
def test_a_true_claim_is_proved_and_worded(edits):
    result = verify(json.dumps(edited(CUBES, edits)))
    assert 2.99999 < result.distance[0] <= 3 <= result.distance[1] < 3.00001
    assert (result.weights @ result.points**3).tolist() == [4, 0] and result.extensions == ()
    assert "within 0.61 of its norm" in result.claim and "rank within 0.61" in result.to_text()
    assert "Take 1 power" in result.proof_text() and result.to_json()["tolerance"] == "0.61"


@pytest.mark.parametrize(
    ("edits", "cause"),
    [
        ({"tolerance": "-1"}, "negative"),
        ({"tolerance": "599999999/1000000000"}, "not proved to be within"),
        ({"terms": [], "tolerance": "999/1000"}, "not proved to be within"),
        ({"terms.0.2": "-1", "tolerance": "1"}, "not proved to be within"),
        ({"terms.0.1": "1/2"}, "not proved to be within"),
        ({"field": "complex", "imaginary": [["0", "0", "1"]]}, "not proved to be within"),
        ({"tolerance": "1"}, "stated lower bound"),
        ({"lower": 2, "upper": 2}, "stated lower bound"),
        ({"upper": 0}, "stated upper bound"),
        ({"least_distance": "3000000001/1000000000"}, "least distance"),
        ({"upper": 2}, "least distance"),
        (NOT_REAL, "no real rank"),
        ({"imaginary": [["0", "0", "0"]]}, "has imaginary parts"),
        ({"field": "complex", "imaginary": [["0", "0", "0"]] * 2}, "differ in number"),
        ({"field": "complex", "imaginary": [["0", "0"]]}, "2 coordinates"),
        ({"terms.0": ["1", "4"]}, "2 coordinates"),
        ({"vectors.left": [[1, 0]]}, "differ in number"),
        ({"vectors.left.0": [1]}, "needs 2 entries"),
        ({"vectors.right": None}, "needs 3 entries"),
        ({"vectors.wedge": 1}, "out of range"),
        ({"vectors.wedge": -1}, "out of range"),
        ({"target.terms.0.0": [2, 0]}, "homogeneous"),
    ],
)
def test_a_false_or_malformed_claim_is_rejected(edits, cause):
    with pytest.raises(CertificateError, match=cause):
        checked(edited(CUBES, edits))


def test_a_huge_flattening_is_refused_before_it_is_built():
    target = {"variables": [f"x{i}" for i in range(41)], "terms": [[[3] + [0] * 40, "1"]]}
    huge = {"target": CUBES["target"] | target, "tolerance": "2", "terms": [], "vectors.wedge": 20}
    with pytest.raises(LimitError):
        checked(edited(CUBES, huge))
