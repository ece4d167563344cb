"""Moving the points of a finished decomposition among the rows of a fitted model."""

from functools import lru_cache

from flint import fmpq, fmpq_mat
from msgspec.structs import replace

from starke_symbolic.algebra.decimals import approximate
from starke_symbolic.algebra.forms import Form
from starke_symbolic.algebra.matrices import Rows, Vector, dot, identity, matrix, rows_of
from starke_symbolic.proof.kernel.ranks.decomposition import check_decomposition
from starke_symbolic.proof.kernel.ranks.problem import RankProblem
from starke_symbolic.proof.kernel.ranks.witnesses import BoxTerms, RationalTerm, RootTerms, Witness
from starke_symbolic.rank.essential import changed
from starke_symbolic.rank.near_data.scale import Scale, inverse_root
from starke_symbolic.rank.parts import Bounds

_DIGITS = 30


def placed(problem: RankProblem, bounds: Bounds, scale: Scale | None) -> Bounds:
    if scale is None:
        return bounds
    witnesses, degree, view = (
        bounds.decomposition,
        problem.form.degree,
        scale.standardize.transpose(),
    )
    if any(isinstance(witness, RootTerms) for witness in witnesses):
        found = _roots_in_a_box(problem, bounds, scale)
        witnesses = witnesses if found is None else (found,)
    elif problem.affine and len(witnesses) == 1 and isinstance(box := witnesses[0], BoxTerms):
        witnesses = (_settled(box, rows_of(matrix(box.basis, view.nrows()) * view), degree),)
    if not problem.affine:
        witnesses = tuple(_stretched(witness, view, degree) for witness in witnesses)
    return Bounds(bounds.lower, bounds.upper, witnesses)


def _stretched(witness: Witness, view: fmpq_mat, degree: int) -> Witness:
    """Under a homogeneous kernel a point can have any length, so it gets that of the data."""
    if isinstance(witness, RationalTerm):
        factor = _stretch(witness.point, view)
        return RationalTerm(witness.weight / factor**degree, _times(witness.point, factor))
    if not isinstance(witness, BoxTerms):
        return witness
    view = matrix(witness.basis, view.nrows()) * view
    factors = [_stretch(point, view) for point in witness.centre]
    return replace(
        witness,
        weights=tuple(w / f**degree for w, f in zip(witness.weights, factors, strict=True)),
        centre=tuple(map(_times, witness.centre, factors)),
        radius=witness.radius * max(factors),
    )


def _stretch(point: Vector, view: fmpq_mat) -> fmpq:
    seen = (matrix([point], len(point)) * view).entries()
    return inverse_root(dot(seen, seen) / len(seen))


def _times(point: Vector, factor: fmpq) -> Vector:
    return tuple(x * factor for x in point)


@lru_cache(maxsize=2)
def _settled(box: BoxTerms, view: Rows, degree: int) -> BoxTerms:
    """Cached, because each new lower bound brings the same box again."""
    from starke_symbolic.rank.near_data.move_toward_data import settled_box

    form = Form.from_terms(len(box.basis), degree, box.summand)
    return settled_box(form, box.basis, box.weights, box.centre, view) or box


def _roots_in_a_box(problem: RankProblem, bounds: Bounds, scale: Scale) -> BoxTerms | None:
    """The points of a box can be moved one by one, and the roots of a polynomial cannot.

    With a model's long coefficients, the roots read no better than a box does.
    """
    from starke_symbolic.rank.near_data.move_toward_data import box_near, settled_box

    terms, width = check_decomposition(problem, bounds.decomposition), problem.form.dimension
    weights = tuple(approximate(term.weight, _DIGITS)[0] for term in terms)
    points = matrix([[approximate(x, _DIGITS)[0] for x in term.point] for term in terms], width)
    if not problem.affine:
        core = scale.reduction(problem)
        moved = rows_of(points * matrix(core.projection, width).transpose())
        return box_near(core.problem.form, core.basis, weights, moved)
    standard = changed(problem, rows_of(scale.standardize))
    moved = rows_of(points * scale.standardize.transpose())
    return settled_box(standard.problem.form, standard.basis, weights, moved, identity(width))
