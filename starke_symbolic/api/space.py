"""`space`: the teaching dimension of a whole hypothesis space."""

from dataclasses import astuple

from starke_symbolic import limits
from starke_symbolic.algebra.monomials import count_monomials
from starke_symbolic.parsing.learners import whole_number
from starke_symbolic.rank.generic import generic_rank, maximum_rank
from starke_symbolic.results.space import SpaceResult


def space(dimension: int, degree: int) -> SpaceResult:
    """The teaching dimension of all forms of one degree, for regularized square loss."""
    d, p = whole_number("dimension", dimension, 1), whole_number("degree", degree, 1)
    limits.VARIABLES.enforce(d)
    limits.DEGREE.enforce(p)
    real, over_complex = (astuple(maximum_rank(d, p, real=real)) for real in (True, False))
    return SpaceResult(d, p, generic_rank(d, p), count_monomials(d, p), *real, *over_complex)
