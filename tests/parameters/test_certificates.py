"""Each hypothesis of the claim for a family of regularizers is tested."""

import json
from functools import cache

import pytest
from flint import fmpq

from starke_symbolic import CertificateError, teach, verify
from starke_symbolic.algebra.numbers import ZERO
from starke_symbolic.learners.losses import LOSSES
from starke_symbolic.proof.kernel.teaching.optimality import derived_label


@cache
def stored(target, **learner):
    learner = {"loss": "hinge"} | learner
    return teach(target, regularizer="c*t/2", parameter="c", **learner).certificate


def terms(*pairs):
    return [{"kind": "rational", "weight": w, "point": point.split()} for w, point in pairs]


def block(decomposition, sizes, exchange=None):
    return {"decomposition": decomposition, "sizes": sizes, "exchange": exchange}


SADDLE = terms(("1", "1 0"), ("-1", "0 1"))
SQUARES = terms(("1", "1 0"), ("1", "0 1"))
LINE = terms(("1", "1"))
SIGNS = {"bias": True, "labels": "sign"}


@pytest.mark.parametrize(
    ("target", "learner", "evidence", "complaint"),
    [
        ("x^2-y^2", {}, {"blocks": [block(SADDLE, [0, 0])]}, "empty or too large"),
        ("x^2-y^2", {}, {"blocks": [block(SADDLE, [2, 0])]}, "sizes do not fit"),
        (
            "2*x^2-y^2",
            {},
            {"blocks": [block(terms(("3", "1 0"), ("-1", "1 0"), ("-1", "0 1")), [2, 0])]},
            "sizes do not fit",
        ),
        ("x^2-y^2", {}, {"blocks": [block(SADDLE, [2, 1])]}, "shares are not equal"),
        ("x^2-y^2", {}, {"blocks": [block(SADDLE, [1, 1])]}, "each size from some m"),
        ("x^2-y^2", {}, {"blocks": [block(SADDLE, [2, 1], [0, 2])]}, "names no terms"),
        ("x^2-y^2", {}, {"blocks": [block(SADDLE, [2, 1], [1, 1])]}, "has the wrong sign"),
        ("x^2-4*y^2", {}, {"short_block": None}, "the spectrum gives no bound"),
        ("x^2-y^2", {}, {"blocks": []}, "needs blocks"),
        ("x+1", SIGNS, {"blocks": []}, "needs blocks"),
        ("x+1", SIGNS, {"short_block": block(LINE, [1, 1])}, "allow no short block"),
        ("x", {"bias": True}, {"short_block": block(LINE, [1, 1])}, "does not fix the bias"),
        ("x^2-1", {"bias": True}, {"blocks": [block(LINE, [2, 0])]}, "needs both signs"),
        ("x^2+1", {"bias": True}, {"short_block": block(LINE, [1, 0])}, "needs no short block"),
        (
            "x^2+1",
            {"bias": True},
            {"blocks": [block(terms(("2", "1"), ("-1", "1")), [1, 0])]},
            "not the origin's term",
        ),
        ("x^2+1", {}, {"blocks": [block(SQUARES, [2, 0])]}, "cannot be made finite"),
        ("x^2-2", {}, {"blocks": [block(terms(("1", "1 0"), ("-2", "0 1")), [1, 1])]}, "not equal"),
        ("x", {"loss": "absolute"}, {"blocks": [block(LINE, [1, 0])]}, "a loss with a capacity"),
        (
            "x^2-4*y^2",
            {},
            {"blocks": [block(terms(("1", "1 0"), ("-4", "0 1")), [1, 1], [0, 1])]},
            "no rotation",
        ),
        (
            "x^2+y^2",
            {},
            {"blocks": [block(terms(("1", "1 0"), ("1", "0 1")), [2, 0], [0, 1])]},
            "within one sign",
        ),
        (
            "x^3+2*y^3",
            {},
            {"blocks": [block(terms(("1", "1 0"), ("2", "0 1")), [2, 0])]},
            "only the terms of a quadratic",
        ),
    ],
)
def test_wrong_evidence_is_rejected(target, learner, evidence, complaint):
    certificate = json.loads(stored(target, **learner))
    certificate["evidence"] |= evidence
    with pytest.raises(CertificateError, match=complaint):
        verify(json.dumps(certificate))


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ({"evidence": None}, "not for this kernel"),
        ({"parameter": "1/2"}, "has no name"),
        ({"regularizers": []}, "is 0 or undefined"),
        ({"target": json.loads(stored("2*x^2-y^2"))["target"]}, "do not sum to the target"),
    ],
)
def test_a_changed_claim_is_rejected(change, complaint):
    with pytest.raises(CertificateError, match=complaint):
        verify(json.dumps(json.loads(stored("x^2-y^2")) | change))


@pytest.mark.parametrize("kind", [kind for kind in LOSSES.values() if not kind().learns_direction])
def test_pins_at_half_the_capacity_last_up_to_it(kind):
    """The checker tests one weight, and rests on this for all the others."""
    loss, value = kind(kind().default_width), fmpq(3, 2)
    capacity = loss.capacity(ZERO)
    most = (loss.weight_bound or fmpq(1)) if capacity is None else capacity / value
    parts = [fmpq(1, 1000), fmpq(1, 2), fmpq(999, 1000), *[1] * isinstance(most, fmpq)]
    for side in (1, -1):
        for part in parts:
            found = derived_label(loss, (), value * side, most * part * side, 1, pinning=True)
            assert found.pins >= ({side} if part == 1 else {-1, 1})
