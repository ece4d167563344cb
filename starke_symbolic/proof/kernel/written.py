"""Numbers as a certificate holds them.

A *written* number is a rational, an operation and its arguments in a list, or
an object that gives a root of a polynomial and coefficients of that root's powers.
"""

from abc import ABC
from typing import TYPE_CHECKING, Any, TypeAlias

from flint import fmpq

from starke_symbolic import limits
from starke_symbolic.algebra.numbers import (
    Algebraic,
    Enclosed,
    Formula,
    Number,
    dot,
    enclose,
    exponential,
    radical,
    sign,
)

if TYPE_CHECKING:
    Written: TypeAlias = Number
else:

    class Written(ABC):  # noqa: B024
        """msgspec cannot decode a union of custom types, so this one class stands for `Number`."""

    Written.register(fmpq)
    Written.register(Enclosed)


def write(number: Number) -> Any:
    if isinstance(number, Algebraic):
        # msgspec writes a dataclass as an object.
        return number
    if not isinstance(number, Formula):
        assert isinstance(number, fmpq)
        return str(number)
    detail = [] if number.detail is None else [str(number.detail)]
    return [number.kind, *map(write, number.arguments), *detail]


def read_operation(name: object, arguments: list[Number]) -> Number:
    """Raises ValueError unless the result is a real number."""
    match name, arguments:
        case "dot", _ if len(arguments) % 2 == 0:
            value = dot(arguments[::2], arguments[1::2])
        case "exp", [exponent]:
            value = exponential(exponent)
        case "power", [base, fmpq() as power] if sign(base) > 0 or (sign(base) and power.q == 1):
            limits.DEGREE.enforce(int(max(abs(power.p), power.q)))
            value = radical(base, int(power.q)) ** int(power.p)
        case _:
            raise ValueError("Expected dot, exp or power, with arguments that give a real number")
    size = value.height_bits() if isinstance(value, fmpq) else abs(enclose(value)).log_base(2)
    if size > 4 * limits.CERTIFICATE_DIGITS.most:
        limits.CERTIFICATE_DIGITS.enforce(limits.CERTIFICATE_DIGITS.most + 1)
    return value
