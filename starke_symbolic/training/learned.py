"""What a learner outputs, with its numbers settled for a result to keep."""

from collections.abc import Sequence
from dataclasses import dataclass

from starke_symbolic.algebra.monomials import Exponent
from starke_symbolic.algebra.numbers import Number
from starke_symbolic.model.learner import Learner
from starke_symbolic.training.data import Function, Sample
from starke_symbolic.training.minimize import minimize
from starke_symbolic.training.objective import Objective
from starke_symbolic.training.reals import ZERO
from starke_symbolic.training.settled import Rounded, settled
from starke_symbolic.training.uniqueness import second_minimizer

KEPT_DIGITS = 30
_NEARLY_ZERO = Rounded(ZERO)
_ZEROS = (ZERO, _NEARLY_ZERO)


@dataclass(frozen=True)
class Learned:
    """A polynomial plus a sum of terms weight·k(point, ·). No coefficient or weight is 0."""

    variables: tuple[str, ...]
    monomials: tuple[tuple[Exponent, Number], ...]
    terms: tuple[tuple[Number, tuple[Number, ...]], ...]
    is_trimmed: bool = False
    """Whether a term was left out that is only too small to be told from 0."""

    @staticmethod
    def of(function: Function, digits: int) -> "Learned":
        monomials = [(e, settled(c, digits)) for e, c in function.monomials.items()]
        weights = [(settled(weight, digits), point) for weight, point in function.terms]
        return Learned(
            function.variables,
            tuple((exponent, c) for exponent, c in monomials if c not in _ZEROS),
            tuple((w, tuple(settled(c, digits) for c in x)) for w, x in weights if w not in _ZEROS),
            _NEARLY_ZERO in [c for _, c in monomials] + [w for w, _ in weights],
        )


def learn(
    learner: Learner, samples: Sequence[Sample], variables: tuple[str, ...], digits: int
) -> tuple[Learned | None, Learned | None]:
    """A minimizer if there is one, and a second if there are more."""
    objective = Objective.of(learner, samples, Function(variables))
    if (found := minimize(objective)) is None:
        return None, None
    second = second_minimizer(objective, found)
    return (
        Learned.of(objective.function(found.hypothesis), digits),
        None if second is None else Learned.of(objective.function(second), digits),
    )
