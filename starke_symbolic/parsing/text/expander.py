"""Expanding a polynomial with FLINT. Each product and power is sized up before it is worked out."""

import re
from functools import reduce

from flint import fmpq, fmpq_mpoly
from lark import Token

from starke_symbolic import limits
from starke_symbolic.algebra.forms import ring, terms_of
from starke_symbolic.algebra.monomials import count_monomials, enforce_size
from starke_symbolic.algebra.numbers import ONE, radical
from starke_symbolic.parsing.expressions import (
    INVERSE,
    PRINCIPAL_ROOT,
    ROOT,
    ROOT_OF,
    Atom,
    Expression,
    GeneralTerms,
)
from starke_symbolic.parsing.scalars import enforce_digits, from_decimal
from starke_symbolic.parsing.text.evaluator import Evaluator
from starke_symbolic.parsing.text.names import Variables, parse_polynomial
from starke_symbolic.parsing.text.pasted import fault

_BITS_PER_DIGIT = 10 / 3
_MANY_VARIABLES = 10


class Expander:
    """Operations on polynomials in the variables and the atoms. The ring grows as atoms come up."""

    def __init__(self, variables: Variables) -> None:
        self.variables, self.dimension = variables, len(variables.names)
        self.ring = ring(self.dimension)
        self.generators = self.ring.gens()
        self.atoms: list[Atom] = []
        self._places: dict[tuple[object, ...], int] = {}

    def expression(self, value: fmpq_mpoly) -> Expression:
        """Refuses a value that is no polynomial in the variables."""
        atoms = []
        for atom in self.atoms:
            if any(any(exponent[: self.dimension]) for exponent, _ in atom.argument):
                raise fault(atom.place, _why_no_polynomial(atom))
            argument = tuple((exponent[self.dimension :], c) for exponent, c in atom.argument)
            atoms.append(atom._replace(argument=argument))
        (value,) = self._lifted([value])
        is_sparse = self.ring.nvars() > _MANY_VARIABLES * value.total_degree() > 0
        terms = _sparse_terms(value) if is_sparse else terms_of(value)
        return Expression(self.variables.names, terms, tuple(atoms))

    def constant(self, value: fmpq) -> fmpq_mpoly:
        return self.ring.constant(value)

    def as_rational(self, value: fmpq_mpoly) -> fmpq | None:
        return value.leading_coefficient() if value.is_constant() else None

    def name(self, token: Token) -> list[fmpq_mpoly]:
        if token == "E" and not self.dimension:
            # This is how sympy writes exp(1).
            return [self.call("exp", self.constant(ONE), token)]
        return [self.generators[place] for place in self.variables.factors(token)]

    def add(self, values: list[fmpq_mpoly]) -> fmpq_mpoly:
        values = self._lifted(values)
        # In pairs, so that a long sum is not copied once for each term.
        while len(values) > 1:
            values = [sum(values[i + 1 : i + 2], values[i]) for i in range(0, len(values), 2)]
            enforce_size(max(map(len, values)), self.ring.nvars())
        return values[0]

    def multiply(self, values: list[fmpq_mpoly]) -> fmpq_mpoly:
        return reduce(self._times, self._lifted(values))

    def power(
        self, base: fmpq_mpoly, exponent: fmpq, place: Token | None, kind: str = ROOT
    ) -> fmpq_mpoly:
        whole, rest = divmod(int(exponent.p), int(exponent.q))
        if not rest:
            return self._whole_power(base, whole, place)
        limits.DEGREE.enforce(int(exponent.q))
        number = self.as_rational(base)
        exact = None if number is None or number < 0 else radical(number, int(exponent.q))
        if isinstance(exact, fmpq):
            return self._whole_power(self.constant(exact), int(exponent.p), place)
        root = self.atom(kind, base, int(exponent.q), place)
        return self.multiply([self._whole_power(base, whole, place), root**rest])

    def call(self, function: str, argument: fmpq_mpoly, place: Token | None) -> fmpq_mpoly:
        return self.atom(function, argument, None, place)

    def root_of(self, token: Token) -> fmpq_mpoly:
        """The roots are numbered as sympy numbers them."""
        import sympy

        from starke_symbolic.algebra.closed_forms import from_root_of, rational

        text, index = token.removeprefix("CRootOf(")[:-1].split(",")
        tree, found = parse_polynomial(text, None)
        inner = Expander(found)
        polynomial = inner.expression(Evaluator(inner).evaluate(tree))
        if polynomial.atoms:
            raise fault(token, "the polynomial in CRootOf must have rational coefficients")
        degree, place = polynomial.algebraic().degree, from_decimal(index.strip())
        if len(found.names) != 1 or not -degree <= place < degree:
            raise fault(
                token, "CRootOf takes a polynomial in one variable, and an index below its degree"
            )
        limits.NUMBER_FIELD.enforce(degree)
        terms = {exponent: rational(c) for exponent, c in polynomial.terms}
        number = from_root_of(sympy.CRootOf(sympy.Poly(terms, sympy.Symbol("t")), int(place.p)))
        return self.atom(ROOT_OF, self.constant(ONE), number, token)

    def atom(
        self, function: str, argument: fmpq_mpoly, detail: object, place: Token | None
    ) -> fmpq_mpoly:
        key = function, str(argument), detail
        if key not in self._places:
            self._places[key] = self.dimension + len(self.atoms)
            self.atoms.append(Atom(function, terms_of(argument), detail, place))
            limits.ATOMS.enforce(len(self.atoms))
            # The room doubles, so that few rings are made.
            self.ring = ring(self.dimension + 2 ** (len(self.atoms) - 1).bit_length())
        return self.ring.gen(self._places[key])

    def _lifted(self, values: list[fmpq_mpoly]) -> list[fmpq_mpoly]:
        """Values from before the ring last grew."""
        if not self.atoms:
            return values
        return [v if v.context() is self.ring else v.project_to_context(self.ring) for v in values]

    def _whole_power(self, base: fmpq_mpoly, count: int, place: Token | None) -> fmpq_mpoly:
        number = self.as_rational(base)
        if number == 0 and count < 0:
            raise fault(place, "division by 0")
        if number is not None:
            enforce_digits(number, count)
            return self.constant(number**count)
        if count < 0:
            base, count = self.atom(INVERSE, base, None, place), -count
        degree = int(base.total_degree()) * count
        limits.DEGREE.enforce(degree)
        if len(base) > 1 or base.leading_coefficient() != 1:
            terms = count_monomials(len(base), count)
            self._enforce([base], terms, degree, _bits(base) * count)
        return base**count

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
        enforce_size(terms, self.ring.nvars())
        limits.DIGITS.enforce(int(bits / _BITS_PER_DIGIT))
        limits.EXPANDED_DIGITS.enforce(int(terms * bits / _BITS_PER_DIGIT))


def _why_no_polynomial(atom: Atom) -> str:
    if atom.function == INVERSE:
        return "a polynomial cannot divide by a variable"
    if atom.function in (ROOT, PRINCIPAL_ROOT):
        return "a polynomial cannot take the root of a variable"
    cause = f"{atom.function[:40]}(…) is a function, and none is allowed here"
    # x(i) and x(i + 1) are more likely indices, and f(x + y) a function.
    is_factor = len(atom.argument) > 1 and any(atom.argument[-1][0])
    if is_factor and re.fullmatch(r"[^\W\d_fghFGH](?:_?[0-9]+)?", atom.function):
        cause += f"; if {atom.function} is a variable that multiplies the bracket, put * after it"
    return cause


def _sparse_terms(polynomial: fmpq_mpoly) -> GeneralTerms:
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
