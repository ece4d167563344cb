"""Section 3.1 of Qian et al. and its appendix: teaching a sum of m kernel terms."""

import random
from collections.abc import Iterator
from itertools import chain, product
from typing import Any

from flint import fmpq
from msgspec.structs import replace

from starke_symbolic.algebra.monomials import count_monomials
from starke_symbolic.algebra.numbers import ONE, Number, ceiling, dot, magnitude, radical, sign
from starke_symbolic.algebra.real_matrices import augmented, echelon, transposed
from starke_symbolic.learners.functions import Function, RealExample
from starke_symbolic.learners.objective import Objective
from starke_symbolic.papers.claim import Faults, NamedValues, unless
from starke_symbolic.papers.instances import Task, expansion, random_rows, shortest_expansions
from starke_symbolic.render.words import Objects
from starke_symbolic.training.minimize import minimize
from starke_symbolic.training.minimizer import second_minimizer


def representer(regularizers: list[str]) -> Faults:
    generator = random.Random(0)
    for regularizer, degree in product(regularizers, (1, 2, 3)):
        task = Task.of(expansion([[1, 0, 0]], [0]), degree=degree, regularizer=regularizer)
        # With many more examples than dimensions, square loss is minimized over the whole space,
        # with no appeal to the lemma. All their points lie in one plane.
        rows = random_rows(generator, 2 * count_monomials(3, degree), 3)
        samples = [RealExample((a, b, a + b), y) for a, b, y in rows]
        objective = Objective.of(task.learner, samples, Function.of(task.target))
        found = minimize(objective)
        assert found is not None
        terms = transposed(objective.design, objective.width)
        output = second_minimizer(objective, found) or found.hypothesis
        in_span = augmented(terms, output.weights, len(samples)).solution(len(samples))
        yield unless(in_span, regularizer=regularizer)


def lower_bound(beyond_m: int) -> Faults:
    for task in chain(shortest_expansions(), shortest_expansions(loss="hinge")):
        claimed = len(task.expansion.points) + beyond_m
        is_shown = any(lower >= claimed for lower, _ in task.narrowing())
        yield unless(is_shown, claimed=claimed, task=task)


def square_set(formula: NamedValues) -> Faults:
    """Y = Kα + sign·Ω′(αᵀKα)·α, where K may have the weights in it."""
    for task in chain(shortest_expansions(), shortest_expansions(regularizer="t+t^2")):
        points, alphas = task.expansion.points, task.expansion.weights
        objective = task.objective(points)
        scales = alphas if formula["weights_in_gram"] else [ONE] * len(alphas)
        scaled = [alpha * scale for alpha, scale in zip(alphas, scales, strict=True)]
        values = [dot(row, scaled) * s for row, s in zip(objective.gram, scales, strict=True)]
        omega_star = objective.learner.regularizer.slope(dot(values, alphas)) * formula["sign"]
        terms = enumerate(zip(points, values, alphas, strict=True), 1)
        yield task.fault(
            [RealExample(x, value + omega_star * a, 1, i) for i, (x, value, a) in terms]
        )


def square_dimension(beyond_m: int) -> Faults:
    for task in shortest_expansions():
        claimed = len(task.expansion.points) + beyond_m
        yield unless(task.bounds() == (claimed, claimed), claimed=claimed, task=task)


def _hinge_samples(task: Task, factor: int) -> list[RealExample]:
    """Lemma 4's set, with Ω* = factor·Ω′(‖θ‖²)."""
    _, values, slope = task.terms()
    samples = []
    for number, ((alpha, x), value) in enumerate(zip(task.expansion.terms, values, strict=True), 1):
        dual_weight = alpha * slope * factor
        copies = max(1, ceiling(dual_weight * value))
        samples.append(RealExample(x, dual_weight / copies, copies, number))
    return samples


def _hinge_size(task: Task, factor: int) -> int:
    return sum(sample.copies for sample in _hinge_samples(task, factor))


def hinge_set(factor: int) -> Faults:
    for task in shortest_expansions(loss="hinge"):
        yield task.fault(_hinge_samples(task, factor))


def hinge_count(factor: int) -> Faults:
    for task in shortest_expansions(loss="hinge"):
        claimed = _hinge_size(task, factor)
        is_shown = any(upper <= claimed for _, upper in task.narrowing())
        yield unless(is_shown, claimed=claimed, task=task)


def loose_task(_: Objects) -> Task:
    """One for which Lemma 4's set is not the smallest."""
    return Task.of(expansion([[1, 0], [0, 1]], [4, 1]), degree=2, loss="hinge", regularizer="t/17")


def loose_count(at: Objects) -> int:
    return _hinge_size(at.loose_task, 2)


def two_teach(at: Objects) -> Any:
    return at.loose_task.decide(at.loose_task.samples([[2, 1, "1/17"], [2, -1, "1/17"]])).teaches


def _with_small_slope(task: Task) -> Task:
    """The hinge learner whose Ω(t) = μt just meets Theorem 2's condition, with |αᵢ| in β."""
    gram, values, _ = task.terms()
    alphas = task.expansion.weights
    norm = radical(dot(values, alphas), 2)
    betas: list[Number] = [
        magnitude(alpha) * radical(gram[i][i], 2) * norm * 2
        for i, alpha in enumerate(alphas)
        if sign(alpha * values[i]) > 0
    ]
    largest = max(map(ceiling, betas))
    regularizer = replace(task.learner.regularizer, powers=((ONE, 1 / fmpq(largest)),))
    return Task(task.target, replace(task.learner, loss_name="hinge", regularizer=regularizer))


def hinge_needs_m(tasks: Iterator[Task], for_the_whole_space: bool) -> Faults:
    for task in map(_with_small_slope, tasks):
        target = task.expansion
        for factor in (1, 2) if for_the_whole_space else (1,):
            scaled = replace(target, weights=tuple(w * factor for w in target.weights))
            lower, upper = Task(scaled, task.learner).bounds()
            yield unless(
                lower == upper == len(target.points), task=task, factor=factor, lower=lower
            )


def hinge_dimension(for_the_whole_space: bool) -> Faults:
    return hinge_needs_m(shortest_expansions(), for_the_whole_space)


def gram_is_invertible(only_shortest: bool) -> Faults:
    for task in shortest_expansions():
        points = task.expansion.points * (1 if only_shortest else 2)
        rank = len(echelon(task.objective(points).gram, len(points)).pivots)
        yield unless(rank == len(points), task=task)
