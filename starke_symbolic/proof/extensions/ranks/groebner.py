"""If system (6) with m terms has the Gröbner basis {1}, then rank f > m.

Over the complex numbers a weight is absorbed by its point, and a term may be 0. No coordinate is
fixed, so the system covers every decomposition into m or fewer terms.
"""

from starke_symbolic import limits
from starke_symbolic.algebra.groebner import reduced_basis, system
from starke_symbolic.proof.kernel.ranks.problem import RankProblem
from starke_symbolic.proof.kernel.ranks.rules import Groebner
from starke_symbolic.proof.kernel.reasons import Bound, require


def check_groebner(problem: RankProblem, rule: Groebner) -> Bound:
    require(rule.terms > 0, "a Gröbner refutation needs at least one term")
    limits.GROEBNER_UNKNOWNS.enforce(rule.terms * problem.form.dimension)
    most = (limits.GROEBNER_MEMBERS.most, limits.GROEBNER_TERMS.most, limits.GROEBNER_BITS.most)
    basis = reduced_basis(system(problem.form, rule.terms), most)
    require(
        basis is not None and any(member.is_one() for member in basis),
        f"the Gröbner basis for m = {rule.terms} is not shown to be {{1}}",
    )
    return Bound.by(rule.terms + 1, "groebner", problem=problem, rule=rule)
