"""Ranks within a tolerance. Each distance is measured again, on the whole tensor, by numpy."""

import json
from functools import reduce
from itertools import permutations
from random import Random

import numpy as np
import pytest
from flint import fmpq

from starke_symbolic import InputError, LimitError, RankResult, check, teach, verify, waring_rank
from starke_symbolic.algebra.forms import Form
from starke_symbolic.learners.targets import Polynomial

pytestmark = pytest.mark.filterwarnings("ignore:The array is symmetric only up to rounding")


def summed(weights, points, order):
    powers = (reduce(np.multiply.outer, [x] * order) for x in points)
    return sum(weight * power for weight, power in zip(weights, powers, strict=True))


def planted(size, order, rank, noise=0.0, field="real", seed=0):
    """A sum of so many powers, moved by this share of its norm."""
    generator = np.random.default_rng(seed)

    def draw(*shape):
        real = generator.normal(size=shape)
        return real if field == "real" else real + 1j * generator.normal(size=shape)

    points = draw(rank, size)
    points /= np.linalg.norm(points, axis=1, keepdims=True)
    tensor = summed(np.sign(draw(rank)) * generator.uniform(1, 2, rank), points, order)
    error = draw(*[size] * order)
    error = sum(map(error.transpose, permutations(range(order))))
    return tensor + error * noise * np.linalg.norm(tensor) / np.linalg.norm(error)


def assert_near(result, tensor):
    norm = np.linalg.norm(tensor)
    distance = np.linalg.norm(tensor - summed(result.weights, result.points, tensor.ndim))
    assert result.distance == pytest.approx((distance,) * 2, rel=1e-5, abs=1e-14 * norm)
    assert distance <= (result.tolerance + 1e-15) * norm
    assert result.points.shape == (result.upper, len(tensor))
    assert np.iscomplexobj(result.points) == (result.field == "complex")
    again = verify(result.certificate)
    assert (again.claim, again.distance) == (result.claim, result.distance)
    assert isinstance(again, RankResult) and "within" in again.claim


@pytest.mark.parametrize("field", ["real", "complex"])
@pytest.mark.parametrize(
    ("size", "order", "rank"), [(4, 3, 3), (6, 3, 8), (2, 4, 2), (6, 4, 15), (4, 5, 10), (3, 6, 7)]
)
def test_a_noisy_sum_has_its_planted_rank(size, order, rank, field):
    tensor = planted(size, order, rank, 1e-6, field)
    result = waring_rank(tensor, tolerance=3e-6, field=field)
    assert (result.lower, result.upper, result.least_distance) == (rank, rank, None)
    assert_near(result, tensor)
    assert "Eckart" in result.proof_text() and r"\textbf{Proof" in result.proof_latex()


def test_a_long_sum_is_polished_past_the_planted_one():
    tensor = planted(11, 4, 40, 1e-4)
    result = waring_rank(tensor, tolerance=1e-4)
    assert (result.lower, result.upper) == (40, 40)
    assert result.distance[1] < 0.85e-4 * np.linalg.norm(tensor)


@pytest.mark.parametrize("field", ["real", "complex"])
@pytest.mark.parametrize("noise", [1e-10, 1e-2, 0.5])
@pytest.mark.parametrize(("size", "order", "rank"), [(5, 3, 6), (4, 4, 3)])
def test_a_planted_sum_is_no_nearer_than_the_least_distance(size, order, rank, noise, field):
    tensor, exact = (planted(size, order, rank, share, field) for share in (noise, 0))
    result = waring_rank(tensor, size=rank, field=field)
    assert 0 < result.least_distance <= result.distance[0] <= np.linalg.norm(tensor - exact)
    assert_near(result, tensor)


@pytest.mark.parametrize("scale", ["1", "10^400", "10^-400", "sqrt(2)", "sqrt(-1)"])
@pytest.mark.parametrize("degree", [2, 3])
def test_orthogonal_terms_go_from_the_smallest_up(degree, scale):
    text = f"{scale}*(12*x^{degree} - 4*y^{degree} + 3*z^{degree})"
    field = "complex" if "-1" in scale else "real"
    for share, rank in ((2.99, 3), (3.01, 2), (4.99, 2), (5.01, 1), (12.99, 1), (13.01, 0)):
        result = waring_rank(text, tolerance=share / 13, field=field)
        assert (result.lower, result.upper) == (rank, rank)


@pytest.mark.parametrize(
    ("target", "options", "bounds"),
    [
        ("0", {"tolerance": 0.1}, (0, 0)),
        ("0", {"size": 2}, (0, 0)),
        ("3*x + 4*y", {"tolerance": 0.1}, (1, 1)),
        ("3*x + 4*y", {"size": 3}, (1, 1)),
        ("2*x^5", {"size": 1}, (1, 1)),
        ("x*y", {"size": 5, "field": "complex"}, (2, 2)),
        ("x^3 + y^3", {"size": 10**9}, (2, 2)),
        ("x^3 + y^3", {"tolerance": "10^400"}, (0, 0)),
        ("x^3 + y^3", {"tolerance": 1}, (0, 0)),
        ("x^2*y", {"tolerance": 1e-3}, (2, 2)),
        ("x^3 - 3*x*y^2", {"tolerance": 1e-3}, (2, 3)),
        ("x^3 - 3*x*y^2", {"tolerance": 1e-3, "field": "complex"}, (2, 2)),
        ("x^9*y", {"tolerance": 0}, (10, 10)),
    ],
)
def test_small_cases(target, options, bounds):
    result = waring_rank(target, **options)
    assert (result.lower, result.upper) == bounds
    assert len(result.to_json()["powers"]) == len(result.weights) and result.to_text()


