"""The claim that a family of forms, in one parameter, has these bounds on its rank, case by case.

Some real algebraic numbers, in ascending order, cut the real line into themselves and the open
intervals between. The complex plane is cut into the roots of some irreducible polynomials, and the
rest; one root stands for its conjugates, since an automorphism of C keeps every complex rank.

Each of these cells has a proof. At a number, it is a proof about one form. On any other cell it is
checked over Q(t), where each scalar that is divided by, or whose sign is taken, must have no zero
in the cell. So it is a proof at every value there, and not only at a sample.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from flint import fmpq_poly
from msgspec import Struct

from starke_symbolic import limits
from starke_symbolic.algebra.domains import Scalar
from starke_symbolic.algebra.forms import value_at
from starke_symbolic.algebra.monomials import Exponent
from starke_symbolic.algebra.number_fields import is_valid, value_of
from starke_symbolic.algebra.orbits import Orbit
from starke_symbolic.algebra.rational_functions import (
    REAL_LINE,
    Complement,
    FunctionField,
    Region,
    Vanishes,
    compare,
)
from starke_symbolic.algebra.roots import Root
from starke_symbolic.learners.targets import Polynomial, polynomial_of
from starke_symbolic.proof.extensions.fields.classification import classify
from starke_symbolic.proof.extensions.fields.decomposition import (
    Summand,
    check_summands,
)
from starke_symbolic.proof.kernel.findings import Findings, require_bounds
from starke_symbolic.proof.kernel.header import Header
from starke_symbolic.proof.kernel.ranks.claim import Field
from starke_symbolic.proof.kernel.ranks.decomposition import (
    check_decomposition,
    describe_decomposition,
)
from starke_symbolic.proof.kernel.ranks.lower import check_lower
from starke_symbolic.proof.kernel.ranks.problem import RankProblem
from starke_symbolic.proof.kernel.ranks.rules import Classification, LowerProof
from starke_symbolic.proof.kernel.ranks.witnesses import Decomposition
from starke_symbolic.proof.kernel.reasons import Step, require

Cell = Root | Region


class RankProof(Struct, frozen=True, forbid_unknown_fields=True, tag_field="kind", tag="rank"):
    lower: int
    upper: int
    lower_proof: LowerProof
    decomposition: Decomposition | None
    """None if the classification gives the upper bound too."""


class RankFamily(Header, frozen=True, kw_only=True, tag="rank-family"):
    field: Field
    family: Polynomial
    """Its first variable is the parameter."""
    cuts: tuple[Root, ...]
    proofs: tuple[RankProof, ...]
    """One for each cell, in the order of `cells`."""


@dataclass(frozen=True)
class Copies:
    """Counts that vary in a cell. An amount a takes ⌈Ω*·a/unit⌉ examples, at this ‖f‖².

    The unit is the loss's capacity, or else its bound on a dual weight; then |a| counts.
    """

    squared_norm: Scalar
    total: Scalar
    """The lower bound is at least what this takes."""
    amounts: tuple[Scalar, ...]
    """The upper bound is the sum of what these take, but at least 1 each."""
    spare: int | None
    """If given, what the total takes and so many more is an upper bound too."""


@dataclass(frozen=True)
class Case:
    lower: int
    upper: int
    steps: tuple[Step, ...]
    copies: Copies | None = None
    """If given, this replaces the upper bound."""
    findings: Findings | None = None
    """For a case that is a claim of its own."""


def cells(cuts: Sequence[Root], whole: Region) -> list[Cell]:
    """The cells of a region, in ascending order if it is an interval."""
    limits.CASES.enforce(2 * len(cuts) + 1)
    if isinstance(whole, Complement):
        return [Complement((*whole.polynomials, *(cut.polynomial for cut in cuts))), *cuts]
    gaps = whole.parts(cuts)
    return [gaps[0], *(cell for pair in zip(cuts, gaps[1:], strict=True) for cell in pair)]


def member(family: Polynomial, cell: Cell) -> Polynomial:
    """The family with its parameter in a cell."""
    generator = value_of(cell) if isinstance(cell, Root) else FunctionField(cell).generator
    parts: defaultdict[Exponent, fmpq_poly] = defaultdict(fmpq_poly)
    for exponent, coefficient in family.terms:
        parts[exponent[1:]][exponent[0]] = coefficient
    terms = ((exponent, value_at(part, generator)) for exponent, part in parts.items())
    return polynomial_of(family.variables[1:], terms)


def summands(problem: RankProblem, decomposition: Decomposition) -> list[Summand]:
    if problem.form.domain.is_family:
        return check_summands(problem, decomposition)
    return [(1, term) for term in check_decomposition(problem, decomposition)]


def check_ranks(problem: RankProblem, proof: RankProof) -> Case:
    if proof.decomposition is None:
        rule = proof.lower_proof
        found = classify(problem, rule) if isinstance(rule, Classification) else None
        require(found is not None and found[1] is not None, "a case has no upper bound")
        assert found is not None and found[1] is not None
        lower, upper, step = found[0], found[1], Step.of("classified_sum", count=found[1])
    else:
        lower, parts = (
            check_lower(problem, proof.lower_proof),
            summands(problem, proof.decomposition),
        )
        upper = sum(part.size if isinstance(part, Orbit) else 1 for part in parts)
        step = describe_decomposition(proof.decomposition, upper)
    require_bounds((proof.lower, proof.upper), lower.value, upper)
    return Case(lower.value, upper, (step, *lower.steps))


def check_cases(
    certificate: Any, check: Callable[[Polynomial, Any], Case], *, real: bool
) -> Findings:
    family, cuts = certificate.family, certificate.cuts
    require(bool(family.variables), "a family has no parameter")
    found = cells(cuts, REAL_LINE if real else Complement(()))
    for cut in cuts:
        limits.BOUNDARY_DEGREE.enforce(len(cut.polynomial) - 1)
        require(
            is_valid(cut),
            "a cut is no root of an irreducible polynomial with coprime coefficients",
        )
    require(
        all(cut.is_real for cut in cuts) and all(compare(*pair) < 0 for pair in pairwise(cuts))
        if real
        else len({cut.polynomial for cut in cuts}) == len(cuts),
        "the cuts are not distinct or, on the real line, real and ascending",
    )
    require(len(certificate.proofs) == len(found), "there is not one proof a case")
    cases = []
    for number, (cell, proof) in enumerate(zip(found, certificate.proofs, strict=True), 1):
        try:
            cases.append((cell, check(member(family, cell), proof)))
        except Vanishes:
            require(False, f"the proof of case {number} does not hold on all of it")
    name = family.variables[0]
    steps = (Step.of("family_case", parameter=name, cell=cell, case=case) for cell, case in cases)
    claim = Step.of("family_claim", certificate=certificate, cases=tuple(cases))
    return Findings(claim, upper_steps=(Step.of("family_cells", parameter=name), *steps))


def check_rank_family(certificate: RankFamily) -> Findings:
    real = certificate.field == "real"

    def check(target: Polynomial, proof: RankProof) -> Case:
        return check_ranks(RankProblem(target.form(), real), proof)

    return check_cases(certificate, check, real=real)
