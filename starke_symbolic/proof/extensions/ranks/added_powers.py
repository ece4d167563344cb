"""rank (f + c·yᵖ) ≥ rank f + 1, for p ≥ 2, c ≠ 0 and a variable y that f lacks; real or complex.

Take r terms w·(ℓ + a·y)ᵖ, with ℓ free of y. If one has a t ≠ a with w·tᵖ = c, put ℓ/(t − a) for y.
That term and c·yᵖ become equal, and cancel, which leaves f as a sum of r − 1 terms. Over C every
term has such a t. Over the reals Σ w·aᵖ = c. At even p, some w thus has the sign of c, and gives
two values of t. At odd p each term has one, and if all were equal to a, then r·c = c; so r = 1
and f = 0.
"""

from starke_symbolic.proof.kernel.ranks.lower import check_lower
from starke_symbolic.proof.kernel.ranks.problem import RankProblem
from starke_symbolic.proof.kernel.ranks.rules import AddedPowers
from starke_symbolic.proof.kernel.reasons import Bound, Step, require


def without_powers(problem: RankProblem, rule: AddedPowers) -> tuple[RankProblem, Step]:
    form, added = problem.form, set(rule.variables)
    others = [i for i in range(form.dimension) if i not in added]
    require(
        form.degree >= 2 and 0 < len(others) == form.dimension - len(rule.variables),
        "added powers need a degree of 2 or more, distinct variables, and a variable left over",
    )
    require(
        all([e[i] for e in form.moments if e[i]] == [form.degree] for i in added),
        "the variable of an added power must occur in that power, and nowhere else",
    )
    for i in added:
        form.domain.require_nonzero(form.restricted([i]).moment((form.degree,)))
    rest = RankProblem(form.restricted(others).narrowed(), problem.real)
    return rest, Step.of("added_powers", problem=problem, rule=rule)


def check_added_powers(problem: RankProblem, rule: AddedPowers) -> Bound:
    rest, step = without_powers(problem, rule)
    bound = check_lower(rest, rule.proof)
    return Bound(bound.value + len(rule.variables), (step, *bound.steps))
