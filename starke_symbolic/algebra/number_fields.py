"""Number fields Q(a): joining two, and the roots and factors of a polynomial over one."""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from itertools import count

from flint import acb, acb_poly, ctx, fmpq, fmpq_mat, fmpq_mpoly, fmpq_poly

from starke_symbolic import limits
from starke_symbolic.algebra.discriminants import in_variable, univariate
from starke_symbolic.algebra.fields import (
    PLANE,
    FieldPolynomial,
    Scalar,
    Scalars,
    embedded,
    field_degree,
    generator_of,
    quotient,
    value_at,
)
from starke_symbolic.algebra.matrices import Vector, solve
from starke_symbolic.algebra.numbers import ONE, ZERO, Algebraic, algebraic, enclose
from starke_symbolic.algebra.rational_functions import irreducible_factors
from starke_symbolic.algebra.roots import Root

_T = fmpq_poly([0, 1])


def value_of(root: Root) -> Scalar:
    """The root as a number, which is rational if its polynomial is linear."""
    return algebraic(root, _T)


@lru_cache(maxsize=256)
def is_valid(root: Root) -> bool:
    """Whether it is a root of an irreducible polynomial, scaled as `irreducible_factors` does."""
    found = irreducible_factors(fmpq_poly(list(root.polynomial))) if any(root.polynomial) else []
    return found == [root.polynomial] and 0 <= root.index < len(root.polynomial) - 1


def norm(polynomial: FieldPolynomial, generator: Scalar) -> fmpq_poly:
    """The product of its conjugates, up to a constant."""
    if not isinstance(generator, Algebraic):
        return fmpq_poly(polynomial.coefficients)
    return univariate(norm_in(polynomial.lifted(*PLANE.gens()), generator))


def norm_in(polynomial: fmpq_mpoly, generator: Scalar) -> fmpq_mpoly:
    """The same, where the last variable of the ring stands for a number field's generator."""
    if not isinstance(generator, Algebraic):
        return polynomial
    *others, last = polynomial.context().gens()
    modulus = in_variable(fmpq_poly(list(generator.root.polynomial)), last)
    return (polynomial % modulus).resultant(modulus, len(others))


def _sifted(polynomial: fmpq_poly, may_be: Callable[[acb], bool], wanted: int) -> list[Root]:
    """The roots that pass a test at every precision, if exactly so many are known to."""
    roots = [Root(f, i) for f in irreducible_factors(polynomial) for i in range(len(f) - 1)]
    bits = 64
    while len(roots) > wanted:
        with ctx.workprec(bits):
            roots = [root for root in roots if may_be(root.ball())]
        bits *= 2
    return roots


def roots_of(polynomial: FieldPolynomial) -> list[Root]:
    """Those of a squarefree polynomial over a number field, as roots of rational polynomials."""

    def may_vanish(ball: acb) -> bool:
        return bool(acb_poly(list(map(enclose, polynomial.coefficients)))(ball).contains(0))

    multiple = norm(polynomial, generator_of(polynomial.coefficients))
    return _sifted(multiple, may_vanish, polynomial.degree)


def as_root(number: Scalar) -> Root:
    """The number as a root of its minimal polynomial."""
    return roots_of(FieldPolynomial([-number, ONE]))[0]


def principal_root(number: Scalar, degree: int) -> Scalar:
    """exp(log(number)/degree), in the field that it generates. The number is not 0."""
    root = as_root(number)
    polynomial = fmpq_poly(list(root.polynomial))(_T**degree)
    limits.FIELD_DEGREE.enforce(polynomial.degree())
    limits.NUMBER_FIELD.enforce(min(map(len, irreducible_factors(polynomial))) - 1)
    # A real root's ball has no imaginary part, and so does not straddle the branch cut.
    return value_of(_sifted(polynomial, lambda b: b.overlaps(root.ball().root(degree)), 1)[0])


