"""What the bounds from the examples' shares display."""

from typing import Any

from flint import fmpq

from starke_symbolic.algebra.binary import BinarySpace
from starke_symbolic.algebra.decimals import decimal
from starke_symbolic.algebra.forms import Form
from starke_symbolic.proof.extensions.teaching.factors import BITS
from starke_symbolic.render.page import Math
from starke_symbolic.render.words import Objects

_NOISE = fmpq(1, 2 ** (BITS - 100))
"""The midpoint of a ball around 0 is no larger."""


def too_few(at: Objects) -> int:
    return int(at.bound - 1)


def largest_share(at: Objects) -> Any:
    return max(at.shares, key=lambda share: float(decimal(share, 15)))


def apolar_spaces(at: Objects) -> list[BinarySpace]:
    spaces = (BinarySpace.apolar(at.form, degree) for degree in range(1, at.bound))
    return [space for space in spaces if space.basis]


def jacobian_form(at: Objects) -> Form:
    return Form.from_terms(3, 3, at.jacobian)


def rounded(number: fmpq) -> Math:
    return Math(decimal(number if abs(number) > _NOISE else fmpq(0), 12))


def rounded_factor(at: Objects) -> list[Math]:
    return list(map(rounded, at.factor))


def moment_matrix(at: Objects) -> list[list[Math]]:
    size = len(at.moments) // 2 + 1
    return [list(map(rounded, at.moments[i : i + size])) for i in range(size)]
