"""A set from a pool, and the bounds on every other, for a polynomial kernel and a regularizer.

The set is tested by the optimality theorem. Besides branches.py and subsets.py, the integer program
of program.py has these bounds.

- If the rows' features are independent, the weights are unique, and each row needs its own copies.
- A set within a pool is a decomposition of f, so it is no smaller than the rank.
- If every example adds a whole number to ⟨h, f⟩, and that is no whole number, there is no set.
- A free bias needs examples that pin it from both sides, and labels ±1 may offer none.
- With labels ±1, logistic and exponential loss teach no rational f ≠ 0 if Ω* is algebraic. Margins
  are multiples of some 1/D, so the shares are rational functions of t = e^(1/D), and they sum to
  Ω*‖f‖² > 0. As t is transcendental, they would for every t. But none stays positive as t grows.
"""

from collections.abc import Sequence
from dataclasses import replace
from math import inf
from typing import NamedTuple

from flint import fmpq

from starke_symbolic.algebra.fields import inner
from starke_symbolic.algebra.matrices import rank_at_least
from starke_symbolic.algebra.numbers import Number, as_count, sign
from starke_symbolic.algebra.real_matrices import combination, moved
from starke_symbolic.learners.losses.exponential import Exponential
from starke_symbolic.learners.losses.logistic import Logistic
from starke_symbolic.learners.targets import Polynomial
from starke_symbolic.proof.findings import LabelledPoint
from starke_symbolic.proof.learners.evidence import require_allowed
from starke_symbolic.proof.learners.optimality import (
    DualExample,
    derived_label,
    given_label,
    teaching_set,
)
from starke_symbolic.proof.learners.representer import Penalized
from starke_symbolic.proof.lower.check import check_lower
from starke_symbolic.proof.pool import evidence as kinds
from starke_symbolic.proof.pool.branches import check_tree, pairings
from starke_symbolic.proof.pool.evidence import PoolExample, PoolProof
from starke_symbolic.proof.pool.program import Program
from starke_symbolic.proof.pool.subsets import spanning_rows
from starke_symbolic.proof.reasons import Step, require


class PoolBound(NamedTuple):
    value: float
    """A whole number, or infinite if no set teaches."""
    steps: tuple[Step, ...]


def dual_example(program: Program, example: PoolExample) -> DualExample:
    row, copies, loss = example.row, example.copies, program.learner.loss
    require(0 <= row < len(program.rows) and copies >= 1, "an example has no row, or no copies")
    x, value, total = program.rows[row], program.value(row), example.weight * program.unit
    if example.y is None:
        return derived_label(loss, x, value, total, copies, pinning=False)
    return given_label(loss, LabelledPoint(x, example.y, copies), value, total / copies)


def check_examples(program: Program, examples: Sequence[PoolExample]) -> tuple[LabelledPoint, ...]:
    """The set, once it is proved to teach the program's multiple of the target."""
    duals = [dual_example(program, example) for example in examples]
    # This comes first, since `teaching_set` would move a point to mend its label.
    require_allowed(program.learner, [dual.point for dual in duals])
    _require_sum(program, [(example.row, example.weight) for example in examples])
    teaching_set(program.learner, duals)
    pairs = zip(duals, examples, strict=True)
    return tuple(
        replace(d.labelled, alpha=e.weight) if program.scale == 1 else d.labelled for d, e in pairs
    )


def check_bound(program: Program, proof: PoolProof) -> PoolBound:
    """For a target whose penalized part is not 0."""
    value: float = inf
    match proof:
        case kinds.Tree(nodes):
            value = check_tree(program, nodes)
            step = Step.of(
                "pool_tree", bound=value, nodes=nodes, outside=_is_outside(program, proof)
            )
        case kinds.Subsets(size):
            require(
                1 <= size <= len(program.wanted) and spanning_rows(program, size) is None,
                "that many rows of the pool may span the target",
            )
            value, step = size + 1, Step.of("pool_subsets", size=size)
        case kinds.Independent(weights):
            require(
                len(weights) == len(program.rows) == rank_at_least(program.matrix),
                "the rows of the pool are not independent, with one weight each",
            )
            _require_sum(program, list(enumerate(weights)))
            needed = [inf] * len(weights)
            for choice in program.choices:
                copies = choice.copies(weights[choice.row])
                needed[choice.row] = min(needed[choice.row], inf if copies is None else copies)
            value = inf if inf in needed else sum(needed)
            step = Step.of("pool_independent", bound=value, weights=weights)
        case kinds.Rank(lower_proof):
            rank = check_lower(Penalized.of(program.target, program.learner).problem, lower_proof)
            return PoolBound(rank.value, (Step.of("representer"), *rank.steps))
        case kinds.Lattice(h):
            paired, total = pairings(program, h), inner(h, program.wanted)
            adds_whole = (
                not paired[c.row]
                or (low is not None and low == high and (low * paired[c.row]).q == 1)
                for c, (low, high) in zip(program.choices, program.ranges, strict=True)
            )
            is_whole = isinstance(total, fmpq) and total.q == 1
            require(not is_whole and all(adds_whole), "the target may lie in the examples' lattice")
            step = Step.of("pool_lattice", h=h, total=total)
        case kinds.Obstacle():
            reason = obstacle(program)
            require(reason is not None, "nothing is known that keeps this pool from teaching")
            assert reason is not None
            step = reason
    return PoolBound(value if value == inf else as_count(int(value)), (step,))


def obstacle(program: Program) -> Step | None:
    learner, loss = program.learner, program.learner.loss
    if learner.labels == "real" or program.scale is None:
        return None
    is_covered = type(program.target) is Polynomial and not learner.regularizer.exponentials
    if isinstance(loss, Logistic | Exponential) and is_covered:
        return Step.of("pool_transcendental")
    if not learner.bias:
        return None
    sides: set[int] = set()
    for choice in program.choices:
        assert choice.label is not None
        point, value = LabelledPoint((), choice.label), program.value(choice.row)
        # A weight between the two ends pins no side that neither of them does.
        for weight in loss.dual_weights(value, choice.label):
            sides |= given_label(loss, point, value, weight).pins
        if len(sides) == 2:
            return None
    return Step.of("pool_no_pins")


def _require_sum(program: Program, weights: Sequence[tuple[int, Number]]) -> None:
    rows = [program.features[row] for row, _ in weights]
    summed = combination([weight for _, weight in weights], rows, len(program.wanted))
    require(
        not any(map(sign, moved(summed, -1, program.wanted))),
        "the weights do not sum to the target",
    )


def _is_outside(program: Program, tree: kinds.Tree) -> bool:
    """Whether its one h vanishes on the whole pool."""
    root = tree.nodes[0]
    return isinstance(root, kinds.Leaf) and not any(map(sign, pairings(program, root.h)))
