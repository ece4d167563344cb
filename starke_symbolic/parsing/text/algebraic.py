"""Typed polynomials with algebraic coefficients: radicals, real or not, and CRootOf."""

from collections.abc import Callable

from flint import fmpq, fmpq_mpoly, fmpq_poly
from lark import Token

from starke_symbolic import limits
from starke_symbolic.algebra.discriminants import in_variable, univariate
from starke_symbolic.algebra.domains import Scalar, quotient
from starke_symbolic.algebra.forms import domain_of, ring, terms_over, value_at
from starke_symbolic.algebra.number_fields import (
    as_root,
    in_one_field,
    in_real_field,
    principal_root,
    value_of,
)
from starke_symbolic.algebra.numbers import ONE, ZERO, Algebraic, sign
from starke_symbolic.learners.targets import Polynomial, polynomial_of
from starke_symbolic.parsing.text.names import Variables
from starke_symbolic.parsing.text.pasted import fault
from starke_symbolic.parsing.text.polynomial_arithmetic import (
    TO_PARAMETER,
    PolynomialArithmetic,
    read_root,
)


class _LargerField(Exception):
    """A number has come up that the field does not hold."""

    def __init__(self, generator: Algebraic) -> None:
        self.generator = generator


class AlgebraicArithmetic(PolynomialArithmetic):
    """The generator a of a number field is one more variable, reduced by its polynomial."""

    def __init__(self, variables: Variables, generator: Scalar) -> None:
        super().__init__(variables)
        self.generator, self.ring = generator, ring(self.dimension + 1)
        self.generators = self.ring.gens()
        minimal = fmpq_poly(list(as_root(generator).polynomial))
        self.modulus = in_variable(minimal, self.generators[-1])

    def target(self, value: fmpq_mpoly) -> Polynomial:
        parts = terms_over(value, domain_of([self.generator]))
        exponents = sorted(parts, key=lambda e: (sum(e), e), reverse=True)
        coefficients = in_real_field([parts[e] for e in exponents])
        return polynomial_of(self.variables.names, zip(exponents, coefficients, strict=True))

    def number(self, value: Scalar) -> fmpq_mpoly:
        generator, image = in_one_field([self.generator, value])
        if domain_of([generator, image]).generator != self.generator:
            raise _LargerField(domain_of([generator, image]).generator)
        return in_variable(quotient(image)[0], self.generators[-1])

    def root(self, token: Token) -> fmpq_mpoly:
        return self.number(read_root(token))

    def multiply(self, values: list[fmpq_mpoly]) -> fmpq_mpoly:
        product = values[0]
        for value in values[1:]:
            product = self._times(product, value) % self.modulus
        return product

    def power(
        self, base: fmpq_mpoly, exponent: fmpq, place: Token | None, *, principal: bool = False
    ) -> fmpq_mpoly:
        """An odd root of a negative number is the real one, unless the principal one is asked."""
        if any(degree > 0 for degree in base.degrees()[:-1]):
            if exponent.q != 1:
                raise fault(place, "a polynomial cannot take the root of a variable")
        elif base and (exponent.q != 1 or exponent < 0):
            number = value_of(root := as_root(value_at(univariate(base), self.generator)))
            limits.FIELD_DEGREE.enforce(int(exponent.q))
            side = sign(number) if root.is_real and exponent.q % 2 and not principal else 1
            number = principal_root(number * side, int(exponent.q)) * side
            base, exponent = self.number(ONE / number if exponent < 0 else number), abs(exponent)
        return super().power(base, fmpq(exponent.p), place) % self.modulus

    def call(self, function: str, argument: fmpq_mpoly, place: Token) -> fmpq_mpoly:
        if not any(degree > 0 for degree in argument.degrees()[:-1]):
            raise fault(place, f"{function[:40]}(…) is no root of a number. {TO_PARAMETER}")
        return super().call(function, argument, place)


def in_number_field(
    variables: Variables, evaluate: Callable[[AlgebraicArithmetic], fmpq_mpoly]
) -> Polynomial:
    """Each new start at least doubles the field's degree, so there are few."""
    generator: Scalar = ZERO
    while True:
        arithmetic = AlgebraicArithmetic(variables, generator)
        try:
            return arithmetic.target(evaluate(arithmetic))
        except _LargerField as larger:
            generator = larger.generator