def _separated(polynomial: FieldPolynomial, generator: Algebraic) -> tuple[int, fmpq_poly]:
    """A k for which the numbers root + k·a differ for all conjugates, and their polynomial."""
    for k in count():
        multiple = norm(polynomial(FieldPolynomial([generator * -k, ONE])), generator)
        if multiple.gcd(multiple.derivative()).is_one():
            break
    return k, multiple


def factors(polynomial: FieldPolynomial, generator: Scalar) -> list[FieldPolynomial]:
    """The monic irreducible factors of a squarefree polynomial, by Trager's algorithm."""
    if not isinstance(generator, Algebraic) or polynomial.degree < 2:
        return [polynomial.monic()]
    k, multiple = _separated(polynomial, generator)
    found, shift = irreducible_factors(multiple), FieldPolynomial([generator * k, ONE])
    if len(found) == 1:
        return [polynomial.monic()]
    return [polynomial.gcd(FieldPolynomial(factor)(shift) % polynomial) for factor in found]


@lru_cache(maxsize=256)
def _joined(first: Root, second: Root) -> tuple[Scalar, Scalar]:
    """Both, in the first's field if it holds the second, and else in that of second + k·first."""
    limits.FIELD_DEGREE.enforce((len(first.polynomial) - 1) * (len(second.polynomial) - 1) // 2)
    own, other = FieldPolynomial(first.polynomial), FieldPolynomial(second.polynomial)
    k, multiple = _separated(other, value_of(first))
    (root,) = _sifted(multiple, lambda ball: ball.overlaps(second.ball() + k * first.ball()), 1)
    limits.NUMBER_FIELD.enforce(len(root.polynomial) - 1)
    if len(root.polynomial) == len(first.polynomial):
        shift = FieldPolynomial([value_of(first) * k, ONE])
        return value_of(first), -other.gcd(FieldPolynomial(root.polynomial)(shift))[0]
    generator = value_of(root)
    image = -own.gcd(other(FieldPolynomial([generator, fmpq(-k)])))[0]
    return image, generator - image * k


def in_one_field(numbers: Iterable[Scalar]) -> list[Scalar]:
    """The same numbers, with those that are irrational held in one field."""
    found = list(numbers)
    while len(roots := _roots_in(found)) > 1:
        images = dict(zip(roots[:2], _joined(*roots[:2]), strict=True))
        found = [
            embedded(x, images[x.root]) if isinstance(x, Algebraic) and x.root in images else x
            for x in found
        ]
    limits.NUMBER_FIELD.enforce(len(roots[0].polynomial) - 1 if roots else 1)
    return found


def in_real_field(numbers: Sequence[Scalar]) -> list[Scalar]:
    """Numbers of one field. If all are real, so is the field in which they come back."""
    generator = generator_of(numbers)
    if generator is ZERO or generator.root.is_real:
        return list(numbers)
    roots = list(map(as_root, numbers))
    is_real = all(root.is_real for root in roots)
    return in_one_field(map(value_of, roots)) if is_real else list(numbers)


def components(vector: Scalars) -> list[Vector]:
    """The rational vectors whose multiples by the generator's powers sum to this one."""
    parts = [quotient(entry)[0] for entry in vector]
    return [tuple(part[k] for part in parts) for k in range(field_degree(vector))]


def solve_in_field(entries: fmpq_mat, wanted: Scalars) -> list[Scalar] | None:
    """As `solve`, for a right side in a number field."""
    solutions = [solve(entries, part) for part in components(wanted)]
    if None in solutions:
        return None
    generator = generator_of(wanted)
    return [value_at(fmpq_poly(list(each)), generator) for each in zip(*solutions, strict=True)]


def _roots_in(numbers: Iterable[Scalar]) -> list[Root]:
    roots: list[Root] = []
    for number in numbers:
        if isinstance(number, Algebraic) and number.root not in roots:
            roots.append(number.root)
    return roots
