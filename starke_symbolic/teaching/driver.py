"""From a learner to its teacher."""

from collections.abc import Callable, Iterator
from contextlib import suppress

from flint import fmpq, fmpz
from msgspec import UNSET
from msgspec.structs import replace

from starke_symbolic.algebra.decimals import rational_near
from starke_symbolic.algebra.matrices import content
from starke_symbolic.algebra.numbers import ONE
from starke_symbolic.certificates.arguments import direct_bound, obstacle
from starke_symbolic.errors import CertificateError, InputError, UndecidedError
from starke_symbolic.learners.kernels import PolynomialKernel
from starke_symbolic.learners.learner import Learner
from starke_symbolic.learners.loss_families import CONVEX, PiecewiseLoss, SmoothLoss
from starke_symbolic.learners.losses import Hinge, Perceptron
from starke_symbolic.learners.targets import (
    AlgebraicPolynomial,
    Expansion,
    Polynomial,
    Target,
    polynomial_of,
)
from starke_symbolic.proof.kernel.teaching.claim import TeachCertificate, check_evidence
from starke_symbolic.proof.kernel.teaching.condition import Condition
from starke_symbolic.proof.kernel.teaching.optimality import can_move_labels
from starke_symbolic.proof.kernel.teaching.parts import Evidence, TermSet, TwoMargins
from starke_symbolic.teaching.copies import fewest_copies
from starke_symbolic.teaching.perceptron_loss import teach_perceptron_loss
from starke_symbolic.teaching.request import Found, Request, unteachable
from starke_symbolic.teaching.spanning import teach_by_spanning
from starke_symbolic.teaching.term_sets import teach_radial
from starke_symbolic.teaching.two_classes import at_smooth_margins, on_the_margin, teach_constant
from starke_symbolic.teaching.unregularized_hinge import teach_unregularized_hinge

_Teacher = Callable[[Request], Iterator[Found]]

# In each table the first entry that fits the loss is taken.
_REGULARIZED: dict[type, _Teacher] = dict.fromkeys(CONVEX, fewest_copies)
_TWO_CLASSES: dict[type, _Teacher] = {Hinge: on_the_margin, SmoothLoss: at_smooth_margins}
_UNREGULARIZED: dict[type, _Teacher] = {
    Hinge: teach_unregularized_hinge,
    Perceptron: teach_perceptron_loss,
    PiecewiseLoss: teach_by_spanning,
    SmoothLoss: teach_by_spanning,
}
_MOST_FRUITLESS_SCALES = 6


def certificates(
    target: Target, learner: Learner, seed: int, sample: Expansion | None = None
) -> Iterator[TeachCertificate]:
    """Ever tighter certificates, none of them checked yet.

    A sample of the terms that a polynomial was expanded from shows where to put the examples.
    """
    if isinstance(target, Polynomial) and not target.variables and learner.regularizer.is_zero:
        # This learner's TD depends on the variables, and a bare number names none.
        target = polynomial_of(("x",), (((0,), c) for _, c in target.terms))
    if not isinstance(learner.loss, CONVEX):
        raise InputError(f"no theorem covers {learner.loss_name} loss")
    require_real(target)
    request, stated, best = None, target, None
    if isinstance(learner.kernel, PolynomialKernel):
        request = Request.of(target, learner, seed, sample)
        stated = request.target
    condition = request.condition if request else Condition(target, learner)
    if argument := obstacle(condition):
        yield unteachable(condition, argument)
        return
    found: Iterator[TeachCertificate]
    if learner.goal is UNSET:
        found = (each.certificate(stated, learner) for each in _constructed(condition, request))
    else:
        found = _of_a_multiple(target, stated, learner, seed, sample)
    for best in found:
        yield best
    if request and not learner.loss.learns_direction and (not best or _may_shrink(best)):
        from starke_symbolic.teaching.limited import within_limits  # It loads scipy.

        yield from within_limits(request, best)
    elif best is None:
        raise UndecidedError(
            f"undecided: no set was found for the learner with {learner}, and none is ruled out"
        )


def require_real(target: Target) -> None:
    if isinstance(target, AlgebraicPolynomial) and not target.is_real:
        raise InputError("the target's coefficients are not all real, so no learner outputs it")


