"""One minimizer of an objective, if it has any."""

from starke_symbolic.training.hinge import minimize_hinge
from starke_symbolic.training.logistic import minimize_logistic
from starke_symbolic.training.objective import Minimizer, Objective
from starke_symbolic.training.rate import own_rate
from starke_symbolic.training.reals import ONE, ZERO, Real, sign
from starke_symbolic.training.simplex import cone_direction, rising_direction
from starke_symbolic.training.square import minimize_square

_SOLVERS = {"square": minimize_square, "hinge": minimize_hinge, "logistic": minimize_logistic}


def minimize(objective: Objective) -> Minimizer | None:
    """None if logistic loss can fall for ever, in a direction that separates the examples."""
    loss, free = objective.learner.loss, objective.width - objective.penalized
    if loss == "perceptron":
        return _minimize_perceptron(objective)
    if loss == "logistic" and rising_direction(objective.margin_rows, free) is not None:
        return None
    solver = _SOLVERS[loss]

    def squared_norm(rate: Real) -> Real:
        return objective.penalized_norm(solver(objective, rate).hypothesis)

    rate: Real | None = objective.learner.regularizer.linear_coefficient
    if rate is None:
        # If f = 0 is optimal at one rate it is at all of them, and Ω′(0) may be 0.
        rate = ONE
        if sign(squared_norm(ONE)):
            rate = own_rate(
                lambda guess: objective.slope(squared_norm(guess)),
                may_be_rational=loss != "logistic",
            )
    return solver(objective, rate)


def _minimize_perceptron(objective: Objective) -> Minimizer:
    """0 has no loss, so the minimizers are all that have none. A nonzero one says more."""
    rows, width = objective.margin_rows, objective.width
    values = rising_direction(rows, width) or cone_direction(rows, [], width)
    hypothesis = objective.from_values(values or [ZERO] * objective.width)
    return Minimizer(hypothesis, [ZERO] * len(objective.samples))
