"""If system (6) with m terms has the Gröbner basis {1}, then rank f > m.

Over the complex numbers a weight is absorbed by its point, and a term may be 0. No coordinate is
fixed, so the system covers every decomposition into m or fewer terms.
"""

from starke_symbolic.algebra.groebner import reduced_basis
from starke_symbolic.algebra.power_sums import system
from starke_symbolic.proof.kernel.ranks.problem import RankProblem
from starke_symbolic.proof.kernel.ranks.rules import Groebner
from starke_symbolic.proof.kernel.reasons import Bound, require

MOST_UNKNOWNS = 9
_MOST_WORK = (150, 600, 2000)


def check_groebner(problem: RankProblem, rule: Groebner) -> Bound:
    require(
        0 < rule.terms * problem.form.dimension <= MOST_UNKNOWNS,
        f"a Gröbner refutation needs from 1 to {MOST_UNKNOWNS} unknowns",
    )
    basis = reduced_basis(system(problem.form, rule.terms), _MOST_WORK)
    require(
        basis is not None and any(member.is_one() for member in basis),
        f"the Gröbner basis for m = {rule.terms} is not shown to be {{1}}",
    )
    return Bound.by(rule.terms + 1, "groebner", problem=problem, rule=rule)
