"""A leaf by classes, for a quadratic f and a class that has no example to spare.

Let f have the matrix A in the kernel's norm, with r₊ positive eigenvalues. Let the class + have
just r₊ examples, whose terms sum to V·Vᵀ. Scale the rows of V by |λ|^(−1/2), for the eigenvalues λ
of A, to get W₊ and W₋. Then V·Vᵀ − A ⪰ 0 gives W₊W₊ᵀ ⪰ I and W₊ᵀW₊ − W₋ᵀW₋ ⪰ I. If no negative λ is
larger in size than a positive one, it follows that tr(A·V·Vᵀ) ≥ Σ λ₊². So over that class Σ u·f(x)
≥ Ω*·Σ λ₊², and any `extra` ≥ 0 times this may be added to a pairing. The same holds for the class
−.
"""

from collections.abc import Sequence
from itertools import pairwise

from flint import arb, fmpq, fmpq_mat, fmpq_poly

from starke_symbolic import limits
from starke_symbolic.algebra.inertia import inertia, roots_beyond
from starke_symbolic.algebra.numbers import ZERO, dot
from starke_symbolic.algebra.roots import ends, points_between_roots, real_roots
from starke_symbolic.learners.targets import Polynomial
from starke_symbolic.proof.kernel.ranks.congruence import moment_matrix
from starke_symbolic.proof.kernel.reasons import Fewest, Step, require
from starke_symbolic.proof.kernel.teaching.classes import SIDES, LabelClasses
from starke_symbolic.proof.kernel.teaching.condition import Condition
from starke_symbolic.proof.kernel.teaching.pairing import FREE, Cells, CountRanges, Paired, fewest
from starke_symbolic.proof.kernel.teaching.parts import Uneven
from starke_symbolic.proof.kernel.teaching.supply import most_supplied


def check_uneven(cells: Cells, counts: CountRanges, leaf: Uneven) -> Fewest:
    require(isinstance(cells, LabelClasses), "a class's least share needs cells by class")
    assert isinstance(cells, LabelClasses)
    require(type(cells.condition.target) is Polynomial, "least shares need rational coefficients")
    shares = least_shares(cells.condition)
    for cell, (extra, share) in enumerate(zip(leaf.extra, shares, strict=True)):
        if extra:
            require(extra > 0 and share is not None, "a class has no least share")
            fewest_possible = inertia(moment_matrix(cells.condition.form))[cell]
            require(counts.get(cell, FREE)[1] <= fewest_possible, "a class has examples to spare")
    paired = steeper(cells, leaf, shares)
    bound = fewest(counts, paired)
    step = cells.step(leaf.h, paired, counts, bound)
    return Fewest(bound, (Step(step.lemma, {**step.objects, "extra": leaf.extra}),))


def least_shares(condition: Condition) -> list[fmpq | None]:
    """For each class, a rational no more than its Σ λ², where the lemma applies."""
    if type(condition.target) is not Polynomial or condition.form.degree != 2:
        return [None, None]
    eigenvalues = operator(condition).charpoly()
    sums = (least_square_sum(eigenvalues(fmpq_poly([0, side]))) for side in SIDES)
    return [None if ball is None else ends(ball)[0] for ball in sums]


def steeper(cells: LabelClasses, leaf: Uneven, shares: Sequence[fmpq | None]) -> Paired:
    condition, (slope, shift) = cells.condition, leaf.h
    added = dot(leaf.extra, [share or ZERO for share in shares])
    gains = [
        most_supplied(condition.learner, side, slope + e, shift - e * condition.bias, cells.span)
        for side, e in zip(SIDES, leaf.extra, strict=True)
    ]
    return Paired(cells.needed(leaf.h) + condition.omega_star * added, gains)


def _inverse_metric(condition: Condition) -> fmpq_mat:
    kernel, size = condition.learner.polynomial_kernel, condition.problem.form.dimension
    scales = [kernel.gamma] * (size - kernel.is_affine) + [kernel.coef0] * kernel.is_affine
    return fmpq_mat([[scales[i] * (i == j) for j in range(size)] for i in range(size)])


def operator(condition: Condition) -> fmpq_mat:
    """A quadratic as a map that is symmetric in the kernel's norm."""
    limits.MATRIX_ENTRIES.enforce(condition.problem.form.dimension**3)
    return moment_matrix(condition.problem.form) * _inverse_metric(condition).inv()


def least_square_sum(eigenvalues: fmpq_poly) -> arb | None:
    """Σ λ₊², if no negative root is larger in size than a positive one. The roots are real."""
    mirrored = eigenvalues(fmpq_poly([0, -1]))
    gaps = [t for t in points_between_roots(eigenvalues * mirrored * fmpq_poly([0, 1])) if t > 0]
    count = roots_beyond(eigenvalues, ZERO)[0]
    # One size of a root lies between two neighbours, so a tie is seen exactly.
    for below, above in pairwise(gaps):
        if roots_beyond(eigenvalues, below)[0] == count > roots_beyond(eigenvalues, above)[0]:
            if roots_beyond(mirrored, above)[0]:
                return None
            roots = real_roots(eigenvalues)
            return sum((root * root * times for root, times in roots if root > 0), arb(0))
    return None
