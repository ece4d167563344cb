"""Each hypothesis of the claim for a family of regularizers is tested."""

import json
from functools import cache

import pytest
import sympy
from flint import fmpq

from starke_symbolic import CertificateError, teach, verify, waring_rank
from starke_symbolic.algebra.numbers import ZERO
from starke_symbolic.learners.losses import LOSSES
from starke_symbolic.proof.kernel.teaching.optimality import derived_label
from tests.proof.stored import checked, edited, version1


@cache
def stored(target, **learner):
    options = {"loss": "hinge", "regularizer": "c*t/2"} | learner
    return json.loads(teach(target, parameter="c", **options).certificate)


def count(least, amount=None, rounding="up"):
    return {"least": least, "amount": amount, "rounding": rounding}


def case(lower, upper, end=None):
    return {"lower": lower, "upper": upper, "end": end}


def terms(*pairs):
    return [{"kind": "rational", "weight": w, "point": point.split()} for w, point in pairs]


def block(decomposition, sizes, exchange=None):
    return {"decomposition": decomposition, "sizes": sizes, "bits": 2048, "exchange": exchange}


SADDLE = terms(("1", "1 0"), ("-1", "0 1"))
SQUARES = terms(("1", "1 0"), ("1", "0 1"))
LINE = terms(("1", "1"))
NO_SHARE = terms(("1", "1 0"), ("-1", "1 1"))
SIGNS = {"bias": True, "labels": "sign"}


