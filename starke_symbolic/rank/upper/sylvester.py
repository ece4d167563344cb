"""Binary forms, by Sylvester's algorithm: the points are the roots of an apolar form."""

from collections.abc import Iterator, Sequence
from itertools import combinations, islice
from math import prod, tan
from random import Random

from flint import acb, fmpq, fmpq_poly

from starke_symbolic.algebra.binary import BinaryForm, BinarySpace
from starke_symbolic.algebra.cells import on_fibre
from starke_symbolic.algebra.matrices import identity, kernel, matrix
from starke_symbolic.algebra.orbits import Orbit, T
from starke_symbolic.algebra.roots import (
    complex_roots,
    exact_value,
    points_between_roots,
    simplest_between,
)
from starke_symbolic.effort import report
from starke_symbolic.proof.kernel.ranks.problem import RankProblem
from starke_symbolic.proof.kernel.ranks.sylvester import is_within_reach
from starke_symbolic.rank.upper.residues import weighted

Node = fmpq | None
"""The point (t, 1), or (1, 0) for None."""

_TIDY_TRIES = 40
_TIDY_ROOTS = 2
"""If more roots than this are left to chance and none is rational, no other choice is tried."""
_QUICK_SPACE = 2
_MANY_POINTS = 20
"""Nobody reads so many, so little is spent on making them tidy."""
_MOST_DERIVED = 24
"""Choosing a derivative takes a discriminant, which is slow for more points than this."""


def with_small_points(problem: RankProblem, size: int) -> tuple[Orbit, ...] | None:
    """A decomposition through as many small rational points as can be prescribed."""
    space = BinarySpace.apolar(problem.form, size)
    if not space.basis:
        return None
    spare = len(space.basis) - 1
    nodes = list(islice(_small_nodes(finite=problem.affine), spare + 12))
    choices = (
        (*earlier, nodes[last])
        for last in range(spare - 1, len(nodes))
        for earlier in combinations(nodes[:last], spare - 1)
    )
    best: list[Orbit] | None = None
    for chosen in islice(choices, _TIDY_TRIES if size < _MANY_POINTS else 4) if spare else [()]:
        through = _through(space, chosen)
        member = through.member([1] * len(through.basis))
        # Factoring a short member is quicker than locating its roots.
        if (
            best
            and size < _MANY_POINTS
            and member.is_squarefree
            and _ugliness(orbits_of(member)) >= _ugliness(best)
        ):
            continue
        if member.splits(real=problem.real, finite=problem.affine):
            orbits = orbits_of(member)
            best = orbits if best is None else min(best, orbits, key=_ugliness)
            if len(orbits) == size and _ugliness(orbits)[1] <= 2:
                break
            if size - spare > _TIDY_ROOTS and len(orbits) == spare + 1:
                break
    return None if best is None else weighted(problem.form, best)


def with_random_points(
    problem: RankProblem, size: int, tries: int, random: Random
) -> tuple[Orbit, ...] | None:
    """Prescribe random points until a pencil is left, and try each cell of the pencil."""
    space = BinarySpace.apolar(problem.form, size)
    # Over C any member with distinct roots will do, and prescribed points would only lengthen it.
    is_free = not problem.real and size >= _MANY_POINTS
    spare = 0 if is_free else max(len(space.basis) - _QUICK_SPACE, 0)
    roots = complex_roots(BinaryForm.of(problem.form).polynomial) if spare else []
    landmarks = [root for root, _ in roots]
    for _ in range(tries if space.basis else 0):
        report(f"looking for {size} points")
        nodes: set[fmpq] = set()
        while len(nodes) < spare:
            # The roots of the form show where, and on what scale, its geometry happens.
            near, other = random.choices(landmarks or [acb(0)], k=2)
            centre, spread = exact_value(near.real), exact_value(abs(near - other))
            step = (spread or fmpq(1)) / 64
            low = centre + step * round(32 * tan(random.uniform(-1.5, 1.5)))
            nodes.add(simplest_between(low, low + step))
        found = in_cells(problem, _through(space, sorted(nodes)), random)
        if found is not None or spare == 0:
            return found
    return None


def with_fewest_real_roots(
    problem: RankProblem, size: int, random: Random
) -> tuple[Orbit, ...] | None:
    """Prescribing a point differentiates the form; take the derivative with fewest real roots.

    A form with a non-real root has such a derivative too, so this reaches p − 1 points if any can.
    """
    space, form, nodes = BinarySpace.apolar(problem.form, size), problem.form, list[fmpq]()
    while len(nodes) < len(space.basis) - _QUICK_SPACE:
        report(f"looking for {size} points")
        x, y = (BinaryForm.of(form.derivative(axis)).polynomial for axis in identity(2))
        if not (x and y) or size > _MOST_DERIVED:
            return None
        boundary = BinarySpace((x, -y), form.degree - 1).without_common_factor().discriminant()
        avoided = prod((T - node for node in nodes), start=on_fibre(boundary, ()))
        derivatives = [(t, form.derivative((fmpq(1), -t))) for t in points_between_roots(avoided)]
        node, form = min(derivatives, key=lambda pair: BinaryForm.of(pair[1]).real_root_count)
        nodes.append(node)
    return in_cells(problem, _through(space, nodes), random) if space.basis else None


def in_cells(problem: RankProblem, space: BinarySpace, random: Random) -> tuple[Orbit, ...] | None:
    """A decomposition from this space of apolar forms, by trying every one of its cells."""
    common = space.common_factor()
    if not common.splits(real=problem.real, finite=problem.affine):
        return None
    moving = space.without_common_factor()
    if problem.real and not is_within_reach(moving):
        return None
    for member in (
        moving.representatives() if problem.real else [moving.member([1] * len(moving.basis))]
    ):
        if not problem.real or member.real_root_count == member.degree:
            whole = BinaryForm(member.polynomial * common.polynomial, space.degree)
            if found := near(problem, space, whole, random):
                return found
    return None


def near(
    problem: RankProblem, space: BinarySpace, member: BinaryForm, random: Random
) -> tuple[Orbit, ...] | None:
    """A root may be repeated or at infinity, and a small enough nudge keeps the others real."""
    for halvings in range(200):
        nudge = space.member([random.randint(-9, 9) * bool(halvings) for _ in space.basis])
        moved = BinaryForm(member.polynomial + nudge.polynomial / 2**halvings, space.degree)
        if moved.polynomial and moved.splits(real=problem.real, finite=problem.affine):
            return weighted(problem.form, orbits_of(moved))
    return None


def _small_nodes(*, finite: bool) -> Iterator[Node]:
    if not finite:
        yield None
    value = fmpq(0)
    while True:
        yield value
        value = value.next(signed=True)


def _through(space: BinarySpace, nodes: Sequence[Node]) -> BinarySpace:
    """The members that vanish at the nodes."""
    values = [[b[space.degree] if t is None else b(t) for b in space.basis] for t in nodes]
    members = map(space.member, kernel(matrix(values, len(space.basis))))
    return BinarySpace(tuple(member.polynomial for member in members), space.degree)


def orbits_of(member: BinaryForm) -> list[Orbit]:
    at_infinity = [Orbit.rational((1, 0))] * member.roots_at_infinity
    return at_infinity + Orbit.split(member.polynomial, (T, fmpq_poly([1])))


def _ugliness(orbits: list[Orbit]) -> tuple[int, int]:
    return -len(orbits), max(orbit.polynomial.numer().height_bits() for orbit in orbits)
