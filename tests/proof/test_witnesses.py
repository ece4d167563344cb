"""False upper bounds that the checker must refuse."""

from functools import cache

import mpmath
import pytest
import sympy
from flint import fmpq
from msgspec.structs import replace

from starke_symbolic import CertificateError, waring_rank
from starke_symbolic.algebra.decimals import to_float
from starke_symbolic.certificates.reading import read_theorem
from starke_symbolic.proof.kernel.ranks.decomposition import check_decomposition
from starke_symbolic.proof.kernel.ranks.witnesses import BoxTerms, Multiple, RationalTerm, RootTerms
from tests.rank.forms import problem, rows

QUARTIC = "(x^2 + y^2 + z^2)^2 + x^3*y/7 - y*z^3/5 + x*y^2*z/3"
"""It has no symmetry, so its six terms come in a box."""


def roots(polynomial, weight=(1,)):
    """Terms at the points (1, t)."""
    return RootTerms(*rows(polynomial, weight), rows((1,), (0, 1)))


@cache
def found_box():
    result = waring_rank(QUARTIC)
    (box,) = read_theorem(result.certificate).certificate.decomposition
    assert isinstance(box, BoxTerms)
    return result, box


@pytest.fixture
def boxed():
    return found_box()


def test_the_digits_of_a_box_sum_to_the_form(boxed):
    with mpmath.workdps(110):
        powers = boxed[0].to_json(100)["powers"]
        total = sum(
            mpmath.mpf(p["weight"]) * mpmath.fdot(map(mpmath.mpf, p["point"]), (1, 2, 3)) ** 4
            for p in powers
        )
        assert (
            abs(total - 14**2 - mpmath.mpf(2) / 7 + mpmath.mpf(54) / 5 - 4) < mpmath.mpf(10) ** -95
        )


def test_weights_over_the_derivative_are_divided_by_it():
    """At t = ±√2, t/(2t) is 1/2, and (x + √2y)³/2 + (x − √2y)³/2 = x³ + 6xy²."""
    cubic, witness = problem("x^3 + 6*x*y^2"), roots((-2, 0, 1), (0, 1))
    terms = check_decomposition(cubic, (replace(witness, over_derivative=True),))
    assert [to_float(term.weight) for term in terms] == [0.5, 0.5]
    doubled = replace(witness, over_derivative=True, polynomial=rows((-4, 0, 2))[0])
    for false in (witness, doubled):
        with pytest.raises(CertificateError, match="do not sum"):
            check_decomposition(cubic, (false,))


def nudged(box, by):
    first, *others = box.centre
    return replace(box, centre=(tuple(x + by for x in first), *others))


@pytest.mark.parametrize(
    ("attack", "complaint"),
    [
        (lambda box: nudged(box, fmpq(1, 10**20)), "not contracted"),
        (lambda box: replace(box, radius=fmpq(1)), "not contracted"),
        (lambda box: replace(box, radius=fmpq(1, 10**60)), "not contracted"),
        (lambda box: replace(box, radius=-box.radius), "radius"),
        (lambda box: replace(box, free=box.free[1:]), "one for each equation"),
        (lambda box: replace(box, free=(box.free[1], *box.free[1:])), "one for each equation"),
        (lambda box: replace(box, summand=box.summand[1:]), "not contracted"),
        (lambda box: replace(box, weights=box.weights[1:], centre=box.centre[1:]), "equation"),
        (lambda box: replace(box, basis=rows((1, 0, 0), (0, 1, 0), (0, 0, 2))), "do not sum"),
        (lambda box: replace(box, basis=box.basis * 2), "basis is empty or too long"),
        (lambda box: replace(box, shares=(fmpq(1),) * 7), "does not match its weights"),
        (lambda box: replace(box, imaginary=box.centre[1:]), "does not match its weights"),
        (lambda box: replace(box, centre=(box.centre[0][1:], *box.centre[1:])), "does not match"),
        (lambda box: replace(box, free=(-1, *box.free[1:])), "one for each equation"),
        (lambda box: replace(box, free=(18, *box.free[1:])), "one for each equation"),
        (lambda box: replace(box, radius=fmpq(0)), "radius"),
        (lambda box: replace(box, basis=()), "basis is empty or too long"),
        (lambda box: replace(box, basis=rows((1, 0, 0), (0, 1, 0), (1, 1))), "basis is misshapen"),
        (lambda box: replace(box, centre=box.centre[1:]), "does not match its weights"),
        (lambda box: replace(box, summand=problem("x*y*z").form.terms), "the wrong degree"),
        (lambda box: replace(box, shares=(fmpq(1),), free=tuple(range(16))), "only a teaching set"),
        (lambda box: replace(box, shares=(fmpq(1),)), "equation"),
        (lambda box: replace(box, imaginary=((fmpq(1, 10**40),) * 3,) * 6), "not real"),
    ],
)
def test_a_tampered_box_is_refused(boxed, attack, complaint):
    with pytest.raises(CertificateError, match=complaint):
        check_decomposition(problem(QUARTIC), (attack(boxed[1]),))


