"""If the only complex decomposition into r terms is not allowed, then rank f > r.

Write p = a + b + c, and let k_a be a number such that any k_a of the points are independent in
degree a. By Kruskal's theorem, if k_a + k_b + k_c ≥ 2r + 2, no other decomposition has r or fewer
terms. Independence, and that a point is not real, are proved in ball arithmetic.
"""

from collections.abc import Sequence
from itertools import combinations
from math import comb

from flint import acb, acb_mat, ctx

from starke_symbolic import limits
from starke_symbolic.algebra.forms import Form
from starke_symbolic.algebra.numbers import PRECISIONS, enclose
from starke_symbolic.errors import CertificateError
from starke_symbolic.proof.kernel.ranks.decomposition import check_decomposition
from starke_symbolic.proof.kernel.ranks.problem import RankProblem
from starke_symbolic.proof.kernel.ranks.rules import Uniqueness
from starke_symbolic.proof.kernel.reasons import Bound, require

Triple = tuple[int, int, int]


def check_uniqueness(problem: RankProblem, rule: Uniqueness) -> Bound:
    require(not problem.form.domain.is_family, "a family's points cannot be enclosed")
    terms = check_decomposition(RankProblem(problem.form, real=False), rule.decomposition)
    size = len(terms)
    require_kruskal(problem.form, size, rule.degrees, rule.ranks)
    at_infinity = problem.affine and any(term.point[-1] == 0 for term in terms)
    for bits in PRECISIONS[:4]:
        with ctx.workprec(bits):
            points = [[enclose(x) for x in term.point] for term in terms]
            forbidden = at_infinity or (problem.real and any(map(_is_not_real, points)))
            pairs = set(zip(rule.degrees, rule.ranks, strict=True))
            if forbidden and all(are_independent(points, *pair) for pair in pairs):
                return Bound.by(
                    size + 1,
                    "uniqueness",
                    problem=problem,
                    rule=rule,
                    terms=terms,
                    at_infinity=at_infinity,
                    size=size,
                )
    raise CertificateError("the decomposition is allowed, or is not shown to be the only one")


def require_kruskal(form: Form, size: int, degrees: Triple, ranks: Triple) -> None:
    require(
        min(degrees) > 0 and sum(degrees) == form.degree,
        "Kruskal's three degrees must be positive and sum to the form's",
    )
    require(
        max(ranks) <= size and sum(ranks) >= 2 * size + 2,
        "the Kruskal ranks are too small to prove uniqueness",
    )
    limits.MATRIX_ENTRIES.enforce(sum(comb(size, k) * k * k for k in ranks))


def _is_not_real(point: Sequence[acb]) -> bool:
    """No multiple of the point is real."""
    return any((a * b.conjugate()).imag.abs_lower() > 0 for a, b in combinations(point, 2))


def are_independent(points: list[list[acb]], degree: int, count: int) -> bool:
    """The Gram matrix of the powers is that of the points, raised entry by entry."""
    inner = acb_mat(points) * acb_mat(points).conjugate().transpose()
    gram = [[entry**degree for entry in row] for row in inner.tolist()]
    return all(
        acb_mat([[gram[i][j] for j in subset] for i in subset]).det().abs_lower() > 0
        for subset in combinations(range(len(points)), count)
    )
