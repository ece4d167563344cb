"""What a learner outputs, with its numbers settled for a result to keep."""

from collections.abc import Sequence
from dataclasses import dataclass

from starke_symbolic.algebra.monomials import Exponent
from starke_symbolic.algebra.numbers import Number
from starke_symbolic.model.learner import Learner
from starke_symbolic.training.data import Function, Sample
from starke_symbolic.training.minimize import minimize
from starke_symbolic.training.objective import Objective
from starke_symbolic.training.settled import settled
from starke_symbolic.training.uniqueness import second_minimizer

KEPT_DIGITS = 30


@dataclass(frozen=True)
class Learned:
    """A polynomial plus a sum of terms weight·k(point, ·). No coefficient or weight is 0."""

    variables: tuple[str, ...]
    monomials: tuple[tuple[Exponent, Number], ...]
    terms: tuple[tuple[Number, tuple[Number, ...]], ...]

    @staticmethod
    def of(function: Function, digits: int) -> "Learned":
        monomials = [(e, settled(c, digits)) for e, c in function.monomials.items()]
        weights = [(settled(weight, digits), point) for weight, point in function.terms]
        return Learned(
            function.variables,
            tuple((exponent, c) for exponent, c in monomials if c != 0),
            tuple((w, tuple(settled(c, digits) for c in x)) for w, x in weights if w != 0),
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
