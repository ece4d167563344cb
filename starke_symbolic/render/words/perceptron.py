"""The run of the online perceptron, and the sizes that its adaptive plan compares."""

from typing import Any

from flint import fmpq

from starke_symbolic.algebra.matrices import dot
from starke_symbolic.learners.perceptron import update
from starke_symbolic.render.words import Objects


def inner(at: Objects) -> fmpq:
    return dot(at.start, at.target) - dot(at.start, at.start)


def run(at: Objects) -> list[dict[str, Any]]:
    weights, rows = at.certificate.plan.start, []
    for example in at.certificate.plan.examples:
        margin = example.y * dot(example.x, weights)
        weights = update(weights, at.certificate.rate, example.x, example.y) or weights
        rows.append({"margin": margin, "w": weights})
    return rows


def probe_square(at: Objects) -> fmpq:
    return dot(at.certificate.plan.probe, at.certificate.plan.probe)


def push_square(at: Objects) -> fmpq:
    return dot(at.certificate.plan.push, at.certificate.plan.push)


def reach(at: Objects) -> Any:
    return (at.certificate.plan.start_norm / at.certificate.rate) ** 2


def room(at: Objects) -> Any:
    return at.push_square * (1 - (1 - at.certificate.plan.epsilon) ** 2)
