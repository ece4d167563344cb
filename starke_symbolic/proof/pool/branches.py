"""A lower bound for the integer program, by branch and bound.

Pair its equation with any vector h. One example of a choice adds at most c = max(low·t, high·t) to
⟨h, f⟩, where t = ⟨h, Φ(x)⟩. So if each choice's count lies between two limits, no set is smaller
than the one that meets the lower limits and then adds examples, the greatest c first, until
⟨h, f⟩ is reached. If it never is, there is no such set.

A *split* divides the sets by the count of one choice. A tree of splits with an h at each leaf
bounds every set by the least of its leaves' bounds.
"""

from collections.abc import Iterator, Mapping, Sequence
from math import inf

from flint import fmpq

from starke_symbolic import limits
from starke_symbolic.algebra.fields import inner
from starke_symbolic.algebra.matrices import Vector, matrix
from starke_symbolic.algebra.numbers import ZERO, ceiling, sign
from starke_symbolic.effort import report
from starke_symbolic.proof.pool.evidence import Leaf, Split
from starke_symbolic.proof.pool.program import Program
from starke_symbolic.proof.reasons import require

Counts = Mapping[int, tuple[int, float]]
"""The least and the greatest count of each choice that has been split."""
FREE = (0, inf)


def check_tree(program: Program, nodes: Sequence[Split | Leaf]) -> float:
    """The bound is a whole number, or infinite."""
    limits.POOL_TREE.enforce(len(nodes) * len(program.rows))
    return min(fewest(program, counts, h) for counts, h in leaves(program, nodes))


def leaves(program: Program, nodes: Sequence[Split | Leaf]) -> Iterator[tuple[Counts, Vector]]:
    """The nodes are in preorder, the smaller counts first."""
    waiting: list[Counts] = [{}]
    for node in nodes:
        report("checking the branches")
        require(bool(waiting), "the tree has a node too many")
        counts = waiting.pop()
        if isinstance(node, Leaf):
            yield counts, node.h
            continue
        least, most = counts.get(node.choice, FREE)
        require(
            0 <= node.choice < len(program.choices) and least <= node.count < most,
            "a split does not divide the counts of a choice",
        )
        waiting += reversed(halves(counts, node))
    require(not waiting, "a branch of the tree has no leaf")


def halves(counts: Counts, split: Split) -> list[Counts]:
    least, most = counts.get(split.choice, FREE)
    return [{**counts, split.choice: c} for c in ((least, split.count), (split.count + 1, most))]


def pairings(program: Program, h: Vector) -> list[fmpq]:
    """⟨h, Φ(x)⟩ at each row."""
    require(len(h) == len(program.wanted), "a vector does not have one entry a feature")
    return (program.matrix * matrix([h], len(h)).transpose()).entries()


def fewest(program: Program, counts: Counts, h: Vector) -> float:
    paired, lacking = pairings(program, h), inner(h, program.wanted)
    size, has_unbounded = sum(least for least, _ in counts.values()), False
    spare: list[tuple[fmpq, float]] = []
    for i, (choice, (low, high)) in enumerate(zip(program.choices, program.ranges, strict=True)):
        t, (least, most) = paired[choice.row], counts.get(i, FREE)
        end = high if t > 0 else low if t < 0 else ZERO
        if end is None:
            if least:
                return size
            has_unbounded |= most > 0
        else:
            lacking -= (gain := end * t) * least
            if gain > 0:
                spare.append((gain, inf if most == inf else most - least))
    if (is_met := sign(lacking) <= 0) or has_unbounded:
        return size + (not is_met)
    for gain, room in sorted(spare, reverse=True):
        if (needed := ceiling(lacking / gain)) <= room:
            return size + needed
        size, lacking = size + int(room), lacking - gain * int(room)
    return inf
