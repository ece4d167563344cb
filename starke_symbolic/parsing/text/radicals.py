"""Typed numbers and polynomials that may hold radicals and exp, such as 2^(1/3)*(4-sqrt(5))."""

from collections import defaultdict
from collections.abc import Sequence
from functools import reduce

from flint import fmpq
from lark import Token

from starke_symbolic import limits
from starke_symbolic.algebra.monomials import Exponent, enforce_size, product, shifted
from starke_symbolic.algebra.numbers import (
    ONE,
    ZERO,
    Algebraic,
    Number,
    enclose,
    exponential,
    is_plain_zero,
    radical,
    sign,
    simplified,
    total,
)
from starke_symbolic.algebra.roots import exact_value
from starke_symbolic.errors import InputError
from starke_symbolic.learners.functions import Function
from starke_symbolic.parsing.scalars import (
    enforce_digits,
    from_decimal,
    from_python,
    is_decimal,
    shown,
)
from starke_symbolic.parsing.text.grammar import Arithmetic, parse
from starke_symbolic.parsing.text.names import Variables, parse_polynomial
from starke_symbolic.parsing.text.pasted import fault
from starke_symbolic.parsing.text.polynomial_arithmetic import read_root
from starke_symbolic.parsing.text.readings import check_letters
from starke_symbolic.training.settled import rough

Coefficients = dict[Exponent, Number]

_DIGITS_OF_E = fmpq(43, 100)


class _RadicalArithmetic(Arithmetic[Coefficients]):
    def __init__(self, variables: Variables) -> None:
        self.variables, self.origin = variables, (0,) * len(variables.names)

    def constant(self, value: Number) -> Coefficients:
        return {self.origin: value}

    def as_rational(self, value: Coefficients) -> fmpq | None:
        number = self._number(value)
        return number if isinstance(number, fmpq) else None

    def name(self, token: Token) -> list[Coefficients]:
        if token == "E" and not self.origin:
            # This is how sympy writes exp(1).
            return [self.constant(exponential(ONE))]
        return [{shifted(self.origin, place): ONE} for place in self.variables.factors(token)]

    def root(self, token: Token) -> Coefficients:
        if isinstance(number := read_root(token), Algebraic) and not number.root.is_real:
            raise fault(token, "this root is not real")
        return self.constant(number)

    def is_variable(self, name: str) -> bool:
        return self.variables.find(name) is not None

    def add(self, values: list[Coefficients]) -> Coefficients:
        parts: defaultdict[Exponent, list[Number]] = defaultdict(list)
        for value in values:
            for exponent, coefficient in value.items():
                parts[exponent].append(coefficient)
        return {exponent: _bounded(total(numbers)) for exponent, numbers in parts.items()}

    def multiply(self, values: list[Coefficients]) -> Coefficients:
        def times(first: Coefficients, second: Coefficients) -> Coefficients:
            enforce_size(len(first) * len(second), len(self.origin))
            limits.DEGREE.enforce(max(map(sum, first)) + max(map(sum, second)))
            rows = [{product(e, f): a * b for f, b in second.items()} for e, a in first.items()]
            return self.add(rows)

        return reduce(times, values)

    def power(self, base: Coefficients, exponent: fmpq, place: Token | None) -> Coefficients:
        number, count = self._number(base), int(exponent.p)
        if number is None:
            if exponent.q != 1 or exponent < 0:
                raise fault(place, "a polynomial cannot divide by a variable or take its root")
            limits.DEGREE.enforce(count)
            return self.multiply([self.constant(ONE), *[base] * count])
        if is_plain_zero(number) and count < 0:
            raise fault(place, "division by 0")
        if exponent.q % 2 == 0 and sign(number) < 0:
            raise fault(place, "an even root of a negative number is not real")
        limits.DEGREE.enforce(int(exponent.q))
        if isinstance(number, fmpq):
            enforce_digits(number, count)
        else:
            limits.DEGREE.enforce(abs(count))
        return self.constant(_bounded(radical(number, int(exponent.q)) ** count))

    def call(self, function: str, argument: Coefficients, place: Token) -> Coefficients:
        if function != "exp" or (number := self._number(argument)) is None:
            raise fault(place, f"{function}(…) is not allowed here: only roots and exp of a number")
        limits.DIGITS.enforce(int((exact_value(rough(number)) * _DIGITS_OF_E).floor()))
        return self.constant(exponential(number))

    def _number(self, value: Coefficients) -> Number | None:
        return None if set(value) - {self.origin} else simplified(value.get(self.origin, ZERO))


def _bounded(number: Number) -> Number:
    if isinstance(number, fmpq):
        enforce_digits(number)
    elif (size := enclose(number).abs_lower()) > 1:
        limits.DIGITS.enforce(int(float(size.log_base(10))))
    return number


def read_real(value: object, what: str) -> Number:
    """A number, its text, or a sympy number. `what` names it in a message."""
    try:
        if getattr(value, "is_number", False) and not getattr(value, "is_Number", True):
            value = shown(value, None)
        if not isinstance(value, str):
            return from_python(value)
        if is_decimal(value):
            return from_decimal(value)
        return simplified(_RadicalArithmetic(Variables(())).evaluate(parse(value))[()])
    except InputError as error:
        raise error.at(what) from None


def read_radical_polynomial(text: str, variables: Sequence[str] | None) -> Function:
    tree, found = parse_polynomial(text, variables)
    coefficients = _RadicalArithmetic(found).evaluate(tree)
    if variables is None:
        check_letters(found.names, coefficients, text)
    return Function(found.names, {e: simplified(c) for e, c in coefficients.items() if sign(c)})
