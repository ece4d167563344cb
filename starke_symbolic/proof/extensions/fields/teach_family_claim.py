"""The claim that a family of targets has these bounds on its teaching dimension, case by case.

The cases are those of family_claim.py, and the theorem is that of kernel/teaching/representer.py: a
set gives a decomposition, and a decomposition gives a set with enough copies at each term.

- One copy does if the loss has no capacity, and no bound on a dual weight that scaling cannot meet.
- Otherwise a term takes max(1, ⌈Ω*·amount/unit⌉) copies: of its share against the capacity, or of
  its |α| against the bound. A quadratic of rank r under a homogeneous kernel also has r terms at
  its eigenvectors, whose shares are positive, so rounding them up wastes fewer than r copies.
- Under square loss a free bias needs two terms, and may need one more to balance an even degree.
"""

from dataclasses import replace

from flint import fmpq
from msgspec import Struct
from msgspec.structs import asdict

from starke_symbolic.algebra.domains import Scalar
from starke_symbolic.algebra.forms import domain_of
from starke_symbolic.algebra.numbers import ZERO
from starke_symbolic.algebra.orbits import Orbit
from starke_symbolic.algebra.roots import Root
from starke_symbolic.learners.learner import Learner
from starke_symbolic.learners.loss_families import CONVEX
from starke_symbolic.learners.losses import Square
from starke_symbolic.learners.targets import Polynomial
from starke_symbolic.proof.extensions.fields.decomposition import Summand
from starke_symbolic.proof.extensions.fields.family_claim import (
    Case,
    Copies,
    RankProof,
    check_cases,
    check_ranks,
    summands,
)
from starke_symbolic.proof.kernel.findings import Findings
from starke_symbolic.proof.kernel.header import Header
from starke_symbolic.proof.kernel.ranks.problem import RankProblem
from starke_symbolic.proof.kernel.reasons import Step, require
from starke_symbolic.proof.kernel.teaching.claim import TeachCertificate, check_teach
from starke_symbolic.proof.kernel.teaching.optimality import can_move_labels
from starke_symbolic.proof.kernel.teaching.parts import Argument, Evidence


class TeachProof(Struct, frozen=True, forbid_unknown_fields=True, tag_field="kind", tag="teach"):
    """For a case that is one number: the claim about its one target."""

    lower: int
    upper: int
    evidence: Evidence
    argument: Argument | None = None


class TeachFamily(Header, frozen=True, kw_only=True, tag="teach-family"):
    learner: Learner
    family: Polynomial
    """Its first variable is the parameter."""
    cuts: tuple[Root, ...]
    proofs: tuple[RankProof | TeachProof, ...]


def is_covered(learner: Learner) -> bool:
    loss = learner.loss
    return (
        learner.family == "polynomial"
        and isinstance(loss, Square if learner.bias else CONVEX)
        and not (loss.learns_direction or learner.seeks_direction or learner.is_limited)
        and (learner.labels == "real" or can_move_labels(learner))
    )


def needs_copies(learner: Learner) -> bool:
    is_bounded = learner.loss.weight_bound is not None and learner.polynomial_kernel.is_affine
    return is_bounded or learner.loss.capacity(ZERO) is not None


def penalized_rank(target: Polynomial, learner: Learner) -> RankProblem:
    kernel = learner.polynomial_kernel
    form = kernel.form(target.without_constant() if learner.bias else target)
    return RankProblem(form, real=True, affine=kernel.is_affine)


def check_teach_family(certificate: TeachFamily) -> Findings:
    learner = certificate.learner
    require(is_covered(learner), f"no theorem covers a family for the learner with {learner}")
    return check_cases(certificate, lambda *case: check_member(learner, *case), real=True)


def check_member(learner: Learner, target: Polynomial, proof: RankProof | TeachProof) -> Case:
    varies = domain_of(c for _, c in target.terms).is_family
    require(
        isinstance(proof, TeachProof) == (needs_copies(learner) and not varies),
        "a case's proof is not of the kind that its target and learner need",
    )
    if isinstance(proof, TeachProof):
        found = check_teach(TeachCertificate(learner=learner, target=target, **asdict(proof)))
        return Case(
            proof.lower, proof.upper, (*found.upper_steps, *found.lower_steps), findings=found
        )
    problem, kernel = penalized_rank(target, learner), learner.polynomial_kernel
    case = check_ranks(problem, proof)
    case = replace(case, steps=(*case.steps, Step.of("terms_are_examples", learner=learner)))
    if learner.bias:
        # That the form is nowhere 0 in the cell, or else is 0 throughout.
        require(case.lower > 0 or not case.upper, "a case mixes constant targets with others")
        more = not kernel.is_affine and kernel.degree % 2 == 0
        bounds = (max(case.lower, 2), max(case.upper + more, 2)) if case.lower else (1, 1)
        return Case(*bounds, case.steps)
    if not needs_copies(learner):
        return case
    form, terms = problem.form, summands(problem, proof.decomposition or ())
    norm, dual_form = kernel.squared_norm(form), kernel.dual_form(form)
    if learner.loss.capacity(ZERO) is not None:
        amounts = tuple(w * dual_form(*x) for w, x in map(_term, terms))
        is_spectral = kernel.degree == 2 and not kernel.is_affine
        return replace(
            case, copies=Copies(norm, norm, amounts, case.upper - 1 if is_spectral else None)
        )
    weights = [w * (x[-1] / kernel.coef0) ** kernel.degree for w, x in map(_term, terms)]
    return replace(case, copies=Copies(norm, sum(weights, ZERO), tuple(weights), None))


def _term(summand: Summand) -> tuple[Scalar, tuple[Scalar, ...]]:
    """Its weight and its point, which must be rational in the parameter."""
    if isinstance(summand, Orbit):
        require(summand.size == 1, "copies are counted only at points in the field")
        return summand.weight[0], summand.rational_point
    factor, term = summand
    is_rational = all(isinstance(x, fmpq) for x in (term.weight, *term.point))
    require(is_rational, "copies are counted only at the rational terms of a summand")
    return factor * term.weight, term.point
