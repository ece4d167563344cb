"""rank f ≥ al(∂f) − al(∂²f), for any directional derivative ∂.

∂ removes the terms at whose points it vanishes, and leaves a decomposition of ∂f at whose points
it does not; finite_points.py bounds the size of that. Both lengths are exact, as one is subtracted.
"""

from starke_symbolic.proof.kernel.ranks.directions import require_directions
from starke_symbolic.proof.kernel.ranks.problem import RankProblem
from starke_symbolic.proof.kernel.ranks.rules import Derivative
from starke_symbolic.proof.kernel.reasons import Bound


def check_derivative(problem: RankProblem, rule: Derivative) -> Bound:
    require_directions(problem.form, (rule.direction,))
    once = problem.form.derivative(rule.direction)
    first, second = once.apolar_length, once.derivative(rule.direction).apolar_length
    return Bound.by(
        first - second, "derivative", problem=problem, rule=rule, first=first, second=second
    )
