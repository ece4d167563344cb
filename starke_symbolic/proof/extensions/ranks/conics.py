"""A real ternary cubic has real rank above 4 if no pencil of apolar conics has 4 real base points.

Let the apolar conics q₀, q₁, q₂ have no common zero. Then three points cannot decompose f, since
the conics would share them. Nor can four of which three are on a line: two of the conics would hold
that line, and the third meets it. So four points are the distinct base points of a pencil of apolar
conics, and stay real in nearby pencils. The pencils (q₁ − a·q₀, q₂ − b·q₀) are dense, and their
base points project to the roots of a quartic resultant. So one (a, b) from each cell of its
discriminant decides.
"""

from collections.abc import Iterator, Sequence

from flint import fmpq_mpoly

from starke_symbolic.algebra.cells import cell_samples, on_fibre
from starke_symbolic.algebra.forms import ring
from starke_symbolic.algebra.ideals import apolar_forms, multiples
from starke_symbolic.algebra.matrices import Vector, rank_at_least
from starke_symbolic.algebra.roots import real_roots
from starke_symbolic.proof.kernel.ranks.problem import RankProblem
from starke_symbolic.proof.kernel.ranks.rules import Conics
from starke_symbolic.proof.kernel.reasons import Bound, require


def check_conics(problem: RankProblem, _rule: Conics) -> Bound:
    form = problem.form
    require(
        problem.real and (form.dimension, form.degree) == (3, 3),
        "the rule of conics needs a real ternary cubic",
    )
    net = apolar_forms(form, 2)
    require(len(net) == 3, "the rule of conics needs a cubic in three essential variables")
    quartics = multiples(net, 3, 4)
    require(rank_at_least(quartics) == quartics.ncols(), "the apolar conics have a common zero")
    require(next(real_pencils(net), None) is None, "a pencil of apolar conics has 4 real points")
    return Bound.by(5, "conics", problem=problem)


def real_pencils(net: Sequence[fmpq_mpoly]) -> Iterator[Vector]:
    """One (a, b) from each cell in which the resultant has four real roots."""
    space = ring(4)
    a, b, x, z = space.gens()
    zeroth, first, second = (conic.compose(x, space.constant(1), z) for conic in net)
    quartic = (first - a * zeroth).resultant(second - b * zeroth, 3)
    require(quartic.degrees()[2] == 4, "a base point is always at infinity in these coordinates")
    boundary = quartic.discriminant(2)
    require(bool(boundary), "two base points always project to one in these coordinates")
    # Where the discriminant is not 0, at most one root is at infinity, and that one is real.
    fibres = ((sample, on_fibre(quartic, sample)) for sample in cell_samples(boundary, 2))
    return (sample for sample, fibre in fibres if len(real_roots(fibre)) == fibre.degree())
