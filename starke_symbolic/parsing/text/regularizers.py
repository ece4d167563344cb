"""Typed regularizers: sums of terms c·t^q and c·exp(k·t)."""

from collections import defaultdict
from functools import reduce
from itertools import product

from flint import fmpq
from lark import Token

from starke_symbolic import limits
from starke_symbolic.algebra.numbers import radical
from starke_symbolic.errors import InputError
from starke_symbolic.learners.regularizer import Regularizer
from starke_symbolic.parsing.penalties import advice
from starke_symbolic.parsing.scalars import enforce_digits, shown
from starke_symbolic.parsing.text.grammar import Arithmetic, parse
from starke_symbolic.parsing.text.pasted import fault

Terms = dict[tuple[fmpq, fmpq], fmpq]
"""The coefficient of t^q·exp(k·t), by (q, k)."""

_ZERO, _ONE = fmpq(0), fmpq(1)
_SUPPORTED = "a regularizer is a sum of terms c*t^q and c*exp(k*t)"


class _RegularizerArithmetic(Arithmetic[Terms]):
    def constant(self, value: fmpq) -> Terms:
        return {(_ZERO, _ZERO): value} if value else {}

    def as_rational(self, value: Terms) -> fmpq | None:
        return value.get((_ZERO, _ZERO), _ZERO) if set(value) <= {(_ZERO, _ZERO)} else None

    def name(self, token: Token) -> list[Terms]:
        if token != "t":
            cause = f"the only variable is t, the squared norm, and not {token[:40]}"
            raise fault(token, f"{cause}; name a symbol with --parameter")
        return [{(_ONE, _ZERO): _ONE}]

    def is_variable(self, name: str) -> bool:
        return name == "t"

    def add(self, values: list[Terms]) -> Terms:
        total: defaultdict[tuple[fmpq, fmpq], fmpq] = defaultdict(fmpq)
        for value in values:
            for key, coefficient in value.items():
                total[key] += coefficient
                enforce_digits(coefficient)
        limits.REGULARIZER_TERMS.enforce(len(total))
        return {key: coefficient for key, coefficient in total.items() if coefficient}

    def multiply(self, values: list[Terms]) -> Terms:
        def times(first: Terms, second: Terms) -> Terms:
            pairs = product(first.items(), second.items())
            return self.add([{(q + r, k + m): a * b} for ((q, k), a), ((r, m), b) in pairs])

        return reduce(times, values)

    def power(self, base: Terms, exponent: fmpq, place: Token | None) -> Terms:
        if len(base) == 1:
            (((q, k), coefficient),) = base.items()
            enforce_digits(coefficient, int(exponent.p))
            limits.DEGREE.enforce(int(exponent.q))
            if coefficient > 0 or exponent.q == 1:
                scaled = radical(coefficient ** int(exponent.p), int(exponent.q))
                if isinstance(scaled, fmpq):
                    return {(q * exponent, k * exponent): scaled}
        if exponent.q != 1 or exponent < 0:
            raise fault(place, _SUPPORTED if base else "division by 0")
        limits.DEGREE.enforce(int(exponent.p))
        return self.multiply([self.constant(_ONE), *[base] * int(exponent.p)])

    def call(self, function: str, argument: Terms, place: Token) -> Terms:
        if function != "exp" or set(argument) - {(_ONE, _ZERO)}:
            raise fault(place, f"{function}(…) is not supported: {_SUPPORTED}")
        return {(_ZERO, argument.get((_ONE, _ZERO), _ZERO)): _ONE}


def read_regularizer(given: object) -> Regularizer:
    """From text, 0, or a sympy expression in t."""
    if isinstance(given, Regularizer):
        return given
    try:
        terms = _RegularizerArithmetic().evaluate(parse(shown(given, None)))
        if any(q and k for q, k in terms):
            raise InputError(_SUPPORTED)
    except InputError as error:
        raise error.at("the regularizer") from None
    if set(terms) == {(_ZERO, _ZERO)} and terms[_ZERO, _ZERO] > 0:
        hint = advice("lambda", shown(given))
        raise InputError(f"the regularizer is a function, not a number. {hint}")
    ordered = sorted(terms.items())
    return Regularizer(
        tuple((q, c) for (q, k), c in ordered if not k), tuple((k, c) for (_, k), c in ordered if k)
    )
