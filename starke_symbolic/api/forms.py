"""The target of a verb that takes a form and no learner."""

from collections.abc import Sequence
from typing import Any

from flint import fmpq

from starke_symbolic import limits
from starke_symbolic.errors import InputError
from starke_symbolic.learners.kernels import PolynomialKernel
from starke_symbolic.learners.targets import Polynomial
from starke_symbolic.parsing.learners import whole_number
from starke_symbolic.rank.parts import Parts, own_terms
from starke_symbolic.tasks.targets import read_target


def read_form(
    given: Any, variables: str | Sequence[object] | None, weights: Any, degree: int | None
) -> tuple[Polynomial, Parts]:
    """The polynomial, and its own terms if it was given as points."""
    target = read_target(given, variables, weights)
    degree = None if degree is None else whole_number("degree", degree, 0)
    limits.DEGREE.enforce(degree or 0)
    if isinstance(target, Polynomial):
        if degree is not None and target.terms and degree != target.degree:
            raise InputError(f"the target has degree {target.degree}, not {degree}")
        return target, ()
    if degree is None:
        raise InputError(
            "a table's rows are points, which stand for a sum of powers; give the degree of those "
            "powers. If it is the matrix A of a quadratic form, give the polynomial xᵀAx instead"
        )
    kernel = PolynomialKernel(whole_number("degree", degree, 1), fmpq(1), fmpq(0))
    return kernel.expand(target), own_terms(target, kernel)