@pytest.mark.parametrize("digits", [3, 10, 40])
def test_a_tiny_residual_does_not_give_a_limit_the_rank_of_its_neighbours(digits):
    step, task = fmpq(1, 10**digits), problem("3*x^2*y")
    weights, centre = (1 / step / 2, -1 / step / 2), ((fmpq(1), step), (fmpq(1), -step))
    for radius in (step**2, step / 10, step * 10):
        box = BoxTerms(rows((1, 0), (0, 1)), task.form.terms, weights, centre, (0, 1, 2, 3), radius)
        with pytest.raises(CertificateError, match="not contracted"):
            check_decomposition(task, (box,))


@pytest.mark.parametrize(
    ("form", "witness", "complaint"),
    [
        ("2*x^3 - 6*x*y^2", roots((1, 0, 1)), "not real"),
        ("2*(x + y)^3", roots((1, -2, 1)), "not irreducible"),
        ("2*x^3 + 6*x*y^2", roots((-1, 0, 1)), "not irreducible"),
        ("2*x^3 + 12*x*y^2", roots((-2, 0, 1), (-1, 0, 1)), "not reduced"),
        ("3*x^3 + 6*y^3", roots((-2, 0, 0, 1)), "not real"),
        ("x^3", Multiple((), (), ()), "not for a rational form"),
        ("(x + y)^3", roots((-1, 1)), "degree less than 2"),
        ("(x + y)^3", RationalTerm(fmpq(1), rows((1, 1, 0))[0]), "does not have 2 coordinates"),
        ("x^3 + y^3", RationalTerm(fmpq(1), rows((1, 0))[0]), "do not sum"),
    ],
)
def test_a_false_exact_witness_is_refused(form, witness, complaint):
    with pytest.raises(CertificateError, match=complaint):
        check_decomposition(problem(form), (witness,))


def test_roots_are_accepted_where_sympy_expands_them_to_the_form():
    x, y = sympy.symbols("x y")
    form = sympy.expand(sum((x + side * sympy.sqrt(2) * y) ** 5 for side in (1, -1)))
    assert len(check_decomposition(problem(form), (roots((-2, 0, 1)),))) == 2


def test_a_term_of_weight_0_does_not_pad_a_decomposition():
    terms = tuple(RationalTerm(fmpq(weight), rows((1, 1))[0]) for weight in (1, 0))
    with pytest.raises(CertificateError, match="weight 0"):
        check_decomposition(problem("(x + y)^3"), terms)


def test_a_point_at_infinity_is_no_example():
    finite, infinite = (RationalTerm(fmpq(1), point) for point in rows((1, 0, 1), (1, 1, 0)))
    assert check_decomposition(problem("x1 + x3", affine=True, dimension=3), (finite,))
    with pytest.raises(CertificateError, match="infinity"):
        check_decomposition(problem("x1 + x2", affine=True, dimension=3), (infinite,))


def test_a_box_in_fewer_variables_gives_points_in_all_of_them():
    basis = rows((1, 0, 2, 0))
    line = BoxTerms(basis, (((3,), fmpq(2)),), (fmpq(1),), rows(["63/50"]), (0,), fmpq(1, 100))
    (found,) = check_decomposition(problem("2*(x1 + 2*x3)^3", dimension=4), (line,))
    assert list(map(to_float, found.point)) == pytest.approx([2 ** (1 / 3), 0, 2 ** (4 / 3), 0])
