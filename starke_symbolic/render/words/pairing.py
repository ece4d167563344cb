"""The numbers of a pairing, the cases of its tree, and what each point of a target needs."""

from collections.abc import Iterator
from math import inf
from typing import Any

from starke_symbolic.algebra.numbers import ONE, ZERO, Number, sign
from starke_symbolic.learners.wording import join_terms
from starke_symbolic.proof.kernel.teaching.parts import ByClass
from starke_symbolic.proof.kernel.teaching.pools import weight_range
from starke_symbolic.render.page import Math
from starke_symbolic.render.words import Objects
from starke_symbolic.render.words.common import digits


def about(number: Number | None) -> Math:
    return Math(digits(number, 8))


def middle(at: Objects) -> Any:
    return at.form.catalecticant(at.form.degree // 2).tolist()


def has_extra(at: Objects) -> bool:
    return hasattr(at, "extra")


def has_span(at: Objects) -> bool:
    return all(end is not None for end in at.cells.span)


def is_capacity(at: Objects) -> bool:
    """Whether it is the plain bound ⌈L/C⌉."""
    learner = at.cells.condition.learner
    is_plain = at.h == (1, 0) and not at.counts and not at.has_extra and at.bound < inf
    has_capacity = learner.loss.capacity(ZERO) is not None and not learner.seeks_direction
    return is_plain and has_capacity and not learner.is_limited


def sums_weights(at: Objects) -> bool:
    return not at.h[0] and abs(at.h[1]) == 1


def h_formula(at: Objects) -> str:
    return join_terms((c, name) for c, name in zip(at.h, ("θ(x)", ""), strict=True) if c)


def rounded_gains(at: Objects) -> tuple[Math, ...]:
    return tuple(map(about, at.paired.gains))


def leaf_objects(at: Objects) -> dict[str, Any]:
    """The objects of one step of each kind in the tree."""
    return {step.lemma: step.objects for _, case in at.cases for step in case.steps}


def is_pool(at: Objects) -> bool:
    return "pool_pairing" in at.leaf_objects


def class_cells(at: Objects) -> Any:
    return at.leaf_objects.get("class_pairing", {}).get("cells")


def leaves(at: Objects) -> Iterator[dict[str, Any]]:
    """Each case's limits and bound, and its last step with that step's objects."""
    is_by_class = isinstance(at.certificate.argument.cells, ByClass)
    for counts, case in at.cases:
        limits = []
        for cell, (least, most) in sorted(counts.items()):
            name = ("n_+", "n_−")[cell] if is_by_class else f"n_({cell + 1})"
            limits.append({"name": Math(name), "least": least, "most": most})
        step = case.steps[-1] if case.steps else None
        objects = step.objects if step else {}
        yield {**objects, "limits": limits, "fewest": case.value, "step": step}


def unmet(at: Objects) -> Any:
    return at.terms[at.counts.index(inf)]


def points(at: Objects) -> Iterator[dict[str, Any]]:
    for term, count in zip(at.terms, at.counts, strict=True):
        yield {"x": tuple(term.x), "u": term.alpha * at.unit, "g": term.value, "copies": count}


def greatest(at: Objects) -> Number | Math:
    end = weight_range(at.learner, at.g, None)[sign(at.u) > 0]
    return Math("∞") if end is None else end


def ends(at: Objects) -> list[Any]:
    return [at.learner.loss.dual_weights(at.g, label) for label in (ONE, -ONE)]
