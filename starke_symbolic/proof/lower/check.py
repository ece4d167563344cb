"""From a proof of a lower bound to the rule that checks it."""

from collections.abc import Callable
from typing import Any

from starke_symbolic import limits
from starke_symbolic.proof.lower import rules
from starke_symbolic.proof.lower.finite_points import check_finite_points
from starke_symbolic.proof.lower.flattening import check_flattening
from starke_symbolic.proof.lower.real_roots import check_real_roots
from starke_symbolic.proof.lower.restriction import restrict
from starke_symbolic.proof.lower.sylvester import check_sylvester
from starke_symbolic.proof.problem import RankProblem
from starke_symbolic.proof.reasons import Bound

_CHECKS: dict[type, Callable[[RankProblem, Any], Bound]] = {
    rules.Flattening: check_flattening,
    rules.Sylvester: check_sylvester,
    rules.RealRoots: check_real_roots,
    rules.FinitePoints: check_finite_points,
}


def check_lower(problem: RankProblem, proof: rules.LowerProof, depth: int = 0) -> Bound:
    limits.NESTING.enforce(depth)
    if isinstance(proof, rules.Restriction):
        restricted, step = restrict(problem, proof)
        bound = check_lower(restricted, proof.proof, depth + 1)
        return Bound(bound.value, (step, *bound.steps))
    return _CHECKS[type(proof)](problem, proof)
