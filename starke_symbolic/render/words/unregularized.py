"""The features of the examples that pin, and the factors of a target that keep one sign."""

from collections.abc import Iterator
from typing import Any

from flint import fmpq, fmpq_mat

from starke_symbolic.algebra.forms import Form
from starke_symbolic.algebra.numbers import ONE
from starke_symbolic.proof.extensions.teaching.one_sign import factors, one_signed_degree
from starke_symbolic.proof.kernel.teaching.space import Space
from starke_symbolic.render.words import Objects
from starke_symbolic.render.words.displays import polynomial

_MOST_SOLVED = 12


def space(at: Objects) -> Space:
    return Space.of(at.certificate.target, at.learner)


def pin_both_ways(at: Objects) -> bool:
    return bool(at.used) and all(len(at.examples[i].pins) == 2 for i in at.used)


def used_multipliers(at: Objects) -> tuple[Any, ...]:
    return tuple(at.multipliers[i] for i in at.used)


def features(at: Objects) -> fmpq_mat | None:
    """None where a reader could not check the matrix, or the setting has not defined it."""
    points = [at.examples[i].x for i in at.used]
    is_rational = all(isinstance(x, fmpq) for point in points for x in point)
    if len(points) > _MOST_SOLVED or not is_rational or not hasattr(at.certificate, "lower"):
        return None
    return space(at).feature_matrix(points)


def feature_names(at: Objects) -> tuple[Any, ...]:
    forms = (Form.from_terms(len(e), sum(e), [(e, ONE)]) for e in at.space.exponents)
    return tuple(map(polynomial, forms))


def signed_factors(at: Objects) -> Iterator[dict[str, Any]]:
    for factor, power in factors(at.space.form):
        yield {"factor": factor, "power": power, "part": one_signed_degree(factor, at.cell_degree)}
