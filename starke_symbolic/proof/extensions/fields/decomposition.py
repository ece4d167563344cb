"""Decompositions over a field of coefficients.

Let h be monic of degree r, with distinct roots. By the formula of Euler and Jacobi, the sum of
g(s)/h′(s) over its roots s is the coefficient of sʳ⁻¹ in g mod h. So terms at those roots are
summed without leaving the field. In a family, a weight may vanish: that only saves a term.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from flint import fmpq, fmpq_poly

from starke_symbolic import limits
from starke_symbolic.algebra.fields import (
    FieldPolynomial,
    Scalar,
    generator_of,
    quotient,
    side,
    value_at,
)
from starke_symbolic.algebra.forms import Form
from starke_symbolic.algebra.monomials import Exponent, count_monomials, enforce_size, shifted
from starke_symbolic.algebra.number_fields import as_root, roots_of, value_of
from starke_symbolic.algebra.numbers import ONE, Algebraic, Number, dot, radical, unexpanded
from starke_symbolic.proof.extensions.fields.classification import require_real
from starke_symbolic.proof.kernel.ranks.decomposition import check_decomposition
from starke_symbolic.proof.kernel.ranks.problem import RankProblem
from starke_symbolic.proof.kernel.ranks.witnesses import (
    Decomposition,
    Extension,
    FieldTerms,
    Multiple,
    Quotient,
    Term,
)
from starke_symbolic.proof.kernel.reasons import require


def stated(scalar: Scalar) -> Quotient:
    top, below = quotient(scalar)
    return tuple(tuple(part.coeffs()) for part in ([top] if below.is_one() else [top, below]))


def _read(given: Quotient, generator: Scalar) -> Scalar:
    parts = [value_at(fmpq_poly(list(part)), generator) for part in given]
    require(len(parts) in (1, 2) and all(parts[1:]), "a scalar is no polynomial or quotient of two")
    return parts[0] / parts[1] if parts[1:] else parts[0]


@dataclass(frozen=True)
class FieldOrbit:
    """The terms weight(s)/h′(s)·⟨point(s), z⟩ᵖ at the roots s of h."""

    polynomial: FieldPolynomial
    point: list[FieldPolynomial]
    weight: FieldPolynomial

    @staticmethod
    def single(weight: Scalar, point: list[Scalar]) -> "FieldOrbit":
        h, w, *x = map(FieldPolynomial, ([fmpq(0), ONE], [weight], *([c] for c in point)))
        return FieldOrbit(h, x, w)

    def witness(self) -> FieldTerms:
        parts = (self.polynomial, self.weight, *self.point)
        h, w, *x = (tuple(map(stated, part.coefficients)) for part in parts)
        return FieldTerms(h, w, tuple(x))

    def monomials(self, degree: int) -> dict[Exponent, FieldPolynomial]:
        """weight·point^β mod h, for each β of this degree in the coordinates that are not 0."""
        used = [i for i, x in enumerate(self.point) if x]
        enforce_size(count_monomials(len(used), degree), len(self.point))
        level = [((0,) * len(self.point), 0, self.weight % self.polynomial)]
        for _ in range(degree):
            level = [
                (shifted(exponent, i), i, value * self.point[i] % self.polynomial)
                for exponent, last, value in level
                for i in used
                if i >= last
            ]
        return {exponent: value for exponent, _, value in level}

    def form(self, degree: int) -> Form:
        moments = {e: g[self.polynomial.degree - 1] for e, g in self.monomials(degree).items()}
        return Form(len(self.point), degree, {e: m for e, m in moments.items() if m})

    def is_allowed(self, problem: RankProblem) -> bool:
        """Whether the roots are distinct and, where the problem asks, real and finite."""
        h = self.polynomial
        return (
            h.is_squarefree()
            and (not problem.real or h.real_root_count() == h.degree)
            and (not problem.affine or h.gcd(self.point[-1]).degree == 0)
        )

    def terms(self, is_real: bool, dual_form: Form | None) -> Iterator[Term]:
        """Over a number field, unless the polynomial is linear."""
        h, slope, share = self.polynomial, self.polynomial.derivative(), FieldPolynomial([])
        if dual_form is not None:
            values = self.monomials(dual_form.degree)
            share = sum((values[e] * c for e, c in dual_form.terms if e in values), share)
        # A share that lies in the field is held there, where a tie with a capacity is seen at once.
        whole, rest = divmod(share, slope)
        roots: list[tuple[Number, bool]]
        if h.degree == 1:
            yield Term(self.weight(-h[0]), tuple(x(-h[0]) for x in self.point), is_real, whole[0])
            return
        if h.degree == 2 and is_real and side(square := h[1] * h[1] / 4 - h[0]) > 0:
            roots = [(radical(square, 2) * sign - h[1] / 2, True) for sign in (-1, 1)]
        else:
            roots = [(value_of(root), is_real and root.is_real) for root in roots_of(h)]
        for root, is_real_root in roots:
            powers = [root**k for k in range(h.degree)]
            weight, below, above, *point = (
                unexpanded(dot([part[k] for k in range(h.degree)], powers))
                for part in (self.weight % h, slope, rest, *(x % h for x in self.point))
            )
            yield Term(weight / below, tuple(point), is_real_root, above / below + whole[0])


Summand = FieldOrbit | tuple[Scalar, Term]
"""The pair is a factor and a term of a rational form."""


def check_summands(problem: RankProblem, decomposition: Decomposition) -> list[Summand]:
    """Allowed terms, once they are proved to sum to the form."""
    require_real(problem)
    rest, generator = problem.form, generator_of(problem.form.moments.values())
    found: list[Summand] = []
    for witness in decomposition:
        if isinstance(witness, Multiple):
            factor = _read(witness.factor, generator)
            summand = Form.stated(rest.dimension, witness.summand)
            require(summand.degree == rest.degree, "a summand does not have the target's degree")
            terms = check_decomposition(replace(problem, form=summand), witness.decomposition)
            found += [(factor, term) for term in terms]
            rest -= summand * factor
            continue
        require(isinstance(witness, FieldTerms), "this witness is only for a rational form")
        assert isinstance(witness, FieldTerms)
        limits.FIELD_DEGREE.enforce(len(witness.polynomial) - 1)
        h, weight, *point = (
            FieldPolynomial(_read(c, generator) for c in part)
            for part in (witness.polynomial, witness.weight, *witness.point)
        )
        require(
            h.degree > 0 and h[h.degree] == 1 and len(point) == rest.dimension,
            f"terms need a monic polynomial, and a point with {rest.dimension} coordinates",
        )
        found.append(orbit := FieldOrbit(h, point, weight))
        require(orbit.is_allowed(problem), "some roots are repeated, not real, or at infinity")
        rest -= orbit.form(rest.degree)
    require(not rest.moments, "the terms over the field do not sum to the target")
    return found


def check_field_terms(
    problem: RankProblem, decomposition: Decomposition, dual_form: Form | None
) -> list[Term]:
    """For a form over a number field. A term's share is its weight times the dual form there."""
    generator = generator_of(problem.form.moments.values())
    if len(decomposition) == 1 and isinstance(larger := decomposition[0], Extension):
        require(
            isinstance(generator, Algebraic) and as_root(larger.generator) == generator.root,
            "the number stated in a larger field is not the generator of the target's",
        )
        generator, decomposition = larger.generator, larger.terms
        problem = replace(problem, form=problem.form.embedded(generator))
        dual_form = dual_form and dual_form.embedded(generator)
    is_real = not isinstance(generator, Algebraic) or generator.root.is_real
    terms: list[Term] = []
    for part in check_summands(problem, decomposition):
        if isinstance(part, FieldOrbit):
            terms += part.terms(is_real, dual_form)
        else:
            weight, point = part[0] * part[1].weight, part[1].point
            share = None if dual_form is None else weight * dual_form(*point)
            terms.append(Term(weight, point, is_real and part[1].is_real, share))
    return [replace(term, share=None) for term in terms] if dual_form is None else terms
