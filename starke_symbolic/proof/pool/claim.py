"""The claim that the fewest examples from a pool that teach a target lie between two bounds.

A pool only takes sets away. So what is proved with no pool holds with one, if the set lies in it.
That settles two cases. A radial kernel's target is a sum of terms in one way only, so each of its
points must be a row. And a constant has the same value at every row, so any row will do for it.
"""

from dataclasses import replace
from math import inf

from msgspec import UNSET

from starke_symbolic import limits
from starke_symbolic.algebra.matrices import Rows, dot
from starke_symbolic.algebra.numbers import ONE, as_count
from starke_symbolic.learners.learner import Learner
from starke_symbolic.learners.losses.loss import CONVEX
from starke_symbolic.learners.targets import Expansion, Polynomial, Target
from starke_symbolic.proof.findings import Findings, require_bounds
from starke_symbolic.proof.learners.evidence import Evidence
from starke_symbolic.proof.learners.optimality import optimality_steps
from starke_symbolic.proof.pool.check import check_bound, check_examples
from starke_symbolic.proof.pool.evidence import FromPool, Obstacle
from starke_symbolic.proof.pool.program import Program
from starke_symbolic.proof.reasons import Step, require
from starke_symbolic.proof.teach_claim import TeachCertificate, check_teach, require_real_target


class PoolCertificate(TeachCertificate, frozen=True, kw_only=True, tag="pool"):
    pool: Rows
    evidence: Evidence | FromPool  # type: ignore[assignment]


def check_pool(certificate: PoolCertificate) -> Findings:
    target, learner, evidence = certificate.target, certificate.learner, certificate.evidence
    claim, stated = (
        Step.of("pool_claim", certificate=certificate),
        (certificate.lower, certificate.upper),
    )
    limits.POOL_ROWS.enforce(len(certificate.pool))
    require(
        all(len(row) == len(target.variables) for row in certificate.pool),
        "a row of the pool does not have one entry a variable",
    )
    require(
        learner.family != "unregularized" and isinstance(learner.loss, CONVEX),
        f"no theorem about pools covers the learner with {learner}",
    )
    require_real_target(target)
    rows = within_radius(certificate.pool, learner)
    require(bool(rows), "no row of the pool is within the radius")
    if not isinstance(evidence, FromPool):
        found = check_teach(certificate)
        examples = found.examples
        if learner.bias and is_constant(target, learner) and len({e.x for e in examples}) == 1:
            examples = tuple(replace(e, x=rows[0], alpha=None) for e in examples)
        require({e.x for e in examples} <= set(rows), "an example is not a row of the pool")
        return replace(found, claim=claim, examples=examples)
    require(certificate.refutation is UNSET, "a pool's own proof takes no refutation")
    if learner.family == "radial":
        missing = missing_points(target, rows)
        require(
            bool(missing) and evidence == FromPool(Obstacle()) and stated == (None, None),
            "under a radial kernel, a pool fails only by lacking a point of the target",
        )
        return Findings(claim, (Step.of("pool_missing_point", point=missing[0]),))
    require(
        isinstance(target, Polynomial) and not is_constant(target, learner),
        "the target must be stated as a polynomial with a part that Ω penalizes",
    )
    assert isinstance(target, Polynomial)
    program = Program.of(target, learner, rows)
    lower = check_bound(program, evidence.proof)
    if lower.value == inf:
        require(stated == (None, None) and not evidence.examples, "no set teaches the target")
        return Findings(claim, lower.steps)
    scale = ONE if certificate.scale is UNSET else certificate.scale
    require(
        scale == 1 or (scale > 0 and learner.seeks_direction),
        "a scale is positive, and needs the goal direction",
    )
    examples = check_examples(program.at(scale), evidence.examples)
    require_bounds(stated, int(lower.value), as_count(sum(e.copies for e in examples)))
    return Findings(claim, lower.steps, optimality_steps(learner), examples=examples, scale=scale)


def within_radius(pool: Rows, learner: Learner) -> Rows:
    return tuple(x for x in pool if learner.radius is UNSET or dot(x, x) <= learner.radius**2)


def is_constant(target: Target, learner: Learner) -> bool:
    """Whether the part that Ω penalizes is plainly 0."""
    if isinstance(target, Expansion):
        return not target.merged().points and (learner.bias or not target.bias)
    return not (target.without_constant() if learner.bias else target).terms


def missing_points(target: Target, rows: Rows) -> Rows:
    known = set(rows)
    points = target.merged().points if isinstance(target, Expansion) else ()
    return tuple(x for x in points if x not in known)
