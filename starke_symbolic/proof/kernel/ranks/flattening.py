"""rank f ≥ rank Cat_k(f), for every k.

Cat_k is linear in f, and has rank 1 on a power. A rank modulo a prime is no larger than the true
one, so it is safe here.
"""

from starke_symbolic.algebra.matrices import rank_at_least
from starke_symbolic.proof.kernel.ranks.problem import RankProblem
from starke_symbolic.proof.kernel.ranks.rules import Flattening
from starke_symbolic.proof.kernel.reasons import Bound, require


def check_flattening(problem: RankProblem, rule: Flattening) -> Bound:
    require(0 <= rule.order <= problem.form.degree, "a flattening's order exceeds the degree")
    rank = rank_at_least(problem.form.catalecticant(rule.order))
    if rank == 0:
        return Bound.by(0, "no_count")
    if rank == 1:
        return Bound.by(1, "nonzero", problem=problem)
    return Bound.by(rank, "flattening", problem=problem, rule=rule, rank=rank)