def _may_shrink(best: TeachCertificate) -> bool:
    """Whether the gap may come from what a search of decompositions alone does not see."""
    learner, evidence = best.learner, best.evidence
    if best.lower == best.upper or learner.is_limited or _is_signed(learner):
        return best.lower != best.upper
    is_repeated = isinstance(evidence, TermSet) and max(evidence.copies, default=1) > 1
    is_irrational = isinstance(best.target, AlgebraicPolynomial)
    return is_repeated and (learner.bias or is_irrational or learner.loss.weight_bound is not None)


def _is_signed(learner: Learner) -> bool:
    """Whether labels ±1 take a freedom away that scaling the points does not give back."""
    is_free = learner.loss.learns_direction or can_move_labels(learner)
    return learner.labels == "sign" and not is_free


def _constructed(condition: Condition, request: Request | None) -> Iterator[Found]:
    """The sets that a direct construction gives, where there is one and it keeps to the limits."""
    learner = condition.learner
    found: Iterator[Found] = iter(())
    if _is_signed(learner) and (constant := teach_constant(condition)):
        found = iter([constant])
    elif request is None:
        found = teach_radial(condition)
    elif teacher := _teacher(learner):
        found = teacher(request)
    for each in found:
        with suppress(CertificateError):
            if learner.is_limited or (request is None and _is_signed(learner)):
                check_evidence(condition, each.evidence)
            yield each


def _teacher(learner: Learner) -> _Teacher | None:
    table: dict[type, _Teacher] = {}
    if (
        learner.family == "unregularized"
        and isinstance(learner.loss, Hinge)
        and learner.bias
        and learner.polynomial_kernel.degree > 1
    ):
        return None
    if not _is_signed(learner):
        table = _UNREGULARIZED if learner.family == "unregularized" else _REGULARIZED
    elif learner.family == "polynomial" and learner.bias and learner.polynomial_kernel.degree == 1:
        table = _TWO_CLASSES
    return next(
        (teacher for kind, teacher in table.items() if isinstance(learner.loss, kind)), None
    )


def _of_a_multiple(
    target: Target, stated: Target, learner: Learner, seed: int, sample: Expansion | None
) -> Iterator[TeachCertificate]:
    """A smaller multiple asks less of each example, so it shrinks until none is repeated."""
    plain, scales = replace(learner, goal=UNSET), _first_scales(stated, learner)
    lower, upper, fruitless = 0, None, 0
    while scales and fruitless < _MOST_FRUITLESS_SCALES:
        scale, repeats, fruitless = scales.pop(0), 100, fruitless + 1
        scaled, request = target.scaled(scale), None
        if isinstance(learner.kernel, PolynomialKernel):
            request = Request.of(scaled, plain, seed, sample)
            scaled = request.target
        condition = request.condition if request else Condition(scaled, plain)
        for found in () if obstacle(condition) else _constructed(condition, request):
            terms = found.evidence.decomposition if isinstance(found.evidence, TermSet) else ()
            bound = direct_bound(Condition(scaled, learner), found.rank, terms)
            if bound.value >= lower and found.size <= (upper or found.size):
                if found.size != upper:
                    fruitless = 0
                lower, upper = int(bound.value), found.size
                yield found._replace(lower=bound).certificate(stated, learner, scale)
            if (repeats := _most_copies(found.evidence)) > 1:
                break
        if repeats == 1 or lower == upper:
            return
        scales = scales or [scale / 10 ** max(1, len(str(fmpz(repeats))) // 2)]


def _most_copies(evidence: Evidence) -> int:
    if isinstance(evidence, TermSet | TwoMargins):
        return max(evidence.copies, default=1)
    return max((example.copies for example in evidence.examples), default=1)


def _first_scales(target: Target, learner: Learner) -> list[fmpq]:
    """Labels ±1 put an example on the margin, or give it a whole dual weight, at some multiples."""
    if not _is_signed(learner):
        return [ONE]
    if isinstance(target, Polynomial):
        is_constant = target.constant and not target.degree
        return [1 / abs(rational_near(target.constant))] if is_constant else [ONE]
    unit, rate = content(target.weights), learner.regularizer.linear_coefficient
    sizes = [unit, unit * 2 * (rate or 0), abs(target.bias), ONE]
    return [1 / size for size in sizes if size]
