"""Whether a decomposition into r terms is the only one, up to the order of its terms.

It is the only complex one with r or fewer terms, if any of these holds.

- Kruskal's condition in uniqueness.py. If rank Cat_k = r for some 2k < p, the points are
  independent in degree k, which gives it with the ranks r, r and 2.
- Some forms J vanish at the points of every such decomposition, and have no other zeros. A further
  zero would give r + 1 independent functionals on the multiples of J in degree d, if the r points
  are independent in degree d − 1. If rank Cat_k = r, its kernel is such a J. If the Koszul
  flattening u ↦ (z_a·u_b − z_b·u_a modulo that kernel) has rank r(n − 1), each of the r terms
  gives n − 1 of it, and so sends its kernel to 0: the minors of that kernel are such a J.

If r is the rank and f needs all its n variables, there are infinitely many if any of these holds.

- Some A ≠ 0 has exp(tA)·f = f. It moves a term, since the points span the space.
- The r·n unknowns outnumber the equations. Over C every component of the solutions then has
  positive dimension; over the reals so has this one, if the Jacobian has full rank there.
"""

from collections.abc import Iterator, Sequence
from itertools import combinations

from flint import ctx, fmpq, fmpq_mat, fmpq_mpoly

from starke_symbolic.algebra.contraction import MomentSystem
from starke_symbolic.algebra.forms import Form, ring
from starke_symbolic.algebra.ideals import apolar_forms, multiples
from starke_symbolic.algebra.matrices import kernel, pivots, rank, rank_at_least
from starke_symbolic.algebra.monomials import count_monomials, monomials, shifted
from starke_symbolic.algebra.numbers import enclose
from starke_symbolic.algebra.symmetries import symmetry_equations
from starke_symbolic.proof.extensions.ranks.uniqueness import are_independent, kruskal_plans
from starke_symbolic.proof.kernel.ranks.problem import RankProblem
from starke_symbolic.proof.kernel.ranks.witnesses import Term
from starke_symbolic.proof.kernel.reasons import Step

_BITS = 512
_MOST_ENTRIES = 300_000
"""A criterion that needs a larger matrix is not tried."""
_MOST_BALLS = 40_000


def why_unique(form: Form, terms: Sequence[Term]) -> Step | None:
    """A proof that no other complex decomposition is as short, or None if none is found.

    The terms are those that `check_decomposition` returned for this form.
    """
    size, order = len(terms), (form.degree - 1) // 2
    if size <= 1 or rank_at_least(form.catalecticant(order)) == size:
        return Step.of("unique_by_flattening", size=size, order=order)
    if form.degree <= 2:
        return None
    form, terms = _essential(form, terms)
    if size * form.dimension > count_monomials(form.dimension, form.degree):
        return None
    with ctx.workprec(_BITS):
        points = [[enclose(x) for x in term.point] for term in terms]
        for degrees, ranks in kruskal_plans(form, size):
            if all(are_independent(points, *pair) for pair in zip(degrees, ranks, strict=True)):
                return Step.of("unique_by_kruskal", degrees=degrees, ranks=ranks, size=size)
        for equations, least in _equations_of_the_points(form, size):
            for degree in range(least + 1, min(least + form.dimension, form.degree + 1) + 1):
                width = count_monomials(form.dimension, degree)
                height = len(equations) * count_monomials(form.dimension, degree - least)
                if (
                    height * width <= _MOST_ENTRIES
                    and width - rank_at_least(multiples(equations, form.dimension, degree)) <= size
                    and are_independent(points, degree - 1, size)
                ):
                    return Step.of("unique_zeros", size=size, degree=least)
    return None


def why_not_unique(problem: RankProblem, terms: Sequence[Term]) -> Step | None:
    """A proof that infinitely many are as short. The terms must number the rank."""
    if problem.form.degree <= 2:
        return Step.of("moved_by_symmetry") if len(terms) > 1 else None
    form, terms = _essential(problem.form, terms)
    unknowns, equations = len(terms) * form.dimension, count_monomials(form.dimension, form.degree)
    if unknowns > equations and (not problem.real or _has_full_rank(form, terms)):
        return Step.of("spare_unknowns", unknowns=unknowns, equations=equations, real=problem.real)
    # Multiples of the identity, which only scale f, are one solution.
    is_small = equations * form.dimension**2 <= _MOST_ENTRIES
    if is_small and rank(symmetry_equations(form)) < form.dimension**2:
        return Step.of("moved_by_symmetry")
    return None


def _essential(form: Form, terms: Sequence[Term]) -> tuple[Form, list[Term]]:
    """Without the variables that f does not need.

    In a shortest decomposition, or one that is unique without them, they follow from the others.
    """
    first = form.hankel(form.divisors(form.degree - 1), monomials(form.dimension, 1))
    kept = pivots(*first.rref())
    short = [Term(t.weight, tuple(t.point[i] for i in kept), t.is_real) for t in terms]
    return form.restricted(kept), short


def _equations_of_the_points(form: Form, size: int) -> Iterator[tuple[list[fmpq_mpoly], int]]:
    """Forms of one degree that vanish at the points of any decomposition so short."""
    dimension, order = form.dimension, form.degree // 2
    if count_monomials(dimension, order + 1) ** 2 * dimension > _MOST_ENTRIES:
        return
    for k in range(order, order + 2):
        if rank_at_least(form.catalecticant(k)) == size:
            yield apolar_forms(form, k), k
    rows, columns = monomials(dimension, form.degree - 1 - order), monomials(dimension, order)
    pairs = list(combinations(range(dimension), 2))
    if len(pairs) * len(rows) * dimension * len(columns) > _MOST_ENTRIES:
        return
    flattening = fmpq_mat(len(pairs) * len(rows), dimension * len(columns))
    blocks = [form.hankel([shifted(e, a) for e in rows], columns) for a in range(dimension)]
    for k, (a, b) in enumerate(pairs):
        for i in range(len(rows)):
            for j in range(len(columns)):
                flattening[k * len(rows) + i, b * len(columns) + j] = blocks[a][i, j]
                flattening[k * len(rows) + i, a * len(columns) + j] = -blocks[b][i, j]
    if rank_at_least(flattening) == size * (dimension - 1):
        space, minors = ring(dimension), []
        for vector in kernel(flattening):
            u = [
                space.from_dict(dict(zip(columns, vector[a * len(columns) :], strict=False)))
                for a in range(dimension)
            ]
            minors += [space.gen(a) * u[b] - space.gen(b) * u[a] for a, b in pairs]
        yield list(filter(None, minors)), order + 1


def _has_full_rank(form: Form, terms: Sequence[Term]) -> bool:
    """Nonzero weights only scale the Jacobian's columns. A binary form's is Hermite's matrix."""
    if form.dimension == 2:
        return True
    system, unknowns = MomentSystem(form, (fmpq(1),) * len(terms)), len(terms) * form.dimension
    if system.size * unknowns > _MOST_BALLS:
        return False
    with ctx.workprec(_BITS):
        slopes = system.jacobian([list(map(enclose, t.point)) for t in terms], range(unknowns))
        return (slopes * slopes.transpose()).det().abs_lower() > 0
