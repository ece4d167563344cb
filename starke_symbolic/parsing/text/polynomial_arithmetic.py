"""Arithmetic on typed polynomials. Each product and power is sized up before it is expanded."""

import re
from functools import reduce

from flint import fmpq, fmpq_mpoly
from lark import Token

from starke_symbolic import limits
from starke_symbolic.algebra.forms import Terms, ring, terms_of
from starke_symbolic.algebra.monomials import count_monomials, enforce_size
from starke_symbolic.algebra.numbers import Number
from starke_symbolic.errors import InputError
from starke_symbolic.learners.targets import Polynomial
from starke_symbolic.parsing.scalars import enforce_digits, from_decimal
from starke_symbolic.parsing.text.grammar import Arithmetic
from starke_symbolic.parsing.text.names import Variables, parse_polynomial
from starke_symbolic.parsing.text.pasted import fault

_BITS_PER_DIGIT = 10 / 3
_MANY_VARIABLES = 10
_ONLY_IN_TARGETS = (
    "are not allowed here; `teach`, `rank`, `check` and `groebner` take them in a polynomial target"
)
TO_PARAMETER = (
    "A coefficient must be rational, a radical or a CRootOf. Give a transcendental number a name, "
    "and pass that as --parameter"
)


class NotRational(InputError):
    """A number that is read again, in a number field, where that is allowed."""


class PolynomialArithmetic(Arithmetic[fmpq_mpoly]):
    def __init__(self, variables: Variables) -> None:
        self.variables, self.dimension = variables, len(variables.names)
        self.ring = ring(self.dimension)
        self.generators = self.ring.gens()

    def target(self, value: fmpq_mpoly) -> Polynomial:
        is_sparse = self.dimension > _MANY_VARIABLES * value.total_degree() > 0
        return Polynomial(self.variables.names, (_sparse_terms if is_sparse else terms_of)(value))

    def constant(self, value: fmpq) -> fmpq_mpoly:
        return self.ring.constant(value)

    def as_rational(self, value: fmpq_mpoly) -> fmpq | None:
        return value.leading_coefficient() if value.is_constant() else None

    def name(self, token: Token) -> list[fmpq_mpoly]:
        return [self.generators[place] for place in self.variables.factors(token)]

    def is_variable(self, name: str) -> bool:
        return self.variables.find(name) is not None

    def add(self, values: list[fmpq_mpoly]) -> fmpq_mpoly:
        # In pairs, so that a long sum is not copied once for each term.
        while len(values) > 1:
            values = [sum(values[i + 1 : i + 2], values[i]) for i in range(0, len(values), 2)]
            enforce_size(max(map(len, values)), self.dimension)
        return values[0]

    def multiply(self, values: list[fmpq_mpoly]) -> fmpq_mpoly:
        return reduce(self._times, values)

    def power(self, base: fmpq_mpoly, exponent: fmpq, place: Token | None) -> fmpq_mpoly:
        number = self.as_rational(base)
        if exponent.q != 1:
            raise NotRational(fault(place, f"roots and fractional powers {_ONLY_IN_TARGETS}"))
        if number is None and exponent < 0:
            raise fault(place, "a polynomial cannot divide by a variable")
        if number == 0 and exponent < 0:
            raise fault(place, "division by 0")
        count = abs(int(exponent.p))
        if number is not None:
            enforce_digits(number, count)
            return self.constant(number ** int(exponent.p))
        degree = int(base.total_degree()) * count
        limits.DEGREE.enforce(degree)
        if len(base) > 1 or base.leading_coefficient() != 1:
            terms = count_monomials(len(base), count)
            self._enforce([base], terms, degree, _bits(base) * count)
        return base**count

    def root(self, token: Token) -> fmpq_mpoly:
        raise NotRational(fault(token, f"numbers given by CRootOf {_ONLY_IN_TARGETS}"))

    def call(self, function: str, argument: fmpq_mpoly, place: Token) -> fmpq_mpoly:
        cause = f"{function[:40]}(…) is a function, and none is allowed here"
        if argument.is_constant():
            raise NotRational(fault(place, cause))
        # x(i) and x(i + 1) are more likely indices, and f(x + y) a function.
        is_factor = len(argument) > 1 and any(argument.monomial(len(argument) - 1))
        if is_factor and re.fullmatch(r"[^\W\d_fghFGH](?:_?[0-9]+)?", function):
            cause += f"; if {function} is a variable that multiplies the bracket, put * after it"
        raise fault(place, cause)

    def _times(self, first: fmpq_mpoly, second: fmpq_mpoly) -> fmpq_mpoly:
        terms = len(first) * len(second)
        if terms > 1:
            degree = int(first.total_degree() + second.total_degree())
            limits.DEGREE.enforce(degree)
            self._enforce([first, second], terms, degree, _bits(first) + _bits(second))
            return first * second
        result = first * second
        enforce_digits(result.leading_coefficient())
        return result

    def _enforce(self, factors: list[fmpq_mpoly], terms: int, degree: int, bits: int) -> None:
        used = sum(map(any, zip(*(factor.degrees() for factor in factors), strict=True)))
        mixed = any(sum(f.monomial(len(f) - 1)) != f.total_degree() for f in factors)
        terms = min(terms, count_monomials(used + mixed, degree))
        enforce_size(terms, self.dimension)
        limits.DIGITS.enforce(int(bits / _BITS_PER_DIGIT))
        limits.EXPANDED_DIGITS.enforce(int(terms * bits / _BITS_PER_DIGIT))


def _sparse_terms(polynomial: fmpq_mpoly) -> Terms:
    """FLINT's `terms` makes an object of every exponent, while its text leaves out the zeros."""
    space, exponents = polynomial.context(), []
    places = {name: place for place, name in enumerate(space.names())}
    for term in re.split(" [-+] ", str(polynomial)):
        exponent = [0] * len(places)
        for name, power in re.findall(r"([a-z]\w*)\^?([0-9]*)", term):
            exponent[places[name]] = int(power or 1)
        exponents.append(tuple(exponent))
    return tuple(zip(exponents, polynomial.coeffs(), strict=True))


def _bits(polynomial: fmpq_mpoly) -> int:
    return max(c.height_bits() for c in polynomial.coeffs()) + len(polynomial).bit_length()


def read_root(token: Token) -> Number:
    """CRootOf(polynomial, index), with the roots numbered as sympy numbers them."""
    import sympy

    from starke_symbolic.algebra.closed_forms import from_root_of, rational

    text, index = token.removeprefix("CRootOf(")[:-1].split(",")
    tree, found = parse_polynomial(text, None)
    arithmetic = PolynomialArithmetic(found)
    try:
        polynomial = arithmetic.target(arithmetic.evaluate(tree))
    except NotRational:
        raise fault(token, "the polynomial in CRootOf must have rational coefficients") from None
    degree, place = polynomial.degree, from_decimal(index.strip())
    if len(polynomial.variables) != 1 or not -degree <= place < degree:
        raise fault(
            token, "CRootOf takes a polynomial in one variable, and an index below its degree"
        )
    limits.NUMBER_FIELD.enforce(degree)
    terms = {exponent: rational(c) for exponent, c in polynomial.terms}
    number: Number = from_root_of(sympy.CRootOf(sympy.Poly(terms, sympy.Symbol("t")), int(place.p)))
    return number
