"""Perceptron loss: zeros of the target that positively span the space orthogonal to it."""

from collections.abc import Iterator
from itertools import chain
from random import Random
from typing import Literal, NamedTuple, cast

from flint import arb, fmpq
from msgspec import UNSET
from msgspec.structs import replace

from starke_symbolic.algebra.decimals import rational_near
from starke_symbolic.algebra.matrices import Vector, dot, unit_vector
from starke_symbolic.algebra.monomials import monomials
from starke_symbolic.algebra.number_fields import as_root
from starke_symbolic.algebra.numbers import ONE, sign
from starke_symbolic.certificates.arguments import direct_bound
from starke_symbolic.certificates.sets import Zero, ray
from starke_symbolic.errors import UndecidedError
from starke_symbolic.learners.learner import Learner
from starke_symbolic.proof.kernel.findings import LabelledPoint
from starke_symbolic.proof.kernel.teaching.parts import WrittenSet
from starke_symbolic.proof.kernel.teaching.space import Space
from starke_symbolic.teaching.request import FoundSet, Request
from starke_symbolic.teaching.spanning import points_off_the_zeros
from starke_symbolic.teaching.zeros import SpanningZeros, reach, spanning_zeros


class Ray(NamedTuple):
    """Zeros of the target, and one point that fixes its sign."""

    basis: tuple[Zero, ...]
    opposing: tuple[Zero, ...]
    inside: LabelledPoint

    def evidence(self, space: Space, learner: Learner) -> WrittenSet:
        basis = [zero.example for zero in self.basis]
        opposing = [zero.example for zero in self.opposing]
        found = ray(space, basis, opposing, self.inside)
        if learner.max_label is UNSET or learner.max_label >= 1:
            return found
        # Scaling the labels scales the loss, and keeps its minimizers.
        scaled = (replace(e, y=learner.max_label * (e.y or ONE)) for e in found.examples)
        return WrittenSet(tuple(scaled))


def teach_perceptron_loss(request: Request) -> Iterator[FoundSet]:
    space = Space.of(request.target, request.learner)
    lower, best = direct_bound(request.condition), None
    radius = None if request.learner.radius is UNSET else request.learner.radius
    for found in _rays(space, Random(request.seed), radius):
        size = len(found.basis) + len(found.opposing) + 1
        if best is None or size < best:
            best = size
            yield FoundSet(found.evidence(space, request.learner), size, lower)
        if best == lower.value:
            return
    if best is None and radius is None:
        raise UndecidedError(
            "Assumption 6 could be neither shown nor refuted: the real zeros that were found do "
            "not span the space orthogonal to the target, and no factor of the target was proved "
            "to keep its sign"
        )


def _rays(space: Space, random: Random, radius: fmpq | None) -> Iterator[Ray]:
    origin = (fmpq(0),) * space.width
    is_plane = space.degree == 1 and (radius is None or space.form.is_rational)
    if radius is not None and (is_plane or not space.is_homogenized):
        centre = _nearest_zero(space) if is_plane else origin
        room = (radius**2 - dot(centre, centre)) / (2 * radius)
        if room > 0:
            room = room if any(centre) else radius
            yield from (_shrunk(space, ray, centre, room) for ray in _rays(space, random, None))
    elif space.dimension == 1:
        yield Ray((), (), _inside(space, (fmpq(1),)))
    elif is_plane:
        yield _hyperplane(space)
    elif space.form.dimension == 1:
        yield Ray((Zero(origin, 1),), (Zero(origin, -1),), _inside(space, (fmpq(1),)))
    else:
        choices = spanning_zeros(space, random, radius)
        yield from filter(None, (_opposed(space, found) for found in choices))


def _nearest_zero(space: Space) -> Vector:
    weights = _weights(space)
    return tuple(-space.target.constant * w / dot(weights, weights) for w in weights)


def _shrunk(space: Space, ray: Ray, centre: Vector, room: fmpq) -> Ray:
    """The target is homogeneous about the centre, so the set still teaches when it is scaled."""
    points = [ray.inside.x, *(zero.point for zero in (*ray.basis, *ray.opposing))]
    factor = reach(([a - c for a, c in zip(x, centre, strict=True)] for x in points), room)

    def moved(x: Vector) -> Vector:
        return tuple(c + (a - c) / factor for a, c in zip(x, centre, strict=True))

    def with_line(zero: Zero) -> Zero:
        return replace(zero, x=moved(zero.x), direction=tuple(d / factor for d in zero.direction))

    basis, opposing = (tuple(map(with_line, zeros)) for zeros in (ray.basis, ray.opposing))
    return Ray(basis, opposing, LabelledPoint(moved(cast(Vector, ray.inside.x)), ray.inside.y))


def _weights(space: Space) -> list[fmpq]:
    return [space.form.moment(e) for e in monomials(space.form.dimension, 1)[: space.width]]


def _inside(space: Space, x: Vector) -> LabelledPoint:
    return LabelledPoint(x, fmpq(sign(space.value(x))))


def _hyperplane(space: Space) -> Ray:
    """From a point of the hyperplane: a step along each of a basis, and one back along them all."""
    weights = _weights(space)
    pivot = next(i for i, weight in enumerate(weights) if weight)

    def zero(x: Vector, label: Literal[1, -1]) -> Zero:
        step = as_root(-(dot(weights, x) + space.target.constant) / weights[pivot])
        line = Zero(x, label, unit_vector(space.width, pivot), step.polynomial, step.index)
        return _labelled(line, label)

    basis = [zero(unit_vector(space.width, i), 1) for i in range(space.width) if i != pivot]
    back, foot = zero((fmpq(-1),) * space.width, 1), zero((fmpq(0),) * space.width, -1)
    off = (rational_near(x + w, 2) for x, w in zip(foot.point, weights, strict=True))
    others = points_off_the_zeros(space, Random(0))
    inside = _inside(space, next(filter(space.value, chain([tuple(off)], others))))
    if space.is_affine:
        basis.append(foot)
    return Ray(tuple(basis), (back,), inside)


def _opposed(space: Space, found: SpanningZeros) -> Ray | None:
    """Add zeros, greedily, until their sum involves every zero of the basis, or rounding wins."""

    def involved(weights: list[arb]) -> int:
        return sum(not weight.contains(0) for weight in weights)

    total, opposing = [arb(0)] * len(found.basis), []
    while involved(total) < len(total):
        sums = [[a + b for a, b in zip(total, row, strict=True)] for row in found.coordinates]
        best = max(range(len(sums)), key=lambda i: involved(sums[i]))
        if involved(sums[best]) <= involved(total):
            return None
        total = sums[best]
        opposing.append(_labelled(found.zeros[best], 1))
    basis = (
        _labelled(found.zeros[i], 1 if weight < 0 else -1)
        for i, weight in zip(found.basis, total, strict=True)
    )
    return Ray(tuple(basis), tuple(opposing), _inside(space, found.inside))


def _labelled(zero: Zero, label: Literal[1, -1]) -> Zero:
    """A rational zero needs no line."""
    if len(zero.polynomial) > 2:
        return replace(zero, y=label)
    t = -zero.polynomial[0] / zero.polynomial[1]
    return Zero(tuple(x + t * step for x, step in zip(zero.x, zero.direction, strict=True)), label)
