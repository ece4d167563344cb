"""A linear map A sends a decomposition of f, with points xᵢ, to one with points A·xᵢ.

So a lower bound for the image holds for f. The last coordinates of the points stay nonzero if
the last row of A is (0, …, 0, 1); otherwise that condition is dropped.
"""

from starke_symbolic.algebra.matrices import unit_vector
from starke_symbolic.proof.kernel.ranks.lower import check_lower
from starke_symbolic.proof.kernel.ranks.problem import RankProblem
from starke_symbolic.proof.kernel.ranks.rules import Restriction
from starke_symbolic.proof.kernel.reasons import Bound, Step, require


def restrict(problem: RankProblem, rule: Restriction) -> tuple[RankProblem, Step]:
    dimension, rows = problem.form.dimension, rule.matrix
    require(
        0 < len(rows) <= dimension and all(len(row) == dimension for row in rows),
        "a restriction's matrix does not fit the form",
    )
    affine = problem.affine and rows[-1] == unit_vector(dimension, dimension - 1)
    return RankProblem(problem.form.mapped(rows), problem.real, affine), Step.of(
        "restriction", problem=problem, rule=rule, rows=rows
    )


def check_restriction(problem: RankProblem, rule: Restriction) -> Bound:
    image, step = restrict(problem, rule)
    return check_lower(image, rule.proof).after(step)
