"""Both bounds on the rank of a quadratic, a binary form or a ternary cubic, over any field.

Setting the inessential variables to 0 changes no rank. A form of degree 1 or 2 has the rank of its
matrix. If points must be finite and none in the matrix's column space is, it takes the bound of
kernel/ranks/operators.py: subtract one finite term, and the rest has finite points.
"""

from dataclasses import replace

from starke_symbolic.proof.extensions.fields.binary import binary_ranks
from starke_symbolic.proof.extensions.fields.cubics import cubic_ranks
from starke_symbolic.proof.kernel.ranks import rules
from starke_symbolic.proof.kernel.ranks.flattening import check_flattening
from starke_symbolic.proof.kernel.ranks.lower import check_lower
from starke_symbolic.proof.kernel.ranks.operators import check_finite_points
from starke_symbolic.proof.kernel.ranks.problem import RankProblem
from starke_symbolic.proof.kernel.reasons import Bound, Step, require


def require_real(problem: RankProblem) -> None:
    require(
        problem.form.domain.is_real or not problem.real,
        "a form whose coefficients are not real has no real rank",
    )


def essential(problem: RankProblem) -> RankProblem:
    """For a form that is not identically 0. An affine problem keeps its last variable."""
    kept = problem.form.essential_basis(keep_last=problem.affine)
    return replace(problem, form=problem.form.restricted(list(kept)).narrowed())


def classify(problem: RankProblem, rule: rules.Classification) -> tuple[Bound, int | None] | None:
    """None for a form of any other kind."""
    require_real(problem)
    if problem.form.degree <= 2 or not problem.form.moments:
        if problem.affine:
            lower = check_finite_points(problem, rules.FinitePoints())
        else:
            lower = check_flattening(problem, rules.Flattening(1))
        return lower, lower.value
    core = essential(problem)
    if core.form.dimension == 1:
        return Bound.by(1, "nonzero", problem=problem), 1
    if core.form.dimension == 2:
        lower, upper = binary_ranks(core, rule)
        return _about(problem, lower), upper
    if (core.form.degree, core.form.dimension, len(core.form.divisors(1))) != (3, 3, 3):
        return None
    lower, most = cubic_ranks(core)
    return _about(problem, lower), most


def _about(whole: RankProblem, bound: Bound) -> Bound:
    """Its steps are about the essential variables of this problem."""
    return Bound(
        bound.value, tuple(Step.of(s.lemma, whole=whole, **s.objects) for s in bound.steps)
    )


def check_classification(problem: RankProblem, rule: rules.Classification) -> Bound:
    found = classify(problem, rule)
    require(found is not None, "the form is no quadratic, binary form or ternary cubic")
    assert found is not None
    return found[0]


def without_factor(problem: RankProblem) -> tuple[RankProblem, Step]:
    """A nonzero factor changes no rank."""
    require_real(problem)
    parts = problem.form.rational_parts()
    require(len(parts) == 1, "the form is no multiple of a rational one")
    factor, rational = parts[0]
    problem.form.domain.require_nonzero(factor)
    rest = replace(problem, form=rational)
    return rest, Step.of("rational_multiple", problem=problem, factor=factor, rest=rest)


def check_rational_multiple(problem: RankProblem, rule: rules.RationalMultiple) -> Bound:
    rational, step = without_factor(problem)
    return check_lower(rational, rule.proof).after(step)
