"""Each hypothesis of the theorems about pools, broken in a stored certificate."""

import json
from itertools import product
from math import inf

import numpy as np
import pytest
from flint import fmpq

from starke_symbolic import CertificateError, teach, verify
from starke_symbolic.proof.kernel.teaching.pairing import fewest
from starke_symbolic.proof.kernel.teaching.pools import Program
from tests.teaching.solvers import stored

LEAF = {"kind": "leaf", "h": ["1", "0"]}
SPLIT = {"kind": "split", "choice": 0, "count": 0}
NODES = "evidence proof nodes"


@pytest.mark.parametrize(
    ("name", "place", "value", "complaint"),
    [
        ("subsets", "pool 0", ["1"], "one entry a variable"),
        ("subsets", "pool 2", ["-2", "1"], "may span the target"),
        ("subsets", "evidence proof size", 2, "may span the target"),
        ("subsets", "learner regularizer powers", [], "no theorem about pools"),
        ("subsets", "learner radius", "1/2", "no row of the pool is within"),
        ("subsets", "learner max_label", "2", "largest label"),
        ("subsets", "learner labels", "sign", "not ±1"),
        ("subsets", "target terms", [], "a part that Ω penalizes"),
        ("subsets", "refutation", {"kind": "apolar-shares", "size": 1, "share": "1"}, "takes no"),
        ("subsets", "scale", "2", "needs the goal direction"),
        ("subsets", "evidence examples 0 row", 3, "no row, or no copies"),
        ("subsets", "evidence examples 0 y", "2", "does not supply"),
        ("subsets", "evidence examples", [], "do not sum to the target"),
        ("subsets", "evidence proof", {"kind": "obstacle"}, "nothing is known"),
        ("subsets", "evidence proof", {"kind": "lattice", "h": ["1/3", "0"]}, "lattice"),
        (
            "subsets",
            "evidence proof",
            {"kind": "independent", "weights": ["2", "-1", "0"]},
            "indep",
        ),
        ("independent", "evidence proof weights 0", "2", "do not sum to the target"),
        ("independent", "evidence examples 0 copies", 7, "too few copies"),
        ("tree", NODES, [LEAF, LEAF], "a node too many"),
        ("tree", NODES, [SPLIT, LEAF], "has no leaf"),
        ("tree", NODES, [SPLIT, SPLIT, LEAF, LEAF, LEAF], "does not divide"),
        ("tree", NODES, [SPLIT | {"choice": 3}, LEAF, LEAF], "does not divide"),
        ("tree", NODES, [LEAF | {"h": ["1"]}], "one entry a feature"),
        ("tree", NODES, [LEAF], "the proof gives 4"),
        ("lattice", "evidence proof h", ["4", "0"], "lattice"),
        ("lattice", "pool 2", ["1/4", "1/4"], "lattice"),
        ("lattice", "pool 2", ["3", "1"], "lattice"),
        ("obstacle", "lower", 1, "no set teaches"),
        ("obstacle", "learner goal", "direction", "nothing is known"),
        ("obstacle", "learner regularizer exponentials", [["1", "1"]], "nothing is known"),
        ("radial", "pool 1", ["3"], "not a row of the pool"),
        ("radial", "evidence", {"kind": "pool", "proof": {"kind": "obstacle"}}, "lacking a point"),
    ],
)
def test_a_broken_hypothesis_is_refused(name, place, value, complaint):
    certificate = entry = stored(f"pool-{name}")
    *path, last = (int(key) if key.isdigit() else key for key in place.split())
    for key in path:
        entry = entry[key]
    entry[last] = value
    with pytest.raises(CertificateError, match=complaint):
        verify(json.dumps(certificate))


@pytest.mark.parametrize("options", [{"loss": "hinge"}, {"max_label": 2}, {"loss": "huber"}])
def test_a_leaf_gives_the_least_count_that_reaches_its_pairing(options):
    pool = [[1, 0], [1, 1], [2, 1]]
    certificate = teach("2*x - y", pool=pool, **options)._theorem.certificate
    program = Program.of(certificate.target, certificate.learner, certificate.pool)
    ends = [
        [s * 1e9 if e is None else float(e) for s, e in zip((-1, 1), r, strict=True)]
        for r in program.ranges
    ]
    random = np.random.default_rng(0)
    for _ in range(30):
        h, least = random.integers(-2, 3, 2), random.integers(0, 2, 3)
        most = least + random.integers(0, 4, 3)
        gains = ((pool @ h)[:, None] * ends).max(axis=1)
        counts = product(*map(range, least, most + 1))
        wanted = min((sum(n) for n in counts if gains @ n >= h @ [2, -1]), default=inf)
        limits = dict(enumerate(zip(least.tolist(), most.tolist(), strict=True)))
        assert fewest(program, limits, tuple(map(fmpq, h.tolist()))) == wanted