@pytest.mark.parametrize(
    ("target", "learner", "evidence", "complaint"),
    [
        ("x^2-y^2", {}, {"blocks": [block(SADDLE, [0, 0])]}, "is empty"),
        ("x^2-y^2", {}, {"blocks": [block(SADDLE, [2, 0])]}, "fewer terms of a sign"),
        ("x^2+y^2", {}, {"blocks": [block(SQUARES, [2, 1])]}, "that it cannot make"),
        ("x^2-y^2", {}, {"blocks": [block(SADDLE, [2, 1])]}, "shares are not equal"),
        ("x^2-y^2", {}, {"blocks": [block(SADDLE, [1, 1])]}, "each size from some m"),
        ("x^2-y^2", {}, {"blocks": [block(SADDLE, [2, 1], [0, 2])]}, "names no terms"),
        ("x^2-y^2", {}, {"blocks": [block(SADDLE, [2, 1], [1, 0])]}, "names no terms"),
        ("x^2-y^2", {}, {"blocks": [block(SADDLE, [2, 1], [-1, 0])]}, "names no terms"),
        ("x^2-y^2", {}, {"blocks": [block(SADDLE, [2, 1], [1, 1])]}, "has the wrong sign"),
        ("x^2+y^2", {}, {"uses_spectrum": True}, "the spectrum gives no bound"),
        ("x", {"bias": True}, {"uses_spectrum": True}, "the spectrum gives no bound"),
        ("x^2-y^2", {}, {"uses_spectrum": False}, "lower bound of case 2"),
        ("x^2-y^2", {}, {"short_block": None}, "upper bound of case 1"),
        ("x^2-y^2", {}, {"blocks": []}, "bound of case"),
        ("x^2-y^2", {}, {"uses_far_points": True}, "far points does not apply"),
        ("x^2-1", {"bias": True}, {"has_one_sign": True}, "one sign does not apply"),
        ("0*x", {}, {"blocks": [block([], [1, 0])]}, "a target with shares"),
        ("x+1", SIGNS, {"blocks": []}, "need blocks"),
        ("x+1", SIGNS, {"blocks.0.sizes": [2, 1]}, "of the values ±1"),
        ("x+1", SIGNS, {"short_block": block(LINE, [1, 1])}, "allow no short block"),
        ("x", {"bias": True}, {"short_block": block(LINE, [1, 1])}, "does not fix the bias"),
        ("x^2-1", {"bias": True}, {"blocks": [block(LINE, [2, 0])]}, "needs both signs"),
        (
            "x^2+1",
            {"bias": True},
            {"blocks": [block(terms(("2", "1"), ("-1", "1")), [1, 0])]},
            "not the origin's term",
        ),
        ("x^2+1", {}, {"blocks": [block(SQUARES, [2, 0])]}, "cannot be made finite"),
        ("x^2-2", {}, {"blocks": [block(terms(("1", "1 0"), ("-2", "0 1")), [1, 1])]}, "not equal"),
        ("x^2-1", {}, {"blocks": [block(SADDLE, [1, 1])]}, "only in a limit"),
        ("-2*x-1", {"degree": 2}, {"blocks": [block(NO_SHARE, [1, 1])]}, "no share"),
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
    edits = {f"evidence.{key}": value for key, value in evidence.items()}
    with pytest.raises(CertificateError, match=complaint):
        checked(edited(stored(target, **learner), edits))


ORIGIN = {"kind": "expansion", "variables": ["x"], "points": [["0"]], "weights": ["1"]}
GAUSSIAN = {"name": "gaussian", "gamma": "1"}


@pytest.mark.parametrize(
    ("edits", "complaint"),
    [
        ({"evidence": None}, "not for this kernel"),
        ({"target": ORIGIN}, "not stated as a polynomial"),
        (
            {"target": ORIGIN, "learner.kernel": GAUSSIAN, "learner.bias": True, "evidence": None},
            "sum to 0",
        ),
        ({"parameter": "1/2"}, "has no name"),
        ({"parameter": "t"}, "own variable"),
        ({"regularizers": []}, "has no part"),
        ({"regularizers.0.denominator": ["0"]}, "is undefined"),
        ({"regularizers.0.regularizer": {"powers": []}}, "is 0"),
        ({"target.terms.0.1": "2"}, "do not sum to the target"),
        ({"squared_norm.0": "-1"}, "to be negative"),
        ({"squared_norm.0": "3"}, "is less than"),
        ({"squared_norm.1": "1"}, "is more than"),
        ({"squared_norm.1": "3", "regularizers.0.regularizer.powers": [["2", "1"]]}, "exact norm"),
        ({"cases": []}, "must have no end"),
        ({"cases.1.end": "2"}, "must have no end"),
        ({"cases.0.end": "0"}, "does not end after it starts"),
        ({"cases.1.lower.0.amount": "-1"}, "negative amount"),
        ({"cases.0.end": "1001/1000"}, "upper bound of case 1"),
        ({"cases.0.end": "999/1000"}, "lower bound of case 2"),
        ({"cases.0.is_open": True}, "lower bound of case 2"),
        ({"cases.0.lower": [count(3)]}, "lower bound of case 1"),
        ({"cases.1.lower.0.amount": "2001/1000"}, "lower bound of case 2"),
        ({"cases.1.lower.0.rounding": "past"}, "lower bound of case 2"),
        ({"cases.1.lower.0.rounding": "even"}, "lower bound of case 2"),
        ({"cases.1.upper.0.amount": "1999/1000"}, "upper bound of case 2"),
        ({"cases.1.upper.0.least": 3}, "upper bound of case 2"),
    ],
)
def test_a_changed_claim_is_rejected(edits, complaint):
    """TD is 2 up to the load 1, and max(4, ⌈2ℓ⌉) past it."""
    with pytest.raises(CertificateError, match=complaint):
        checked(edited(stored("x^2-y^2"), edits))


@pytest.mark.parametrize(
    ("cases", "at_three"),
    [
        ([case([count(2)], [count(4, "2")])], (2, 6)),
        ([case([count(0, "1")], [count(3), count(1, "3", "past")])], (3, 13)),
        ([case([], [count(10)], "5"), case([count(11)], [count(0, "2", "even")])], (0, 10)),
    ],
)
def test_a_weaker_claim_is_accepted_and_printed_as_it_is_stated(cases, at_three):
    result = verify(json.dumps(stored("x^2-y^2") | {"cases": cases}))
    assert (result.lower.subs("c", 3), result.upper.subs("c", 3)) == at_three


def quotient(*numerator, over=(1,)):
    return {"numerator": list(map(str, numerator)), "denominator": list(map(str, over))}


def root(number):
    return {"polynomial": [str(-number), "1"], "index": 0}


@pytest.mark.parametrize(
    ("edits", "complaint"),
    [
        ({"cases.0.cells": [0]}, "each cell once"),
        ({"cases.1.cells": [1, 2]}, "each cell once"),
        ({"splits": [root(1)]}, "each cell once"),
        ({"splits": [root(2), root(1)]}, "do not ascend"),
        ({"cases.0.cells": [0, 1, 2], "cases.1.cells": []}, "case 1 do not follow"),
        ({"cases.0.cells": [], "cases.1.cells": [0, 1, 2]}, "case 1 is empty"),
        ({"cases.0.lower": [count(3)]}, "do not follow"),
        ({"cases.0.lower": [count(2, quotient("1001/1000", 0, 1))]}, "do not follow"),
        ({"cases.0.upper": [count(2, quotient("999/1000", 0, 1))]}, "do not follow"),
        ({"cases.0.upper": [count(2, quotient(1, 0, 1, over=()))]}, "do not follow"),
        ({"cases.0.other_upper": [count(1000)]}, "do not follow"),
        # The second is right but for the pole at 1, and the first where it is negative.
        (
            {"cases.0.upper": [count(0, quotient(0, 1)), count(2, quotient(1, 0, 1))]},
            "do not follow",
        ),
        ({"cases.0.upper": [count(2, quotient(-1, 1, -1, 1, over=(-1, 1)))]}, "do not follow"),
    ],
)
def test_a_changed_case_of_a_family_is_rejected(edits, complaint):
    """TD is max(2, ⌈1 + c²⌉), except at 0."""
    with pytest.raises(CertificateError, match=complaint):
        checked(edited(stored("x^2 + c*y^2", regularizer="t/2"), edits))


def test_a_family_may_state_weaker_bounds_on_finer_cells():
    cases = [
        {"cells": [0, 1, 2], "lower": [count(1)], "upper": [count(2, quotient(2, 0, 3))]},
        {"cells": [3, 4], "lower": [count(5)], "upper": [count(1, quotient(0, 0, 2))]},
    ]
    claim = stored("x^2 + c*y^2", regularizer="t/2") | {"cases": cases, "splits": [root(2)]}
    c, result = sympy.Symbol("c"), verify(json.dumps(claim))
    assert [(each.when, each.lower) for each in result.cases] == [(c < 2, 1), (c >= 2, 5)]
    with pytest.raises(CertificateError, match="case 2 do not follow"):
        checked(edited(claim, {"cases.1.lower": [count(6)]}))


@pytest.mark.parametrize(
    ("edits", "complaint"),
    [
        ({"cases.0.lower": [count(1, quotient(0, 1))]}, "there is no load"),
        ({"cases.1.upper": [count(1)]}, "do not follow"),
        ({"cases.1.lower": [count(3)]}, "do not follow"),
        ({"cuts": [root(0), root(0)]}, "are conjugate"),
    ],
)
def test_a_changed_case_of_ranks_is_rejected(edits, complaint):
    stated = waring_rank("x^2 + c*y^2", parameter="c", field="complex").certificate
    with pytest.raises(CertificateError, match=complaint):
        checked(edited(json.loads(stated), edits))


@pytest.mark.parametrize("kind", [kind for kind in LOSSES.values() if not kind().learns_direction])
def test_pins_at_half_the_capacity_last_up_to_it(kind):
    """The checker tests one weight, and rests on this for all the others."""
    loss, value = kind(kind().default_width), fmpq(3, 2)
    capacity = loss.capacity(ZERO)
    most = (loss.weight_bound or fmpq(1)) if capacity is None else capacity / value
    parts = [fmpq(1, 1000), fmpq(1, 2), fmpq(999, 1000), *([1] if isinstance(most, fmpq) else [])]
    for side in (1, -1):
        for part in parts:
            found = derived_label(loss, (), value * side, most * part * side, 1, pinning=True)
            assert found.pins >= ({side} if part == 1 else {-1, 1})


def test_version_1_states_no_cases():
    with pytest.raises(CertificateError, match="states no cases"):
        checked(version1("family-rank") | {"cases": []})
