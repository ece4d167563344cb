"""What a forbidden decomposition still gives: a longer one, and a bound if it is the only one."""

from collections.abc import Iterator
from dataclasses import replace

from starke_symbolic.algebra.orbits import Orbit
from starke_symbolic.certificates.uniqueness import kruskal_plans
from starke_symbolic.proof.kernel.ranks.problem import RankProblem
from starke_symbolic.proof.kernel.ranks.rules import Uniqueness
from starke_symbolic.rank.essential import essential
from starke_symbolic.rank.parts import LowerBound, Part, Parts, is_allowed, size
from starke_symbolic.rank.state import Found
from starke_symbolic.rank.to_witnesses import witnesses
from starke_symbolic.rank.upper.interpolation import interpolate
from starke_symbolic.rank.upper.sylvester import with_small_points


def kept_or_refuted(problem: RankProblem, parts: Parts | None) -> Iterator[Found]:
    if not parts or is_allowed(problem, parts):
        yield parts
        return
    decomposition = witnesses(parts, problem.form.degree)
    rules = (Uniqueness(decomposition, *plan) for plan in kruskal_plans(problem.form, size(parts)))
    if all(
        (isinstance(part, Orbit) and part.size <= 2) or is_allowed(problem, [part])
        for part in parts
    ):
        yield tuple(term for part in parts for term in _mended(problem, part))
    yield next(filter(None, (LowerBound.attempt(problem, rule) for rule in rules)), None)


def _mended(problem: RankProblem, part: Part) -> Parts:
    """A conjugate pair, or a point at infinity, gives way to p or so points on its line."""
    if not isinstance(part, Orbit) or is_allowed(problem, [part]):
        return (part,)
    degree = problem.form.degree
    line = essential(replace(problem, form=part.form(degree)))
    found = with_small_points(line.problem, degree) if line.problem.form.dimension == 2 else None
    return line.parts(found or interpolate(line.problem))
