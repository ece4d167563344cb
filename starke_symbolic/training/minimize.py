"""One minimizer of an objective, if it has any.

A regularizer that is not linear acts, at the minimizer, like the linear one of the same slope.
Let f_μ minimize the objective with Ω(t) = μt. The learner outputs f_μ for the μ that equals
g(μ) = Ω′(‖f_μ‖²). Since g never rises, that μ lies between ν and g(ν) for every ν.
"""

from collections.abc import Callable, Sequence
from functools import partial

from flint import arb, ctx, fmpq

from starke_symbolic.algebra.numbers import ONE, ZERO, Number, computed, enclose, enclosures, sign
from starke_symbolic.algebra.real_matrices import scaled
from starke_symbolic.algebra.roots import ends, exact_value, simplest_between
from starke_symbolic.effort import report
from starke_symbolic.errors import InputError, UndecidedError
from starke_symbolic.learners.functions import Function, RealExample
from starke_symbolic.learners.learner import Learner
from starke_symbolic.learners.loss_families import PiecewiseLoss, SmoothLoss
from starke_symbolic.learners.objective import Objective
from starke_symbolic.training.minimizer import Minimizer, second_minimizer
from starke_symbolic.training.newton import minimize_smooth
from starke_symbolic.training.piecewise import minimize_piecewise
from starke_symbolic.training.settled import Learned
from starke_symbolic.training.simplex import cone_direction, rising_direction

_Solver = Callable[[Objective, Number], Minimizer]
_SOLVERS: dict[type, _Solver] = {
    PiecewiseLoss: minimize_piecewise,
    SmoothLoss: minimize_smooth,
}
_GUESS_BITS = 128
_SIMPLE_BITS = 40
_MOST_STEPS = 400


def solver_for(learner: Learner) -> _Solver:
    for family, solver in _SOLVERS.items():
        if isinstance(learner.loss, family):
            return solver
    raise InputError(f"no theorem covers {learner.loss_name} loss")


def minimize(objective: Objective) -> Minimizer | None:
    """None if a smooth loss can fall for ever, in a direction that separates the examples."""
    loss, regularizer = objective.learner.loss, objective.learner.regularizer
    solver, free = solver_for(objective.learner), objective.width - objective.penalized
    margins = (scaled(r, s.y) for r, s in zip(objective.free_rows, objective.samples, strict=True))
    if loss.learns_direction:
        # 0 has no loss, so the minimizers are all that have none. A nonzero one says more.
        rows = list(margins)
        values = rising_direction(rows, free) or cone_direction(rows, [], free) or [ZERO] * free
        return Minimizer(objective.from_values(values), [ZERO] * len(rows))
    if isinstance(loss, SmoothLoss) and rising_direction(list(margins), free) is not None:
        return None

    def squared_norm(rate: Number) -> Number:
        return objective.penalized_norm(solver(objective, rate).hypothesis)

    rate: Number | None = regularizer.linear_coefficient
    if rate is None:
        # If f = 0 is optimal at one rate it is at all of them, and Ω′(0) may be 0.
        rate = ONE
        if sign(squared_norm(ONE)):
            rate = _own_rate(
                lambda guess: regularizer.slope(squared_norm(guess)),
                may_be_rational=isinstance(loss, PiecewiseLoss),
            )
    return solver(objective, rate)


def _own_rate(slope_at: Callable[[fmpq], Number], *, may_be_rational: bool) -> Number:
    """The fixed point of g, which must be positive."""
    rate = computed(partial(_enclosure, slope_at, [arb(0)]))
    if may_be_rational:
        with ctx.workprec(_GUESS_BITS):
            low, high = ends(enclose(rate).real * arb(1, arb((1, -_GUESS_BITS))))
        guess = simplest_between(low, high)
        if guess.height_bits() <= _SIMPLE_BITS and not sign(slope_at(guess) - guess):
            return guess
    return rate


def _enclosure(slope_at: Callable[[fmpq], Number], start: list[arb]) -> arb:
    """The secant method on s = log μ, kept inside a bracket. `start` keeps the best s so far."""
    bits = ctx.prec
    with ctx.workprec(bits + 64):
        s, below, above, earlier = start[0], arb("-inf"), arb("inf"), None
        for count in range(_MOST_STEPS):
            report("finding the regularizer's slope at the minimizer")
            rate = s.exp().mid()
            slope = _tight(slope_at(exact_value(rate)))
            error = (slope.log() - s).mid()
            if abs(error) < arb((1, -bits)):
                start[0] = s
                return rate.union(slope)
            below, above = (s, above) if error > 0 else (below, s)
            guess = s + error
            if earlier is not None:
                guess = s - error * (s - earlier[0]) / (error - earlier[1])
            earlier = s, error
            if not (below.is_finite() and above.is_finite()):
                s += error.sgn() * abs(error * 2**count).min(arb(2**count))
            elif below < guess < above and (count % 3 or abs(error) < 1e-3):
                s = guess
            else:
                s = (below + above) / 2
            s = s.mid()
    raise UndecidedError("the regularizer's slope at the minimizer could not be enclosed")


def _tight(number: Number) -> arb:
    """Of a positive number."""
    for ball in enclosures(number, 2 * ctx.prec):
        if ball.rel_accuracy_bits() >= ctx.prec:
            return ball.real
    raise UndecidedError("the regularizer's slope at the minimizer could not be enclosed")


def learn(
    learner: Learner, samples: Sequence[RealExample], variables: tuple[str, ...], digits: int
) -> tuple[Learned | None, Learned | None]:
    """A minimizer if there is one, and a second if there are more."""
    objective = Objective.of(learner, samples, Function(variables))
    found = minimize(objective)
    if found is None:
        return None, None
    second = second_minimizer(objective, found)
    return (
        Learned.of(objective.function(found.hypothesis), digits),
        None if second is None else Learned.of(objective.function(second), digits),
    )
