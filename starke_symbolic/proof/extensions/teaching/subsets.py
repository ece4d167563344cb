"""No k rows of the pool span the target, by trying every k of them.

A linear map keeps every relation, so the features are first sent to k + 1 coordinates, by a map
that sends the target to the last axis. Any map is sound, and the certificate states one.

Eliminating the first row of a subset leaves the same question about k − 1 of the later rows. Two
rows span the last axis only if they differ in direction and their other two coordinates do not, so
the last two rows of a subset are found by one pass, and N rows take about Nᵏ⁻¹/(k − 1)! steps.
"""

from itertools import count
from math import comb
from typing import Any

import numpy as np
from flint import fmpq
from numpy.typing import NDArray

from starke_symbolic import limits
from starke_symbolic.algebra.domains import quotient
from starke_symbolic.algebra.matrices import Rows, content, dot, matrix, unit_vector
from starke_symbolic.effort import report
from starke_symbolic.proof.kernel.reasons import Fewest, require
from starke_symbolic.proof.kernel.teaching.condition import Condition
from starke_symbolic.proof.kernel.teaching.parts import Subsets
from starke_symbolic.proof.kernel.teaching.pools import Program


def check_subsets(condition: Condition, argument: Subsets) -> Fewest:
    program, size = Program.of(condition), len(argument.projection)
    require(
        1 <= size <= len(program.wanted)
        and all(len(row) == len(program.wanted) for row in argument.projection)
        and not condition.is_constant,
        "subsets need a target that is not constant, and a projection that fits the features",
    )
    require(
        spanning_rows(program, argument.projection) is None,
        "that many rows of the pool may span the target",
    )
    return Fewest.by(size + 1, "pool_subsets", size=size)


def whole_target(program: Program) -> list[fmpq]:
    """A whole vector, not 0, that lies in the span of any rows whose span holds the target.

    That span is rational, so it holds the target with any number put for the field's generator.
    """
    parts = [quotient(entry)[0] for entry in program.wanted]
    return _whole(next(filter(any, ([part(fmpq(t)) for part in parts] for t in count(101)))))


def spanning_rows(program: Program, projection: Rows) -> list[int] | None:
    """None proves that no so many rows span the target. Rows that are returned very likely do."""
    limits.POOL_SUBSETS.enforce(sum(comb(len(program.rows), k) for k in range(len(projection))))
    axis = whole_target(program)
    last, maps = next(k for k, entry in enumerate(axis) if entry), []
    for drawn in projection:
        maps.append([entry * axis[last] for entry in drawn])
        maps[-1][last] -= dot(drawn, axis)
    maps.append(list(unit_vector(len(axis), last)))
    images = (program.matrix * matrix(maps, len(axis)).transpose()).tolist()
    rows = np.array([[int(entry.p) for entry in _whole(row)] for row in images], dtype=object)
    return _spanning(rows, 0, 1)


def _whole(vector: Any) -> list[fmpq]:
    unit = content(vector) or fmpq(1)
    return [entry / unit for entry in vector]


def _spanning(rows: NDArray[Any], start: int, divisor: int) -> list[int] | None:
    """The rows are numbered from `start`. Bareiss's divisor keeps their entries short."""
    listed = list(enumerate(rows.tolist(), start))
    if alone := [i for i, row in listed if row[-1] and not any(row[:-1])]:
        return alone[:1]
    if rows.shape[1] == 3:
        # Equal ratios have equal keys. Unequal ones that share a key only weaken the bound.
        first: dict[int | None, tuple[int, int, int, int]] = {}
        for j, (a, b, c) in listed:
            if a or b:
                i, p, q, r = first.setdefault((a << 64) // b if b else None, (j, a, b, c))
                if i != j and (p * b != q * a or p * c != r * a or q * c != r * b):
                    return [i, j]
    elif rows.shape[1] > 3:
        for i, row in listed[:-1]:
            if not start:
                report(f"trying every {rows.shape[1] - 1} rows of the pool")
            if any(row[:-1]):
                pivot = next(k for k, entry in enumerate(row) if entry)
                later, kept = rows[i - start + 1 :], [k for k in range(len(row)) if k != pivot]
                rest = later[:, kept] * row[pivot] - later[:, [pivot]] * rows[i - start, kept]
                if found := _spanning(rest // divisor, i + 1, row[pivot]):
                    return [i, *found]
    return None
