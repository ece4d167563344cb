"""From a proof of a lower bound to the rule that checks it."""

from starke_symbolic import limits
from starke_symbolic.proof.kernel.ranks import rules
from starke_symbolic.proof.kernel.ranks.problem import RankProblem
from starke_symbolic.proof.kernel.reasons import Bound, require
from starke_symbolic.proof.kernel.tags import tag_of, theorem

_ONLY_OVER_Q = (
    rules.BaseLocus | rules.Conics | rules.Curvilinear | rules.Groebner | rules.QuadricPower
)
"""These factor or eliminate with FLINT. Every other rule is written for any domain."""


def check_lower(problem: RankProblem, proof: rules.LowerProof) -> Bound:
    _enforce_nesting(proof, 0)
    require(
        problem.form.is_rational or not isinstance(proof, _ONLY_OVER_Q),
        "this rule is only for a form with rational coefficients",
    )
    bound: Bound = theorem(tag_of(proof))(problem, proof)
    return bound


def _enforce_nesting(proof: object, depth: int) -> None:
    limits.NESTING.enforce(depth)
    for inner in getattr(proof, "proofs", [getattr(proof, "proof", None)]):
        if inner is not None:
            _enforce_nesting(inner, depth + 1)
