"""The derivatives and the changes of coordinates that the apolar lengths are taken of."""

from typing import Any

from starke_symbolic.algebra.matrices import Rows, completed, unit_vector
from starke_symbolic.proof.kernel.ranks.colon import kept_ranks
from starke_symbolic.proof.kernel.ranks.operators import applied
from starke_symbolic.render.page import Math
from starke_symbolic.render.words import Objects


def ranks(at: Objects) -> tuple[int, ...]:
    return at.form.hilbert_function or (0,)


def along_last(at: Objects) -> Any:
    return at.form.derivative(unit_vector(at.form.dimension, at.form.dimension - 1))


def along_first(at: Objects) -> Any:
    return at.G.derivative(unit_vector(at.G.dimension, 0))


def applied_once(at: Objects) -> Any:
    return applied(at.operator, at.form)


def applied_twice(at: Objects) -> Any:
    return applied(at.operator, at.applied_once)


def basis(at: Objects) -> Rows:
    """The rule's directions come first."""
    directions = at.rule.directions if hasattr(at.rule, "directions") else (at.rule.direction,)
    return completed(directions, at.form.dimension)


def G(at: Objects) -> Any:
    return at.form.mapped(at.basis)


def marked_ranks(at: Objects) -> Any:
    return kept_ranks(at.G, at.count)


def last_c(at: Objects) -> int:
    return int(max(at.value - 1, 0) * (at.count - 1) + 1)


def direction(at: Objects) -> str:
    return f"({', '.join(map(str, at.rule.direction))})"


def root_counts(at: Objects) -> list[int | Math]:
    return [Math("∞") if count is None else count for count in at.zeros]


def firm_orders(at: Objects) -> list[int]:
    return [order for order, is_firm in enumerate(at.firm) if is_firm]
