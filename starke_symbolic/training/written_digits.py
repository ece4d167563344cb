"""How many digits a teaching set needs, so that it still retrains its target."""

from collections.abc import Iterator
from decimal import Decimal
from functools import partial
from typing import Any

from flint import fmpq

from starke_symbolic.algebra.decimals import decimal
from starke_symbolic.algebra.numbers import Number
from starke_symbolic.effort import giving_up_after, report
from starke_symbolic.errors import LimitError, UndecidedError
from starke_symbolic.learners.functions import Function, numbered_samples
from starke_symbolic.learners.outputs import Outputs
from starke_symbolic.proof.kernel.findings import labels_of
from starke_symbolic.proof.kernel.theorem import Theorem
from starke_symbolic.time_limits import best_answer
from starke_symbolic.training.decide import decisions
from starke_symbolic.training.rounding import WIDEST

_SECONDS = 3
_MOST_DIGITS = 5000
_MOST_RADIAL_POINTS = 40
"""With more, one step of the exact trainer outlasts the seconds, and cannot be stopped."""


def written_digits(theorem: Theorem[Any], asked: int | None, default: int) -> tuple[int, str]:
    """The digits asked for, or else enough; and a note, if those were tried in vain."""
    digits = asked or default
    is_radial = theorem.certificate.learner.family == "radial"
    if is_radial and len(theorem.findings.examples) > _MOST_RADIAL_POINTS:
        return digits, ""
    try:
        with giving_up_after(_SECONDS):
            enough, _ = best_answer(partial(_counts, theorem, digits), None)
    except (LimitError, UndecidedError):
        return digits, f"Whether {digits} digits retrain the target was not quick to decide."
    if enough and asked in (None, enough):
        return enough, ""
    advice = f"With {enough} digits it does." if enough else "Write more digits, or exact numbers."
    return digits, (
        f"Rounded to {digits} digits, the set does not retrain the target to within "
        f"{decimal(WIDEST, 1)} of its norm. {advice}"
    )


def _counts(theorem: Theorem[Any], digits: int) -> Iterator[int | None]:
    """Ever smaller counts, from `digits` up, that were tried and do; None until one is found."""
    too_few, enough = digits - 1, digits
    while not _retrains(theorem, enough):
        yield None
        too_few, enough = enough, 2 * enough
        if enough > _MOST_DIGITS:
            return
    while True:
        yield enough
        middle = (too_few + enough) // 2
        if middle == too_few:
            return
        too_few, enough = (too_few, middle) if _retrains(theorem, middle) else (middle, enough)


def _retrains(theorem: Theorem[Any], digits: int) -> bool:
    def rounded(number: Number) -> fmpq:
        return fmpq(*Decimal(decimal(number, digits)).as_integer_ratio())

    report(f"retraining from {digits} digits")
    target, examples = theorem.certificate.target, theorem.findings.examples
    points = [tuple(map(rounded, e.x)) for e in examples]
    for j, output in enumerate(target.each() if isinstance(target, Outputs) else [target]):
        exact = [(e.x, labels_of(e)[j], e.copies) for e in examples]
        rows = [(x, rounded(y), copies) for x, (_, y, copies) in zip(points, exact, strict=True)]
        if rows == exact:
            continue
        samples, function = numbered_samples(rows), Function.of(output)
        if not next(decisions(theorem.certificate.learner, samples, function, WIDEST)).teaches:
            return False
    return True