def test_below_the_noise_a_general_rank_is_reached():
    tensor = planted(3, 5, 2, 1e-3)
    result = waring_rank(tensor, tolerance=1e-9)
    assert 6 < result.lower <= result.upper <= 9
    assert_near(result, tensor)


@pytest.mark.parametrize("kind", ["float32", "float64", "complex64", "complex128"])
@pytest.mark.parametrize(("size", "order", "rank"), [(3, 3, 2), (4, 3, 4), (6, 3, 8), (5, 4, 9)])
def test_an_array_of_floats_has_the_rank_before_its_rounding(size, order, rank, kind):
    field = "complex" if "complex" in kind else "real"
    result = waring_rank(planted(size, order, rank, field=field).astype(kind), field=field)
    assert (result.lower, result.upper) == (rank, rank) and "within" in result.claim
    assert np.finfo(kind).eps < result.tolerance < 50 * np.finfo(kind).eps


def test_a_tolerance_of_0_and_typed_text_are_exact():
    tensor = planted(2, 5, 1)
    assert waring_rank(tensor).upper == waring_rank(tensor.tolist()).upper == 1
    for result in (waring_rank(tensor, tolerance=0), waring_rank("x^2 + 1e-20*y^2")):
        assert result.lower > 1 and "within" not in result.claim and result.distance == (0, 0)


@pytest.mark.parametrize("kind", ["float16", "float32", "float64"])
@pytest.mark.parametrize(("share", "cube", "rank"), [(1 / 3, 0, 3), (1 / 3, 1, 4), (0, 1, 1)])
def test_floats_keep_the_exact_rank_if_fewer_terms_would_cancel(share, cube, rank, kind):
    tensor = np.zeros((3, 3, 3), kind)
    tensor[0, 0, 1] = tensor[0, 1, 0] = tensor[1, 0, 0] = share
    tensor[2, 2, 2] = cube
    result = waring_rank(tensor)
    assert (result.lower, result.upper, result.tolerance) == (rank, rank, 0)
    assert np.allclose(summed(result.weights, result.points, 3), tensor, atol=1e-3)


def test_a_complex_array_is_exact_too_and_needs_its_field():
    tensor = summed([1, 2j], np.array([[1, 1j], [1, 2]]), 3)
    result = waring_rank(tensor, field="complex")
    assert (result.lower, result.upper, result.tolerance) == (2, 2, 0)
    assert np.allclose(summed(result.weights, result.points, 3), tensor)
    for ask in (waring_rank, teach, lambda target: check(target, [[1, 1, 1]])):
        with pytest.raises(InputError, match="real"):
            ask(tensor)
    with pytest.raises(InputError, match="not a finite"):
        waring_rank(tensor * np.nan, field="complex")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"tolerance": -1e-3}, "0 or positive"),
        ({"tolerance": float("nan")}, "tolerance"),
        ({"tolerance": "small"}, "tolerance"),
        ({"tolerance": 1e-15}, "least tolerance is 1e-14"),
        ({"size": 0}, "size"),
        ({"size": 1, "tolerance": 0.1}, "does not go with"),
        ({"size": 1, "parameter": "y"}, "does not go with"),
        ({"tolerance": 0.1, "parameter": "y"}, "does not go with"),
    ],
)
def test_a_bad_option_is_refused(options, cause):
    with pytest.raises(InputError, match=cause):
        waring_rank("x^3 + y^3", **options)


def test_a_size_out_of_reach_is_refused():
    with pytest.raises(LimitError, match="too many unknowns"):
        waring_rank(" + ".join(f"x{i}^3" for i in range(30)) + " + x0*x1*x2", size=300)


def test_the_command(starke):
    found = starke("rank", "4*x^3 + 3*y^3", "--size", 1, "--json", "--certificate", "proof.json")
    answer = json.loads(found.stdout)
    assert 2.9999 < float(answer["least_distance"]) <= 3 <= float(answer["distance"][1]) < 3.0001
    assert answer["claim"] in " ".join(starke("verify", "proof.json").output.split())


@pytest.mark.parametrize(("size", "degree", "rank"), [(5, 6, 30), (4, 8, 31)])
def test_an_exact_sum_of_the_largest_rank_that_the_unfolding_shows(size, degree, rank):
    draw = Random(0).randint
    points = [tuple(fmpq(draw(-9, 9)) for _ in range(size)) for _ in range(rank)]
    form = Form.from_powers(size, degree, [(fmpq(draw(1, 9) - 5) + fmpq(1, 2), x) for x in points])
    result = waring_rank(Polynomial(tuple("abcde"[:size]), form.terms))
    assert (result.lower, result.upper, result.tolerance) == (rank, rank, 0)


def test_a_long_sum_at_complex_orbits():
    result = waring_rank(f"({'+'.join(f'x{i}^2' for i in range(9))})^2", field="complex")
    z = np.random.default_rng(0).normal(size=9)
    assert result.lower == result.upper == 46
    assert result.weights @ (result.points @ z) ** 4 == pytest.approx((z @ z) ** 2)
