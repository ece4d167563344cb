"""A real binary form that is not a power has real rank at least its number of real linear factors.

The factors count with multiplicity.
"""

from starke_symbolic.algebra.binary import BinaryForm
from starke_symbolic.algebra.matrices import rank_at_least
from starke_symbolic.proof.kernel.ranks.problem import RankProblem
from starke_symbolic.proof.kernel.ranks.rules import RealRoots
from starke_symbolic.proof.kernel.reasons import Bound, require


def check_real_roots(problem: RankProblem, _rule: RealRoots) -> Bound:
    form = problem.form
    require(problem.real and form.dimension == 2, "counting real roots needs a real binary form")
    require(rank_at_least(form.catalecticant(1)) == 2, "counting real roots fails for a power")
    count = BinaryForm.of(form).real_root_count
    return Bound.by(count, "real_roots", problem=problem, count=count)
