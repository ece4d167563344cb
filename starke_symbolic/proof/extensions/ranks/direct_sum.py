"""If f = f₁ + … + f_m in disjoint variables, rank f ≥ min(rank Cat_k + 1, Σ rank fᵢ), for k ≥ 2.

A decomposition as short as rank Cat_k has its points among the zeros of the kernel of Cat_k. That
holds every monomial that mixes two summands, so each point belongs to one summand.
"""

from starke_symbolic.algebra.matrices import rank_at_least
from starke_symbolic.proof.kernel.ranks.lower import check_lower
from starke_symbolic.proof.kernel.ranks.problem import RankProblem
from starke_symbolic.proof.kernel.ranks.rules import DirectSum
from starke_symbolic.proof.kernel.reasons import Bound, Step, require


def summands(problem: RankProblem, rule: DirectSum) -> list[RankProblem]:
    form = problem.form
    require(2 <= rule.order <= form.degree, "a direct sum's order is out of range")
    require(
        len(rule.blocks) == len(rule.proofs) > 1
        and all(rule.blocks)
        and sorted(i for block in rule.blocks for i in block) == list(range(form.dimension)),
        "a direct sum needs a partition of the variables, and a proof for each block",
    )
    parts = [form.restricted(block) for block in rule.blocks]
    require(
        sum(len(part.moments) for part in parts) == len(form.moments),
        "a monomial mixes two blocks of a direct sum",
    )
    return [RankProblem(part.narrowed(), problem.real) for part in parts]


def check_direct_sum(problem: RankProblem, rule: DirectSum) -> Bound:
    bounds = list(map(check_lower, summands(problem, rule), rule.proofs))
    size = rank_at_least(problem.form.catalecticant(rule.order))
    total = sum(bound.value for bound in bounds)
    steps = [
        Step.of(
            "direct_sum", problem=problem, rule=rule, size=size, bounds=[b.value for b in bounds]
        )
    ]
    for number, bound in enumerate(bounds, 1):
        steps += [Step.of("summand", number=number, step=step) for step in bound.steps]
    return Bound(min(size + 1, total), tuple(steps))
