"""The rank of a binary form of degree p over any field, size by size.

By Sylvester's theorem (see kernel/ranks/sylvester.py), r terms do exactly when an apolar form of
degree r has distinct roots that the problem allows. Every apolar form has their common factor. The
rest has no common root, so a general member's roots are distinct and miss any given points.

Over the reals, that moving part needs a member whose roots are all real. Unless f is a power, f has
rank at most p, and at least its number of real roots (Reznick, On the length of binary forms). For
p ≥ 3 its rank is p only if every root is real (Blekherman and Sinn, Real rank with respect to
varieties). A derivative has no higher rank, which gives more if it is a monomial. The certificate
may name a size that is refuted, and one that will do: real_sizes.py checks them.
"""

from collections.abc import Iterator

from starke_symbolic.algebra.binary import BinaryForm, BinarySpace, moments_of
from starke_symbolic.algebra.matrices import rank
from starke_symbolic.proof.extensions.fields.real_sizes import has_no_real_member, has_real_member
from starke_symbolic.proof.kernel.ranks.problem import RankProblem
from starke_symbolic.proof.kernel.ranks.rules import Classification
from starke_symbolic.proof.kernel.reasons import Bound, require


def binary_ranks(problem: RankProblem, rule: Classification) -> tuple[Bound, int]:
    """Both bounds, from degree 3."""
    form, degree = problem.form, problem.form.degree
    least = rank(form.catalecticant(degree // 2))
    lower = Bound.by(least, "middle_catalecticant", problem=problem)
    # The apolar forms are generated in degrees least and p + 2 − least, with no common root.
    moving = degree + 2 - least
    if least < moving:
        generator = BinarySpace.apolar(form, least).common_factor()
        obstacle = generator.obstacle(real=problem.real, finite=problem.affine)
        if not obstacle:
            return lower, least
        lower = Bound.by(moving, "apolar_roots", problem=problem, size=least, obstacle=obstacle)
    if not problem.real or moving >= degree:
        return lower, moving
    roots = BinaryForm.of(form).real_root_count
    if roots > moving:
        lower = Bound.by(roots, "real_factors", problem=problem)
    lower = max([lower, *_by_monomials(problem, lower.value)], key=lambda bound: bound.value)
    upper = max(lower.value, degree - 1)
    if rule.refuted is not None:
        require(lower.value <= rule.refuted < upper, "the refuted size is not between the bounds")
        require(
            has_no_real_member(form, rule.refuted, rule.nearby),
            f"an apolar form of degree {rule.refuted} may have distinct real roots",
        )
        lower = Bound.by(rule.refuted + 1, "no_real_member", problem=problem)
    if rule.split:
        size, *others = sorted({len(each.polynomial) - 1 for each in rule.split})
        require(
            not others and lower.value <= size < upper,
            "the split forms do not have one degree, between the bounds",
        )
        require(has_real_member(form, rule.split), "the split forms do not cover the case")
        upper = size
    return lower, upper


def _by_monomials(problem: RankProblem, known: int) -> Iterator[Bound]:
    """A moment between two runs of zeros is all that some derivative keeps."""
    moments = moments_of(problem.form)
    places = [-1, *(k for k, moment in enumerate(moments) if moment), len(moments)]
    for before, k, after in zip(places, places[1:], places[2:], strict=False):
        powers = (k - before - 1, after - k - 1)
        if min(powers) > 0 and sum(powers) > known and problem.form.domain.sign(moments[k]):
            yield Bound.by(sum(powers), "monomial_derivative", problem=problem, powers=powers)
