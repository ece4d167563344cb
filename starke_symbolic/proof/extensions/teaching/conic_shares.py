"""A ternary cubic, regularized, with no bias: four examples whose shares are too large.

Let the apolar conics q₀, q₁, q₂ have no common zero. As in lower/conics.py, a set of at most four
examples then sits at the four distinct base points of a pencil of them, one example at each.

Let J be the Jacobian of the three conics. By the Euler–Jacobi residue formula, the weight at a base
point x is c/J(x), for one constant c; and pairing the form with J shows that 4c = ⟨f, J⟩. So the
share there is c·θ(x)/J(x). Take a rational κ above the capacity over Ω*, so that the shares stay
below it in nearby pencils. The base points of (q₁ − a·q₀, q₂ − b·q₀) are those that the conics map
to (1 : a : b). They stay distinct and their shares stay off κ, unless (1 : a : b) lies on the image
of the cubic J or κ·J − c·θ. So one (a, b) from each cell of those two curves decides it.
"""

from collections.abc import Sequence

from flint import fmpq, fmpq_mpoly

from starke_symbolic import limits
from starke_symbolic.algebra.cells import cell_samples
from starke_symbolic.algebra.forms import Form, ring, terms_of
from starke_symbolic.algebra.ideals import apolar_forms, multiples
from starke_symbolic.algebra.matrices import (
    columns_at,
    independent_columns,
    kernel,
    matrix,
    rank_at_least,
)
from starke_symbolic.algebra.monomials import monomial_value, monomials
from starke_symbolic.algebra.roots import real_roots
from starke_symbolic.proof.kernel.reasons import Fewest, require
from starke_symbolic.proof.kernel.teaching.condition import Condition


def has_net_of_conics(form: Form) -> bool:
    if (form.dimension, form.degree) != (3, 3) or len(net := apolar_forms(form, 2)) != 3:
        return False
    quartics = multiples(net, 3, 4)
    return bool(rank_at_least(quartics) == quartics.ncols())


def longest_moment(form: Form) -> int:
    return max(moment.height_bits() for moment in form.moments.values())


def check_conic_shares(condition: Condition, share: fmpq) -> Fewest:
    form = condition.problem.form
    limits.CONIC_BITS.enforce(longest_moment(form))
    net = apolar_forms(form, 2)
    a, b, c = ([conic.derivative(i) for i in range(3)] for conic in net)
    jacobian = sum(
        (a[i] * (b[i - 2] * c[i - 1] - b[i - 1] * c[i - 2]) for i in range(3)), net[0] * 0
    )
    constant = sum((value * form.moment(e) for e, value in terms_of(jacobian)), fmpq(0)) / 4
    top = condition.learner.polynomial_kernel.dual_form(form).polynomial() * constant
    bottom = jacobian * share
    for sample in cell_samples(_image(net, bottom) * _image(net, bottom - top), 2):
        pencil = [net[1] - net[0] * sample[0], net[2] - net[0] * sample[1]]
        require(_is_too_heavy(pencil, top, bottom), "four examples may carry some decomposition")
    return Fewest.by(
        5, "conic_shares", form=form, share=share, constant=constant, jacobian=terms_of(jacobian)
    )


def _image(net: Sequence[fmpq_mpoly], cubic: fmpq_mpoly) -> fmpq_mpoly:
    """A polynomial in a and b, not 0, that vanishes on the image of the cubic."""
    space = ring(3)
    # If the cubic is 0, every share is κ itself, and no cell needs a boundary to keep it so.
    for degree in range(7 if cubic else 0):
        exponents = monomials(3, degree)
        rests = [monomial_value(e, net) * space.constant(1) % cubic for e in exponents]
        table = [[rest[e] for rest in rests] for e in monomials(3, 2 * degree)]
        if relations := kernel(matrix(table, len(rests))):
            pairs = zip(exponents, relations[0], strict=True)
            return space.from_dict({(*e[1:], 0): value for e, value in pairs})
    # Cannot fire: the conics map a cubic to a curve of degree at most 6.
    require(not cubic, "the image of a cubic is not found")
    return space.constant(1)


def _is_too_heavy(pencil: Sequence[fmpq_mpoly], top: fmpq_mpoly, bottom: fmpq_mpoly) -> bool:
    """The values of top/bottom at the base points are eigenvalues. Is one not real, or above 1?"""
    points = kernel(multiples(pencil, 3, 5))
    values = matrix(points, len(points[0]))
    above, below = (values * multiples([cubic], 3, 5).transpose() for cubic in (top, bottom))
    chosen = independent_columns(below)
    if len(chosen) != len(points):
        return False
    ratios = (columns_at(above, chosen) * columns_at(below, chosen).inv()).charpoly()
    roots = real_roots(ratios)
    return sum(count for _, count in roots) < len(points) or any(root > 1 for root, _ in roots)
