"""Weights and thresholds for the substitution method, from a form's scaling symmetries."""

from collections.abc import Iterator
from itertools import compress
from random import Random

from starke_symbolic.algebra.forms import Form
from starke_symbolic.algebra.matrices import content, kernel, matrix
from starke_symbolic.effort import report
from starke_symbolic.proof.extensions.ranks.substitution import HeaviestPart
from starke_symbolic.proof.kernel.ranks.rules import Flattening, Substitution
from starke_symbolic.rank.lower.arguments import koszul_rules
from starke_symbolic.rank.parts import LowerBound
from starke_symbolic.rank.state import Found, Search

_MOST_MONOMIALS = 200
_WEIGHTINGS = 12
_BEAM = 3
_MOST_KOSZUL_ENTRIES = 10_000


def by_substitution(search: Search) -> Iterator[Found]:
    for frame in search.frames:
        problem, seen = frame.change.problem, set[tuple[bool, ...]]()
        for weights in _weightings(frame.form, search.random):
            report("trying substitutions")
            yield frame.change.lower(_best_thresholds(frame.form, weights))
            for threshold in sorted(set(weights))[:-1]:
                is_light = tuple(w <= threshold for w in weights)
                if is_light in seen:
                    continue
                seen.add(is_light)
                axes = list(compress(range(len(weights)), is_light))
                for most, last in koszul_rules(
                    frame.form, axes, search.random, _MOST_KOSZUL_ENTRIES
                ):
                    if most + len(weights) - len(axes) > search.lower.value:
                        rule = Substitution(weights, (threshold,), last)
                        yield frame.change.lower(LowerBound.by(problem, rule))


def _weightings(form: Form, random: Random) -> list[tuple[int, ...]]:
    """Weights that give all monomials the same, each with another order of the variables.

    The first are nearest to making a variable the heavier, the lower its degree in the form.
    """
    dimension, exponents = form.dimension, list(form.moments)
    if len(exponents) > _MOST_MONOMIALS:
        return []
    differences = [list(map(int.__sub__, e, exponents[0])) for e in exponents]
    basis = matrix(kernel(matrix([*differences, [1] * dimension], dimension)), dimension)
    if not basis.nrows():
        return []
    projection = basis.transpose() * (basis * basis.transpose()).solve(basis)
    wishes = [[-max(powers) for powers in zip(*exponents, strict=True)]]
    wishes += [[random.randint(-9, 9) for _ in range(dimension)] for _ in range(_WEIGHTINGS)]
    found: dict[tuple[int, ...], tuple[int, ...]] = {}
    for row in filter(any, (matrix(wishes, dimension) * projection).tolist()):
        raised = [x - min(row) for x in row]
        weights = tuple(int(x / content(raised)) for x in raised)
        found.setdefault(tuple(map(sorted(weights).index, weights)), weights)
    return list(found.values())


def _best_thresholds(form: Form, weights: tuple[int, ...]) -> LowerBound:
    """One factor at a time, going on from the few choices that prove the most so far."""
    beam: list[tuple[int, tuple[int, ...], HeaviestPart]] = [
        (0, (), HeaviestPart.of(form, weights))
    ]
    best = LowerBound(0, Flattening(0))
    for unused in range(form.degree - 1, 0, -1):
        choices = {}
        for removed, thresholds, before in beam:
            for threshold in sorted(set(weights))[:-1]:
                count, left = before.substituted(threshold)
                last, order = max((left.flattening(k), k) for k in {unused, (unused + 1) // 2})
                steps, total = (*thresholds, threshold), removed + count
                best = max(
                    best, LowerBound(total + last, Substitution(weights, steps, Flattening(order)))
                )
                choices[total + last, total, left.light] = total, steps, left
        beam = [choices[key] for key in sorted(choices, key=lambda key: key[:2])[-_BEAM:]]
    return best
