"""One change to a stored certificate for each of the checker's complaints.

The rules and witnesses have theirs in test_rules.py and test_witnesses.py.
"""

import json
from functools import reduce
from operator import getitem
from pathlib import Path

import pytest

from starke_symbolic import CertificateError, verify
from starke_symbolic.proof.kernel.findings import require_bounds

FIXTURES = Path(__file__).parent.parent / "fixtures" / "version1"
CUBIC = {"name": "polynomial", "degree": 3, "gamma": "1", "coef0": "0"}
CONSTANT = {
    "kind": "representer",
    "lower_proof": {"rule": "flattening", "order": 0},
    "decomposition": [],
}
ONE = {"target.terms": [[[0, 0], "1"]]}
AT_0 = {"evidence.examples.1.x": ["0", "0"]}
NO_TERMS = {"target.points": [], "target.weights": []}
AT_MARGIN = {"x": ["-1"], "weight": "-1", "label": "-1", "value": "-1"}
FULL = [{"x": ["0"], "weight": "1", "label": "1", "value": "1", "copies": 2}, AT_MARGIN]
REFUSALS = {
    "teach-written-set": [
        ({"learner.radius": "1/5"}, "past the teacher's radius or largest label"),
        ({"learner.max_label": "1/2"}, "past the teacher's radius or largest label"),
        ({"scale": "-1"}, "multiple of the target is not positive"),
        ({"scale": "2", "target.terms": [[[1, 0], "1"], [[0, 1], "-1/2"]]}, "only the goal of"),
        ({"learner.goal": "direction"}, "a refutation is for the target itself"),
        ({"refutation.size": -1}, "a refuted size is negative"),
        ({"refutation.size": 10}, "does not refute its class sizes"),
        ({"refutation.forms.0.last": 8}, "do not cover every class size"),
        ({"refutation.forms.0.shift": "1"}, "allows no shift"),
        ({"refutation.forms.0.extra": ["1", "0"]}, "has no least share"),
        (
            {
                "learner.loss": "perceptron",
                "learner.regularizer.powers": [],
                "target": {"kind": "polynomial", "variables": ["x"], "terms": [[[1], "1"]]},
                "evidence.examples": [{"x": ["1"], "y": "1", "copies": 1}],
            },
            "a direction has evidence of its own",
        ),
    ],
    "teach-classes": [
        ({"refutation.forms.0.last": 2}, "does not refute its class sizes"),
        ({"refutation.forms.0.extra": ["-1", "0"]}, "has no least share"),
    ],
    "teach-no-classes": [({"learner.max_label": "5"}, "an example can add to")],
    "teach-unique-shares": [
        (
            {
                "refutation.decomposition": [
                    {"kind": "rational", "weight": "1", "point": p}
                    for p in (["1", "0"], ["1", "0"], ["0", "1"])
                ]
            },
            "not proved to be the only one",
        ),
        (
            {
                "learner.regularizer.powers": [["1", "1/12"]],
                "evidence.examples.0.label": "1/6",
                "evidence.examples.1.label": "1/6",
            },
            "no share is more than",
        ),
    ],
    "teach-apolar-shares": [
        ({"refutation.size": 4}, "over at most a net"),
        ({"refutation.share": "7/2"}, "not above what one example can carry"),
        ({"refutation.share": "100"}, "some decomposition may take no more than 3"),
    ],
    "teach-factor": [
        ({"refutation.factors": [["1", "2"]] * 2}, "not distinct ones"),
        ({"refutation.lower.0": "2"}, "does not lie between 0 and the factor"),
        ({"refutation.lower.0": "-1"}, "does not lie between 0 and the factor"),
        ({"refutation.negative": [["1", "0", "0"]]}, "directions are not negative"),
        ({"refutation.negative": [["0", "1", "0"]] * 2}, "directions are not negative"),
    ],
    "teach-boxed-set": [
        ({"evidence.examples.0.copies": 0}, "has no copies, or not one coordinate"),
        ({"evidence.free": [1, 1, 1]}, "one distinct free unknown"),
        ({"evidence.radius": "1/2"}, "not between 0 and 1/4"),
        ({"learner.regularizer.powers": [["1", "1/2"]]}, "is not contracted"),
        ({"evidence.examples": FULL, "evidence.free": [0, 2]}, "weights have the wrong sum"),
        (
            {
                "evidence.examples": [FULL[0] | {"value": "3"}, AT_MARGIN],
                "evidence.free": [0, 2],
                "learner.regularizer.powers": [["1", "1/2"]],
            },
            "shares have the wrong sum",
        ),
        ({"learner.kernel.coef0": "0", "target.terms": []}, "a target that is not constant"),
    ],
    "rank-sylvester": [
        ({"lower": 2}, "the stated lower bound is 2, but the proof gives 3"),
        ({"upper": 4}, "the stated upper bound is 4, but the proof gives 3"),
    ],
    "perceptron-known-start": [
        ({"rate": "0"}, "rate is not positive"),
        ({"plan.start": ["3"]}, "the start and the target differ in length"),
        ({"plan.examples.0.x": ["1"]}, "an example and the target differ in length"),
        ({"plan.examples.0.y": "2"}, "not given once, labelled ±1"),
        ({"plan.examples.0.copies": 2}, "not given once, labelled ±1"),
        ({"plan.examples": []}, "does not end at the target"),
    ],
    "perceptron-unknown-start": [
        ({"plan.epsilon": "1"}, "norm or ε is out of range"),
        ({"plan.start_norm": "-5"}, "norm or ε is out of range"),
        ({"plan.probe": ["16"]}, "the probe, the push and the target differ in length"),
        ({"plan.push": ["-16", "-32"]}, "not a positive multiple"),
        ({"plan.probe": ["16", "8"]}, "not orthogonal"),
        ({"plan.push": ["15", "30"]}, "the push is too short"),
        ({"plan.probe": ["2", "-1"]}, "the probe is too short"),
        # This push leaves the start −5 at 0.
        ({"target": ["1"], "plan.probe": ["0"], "plan.push": ["5"]}, "the push is too short"),
    ],
    "approximate": [
        ({"copies": [1]}, "not one count of copies a term"),
        ({"size": 1}, "the stated size is 1, not 2"),
        ({"distance.1": "1/3"}, "more than 5 significant digits"),
        ({"distance": ["0", "1/100"]}, "not proved to lie between"),
        ({"taught.weights.0": "0"}, "repeat a point or have a zero weight"),
        ({"taught.points": [["1", "1"]] * 2}, "repeat a point or have a zero weight"),
        ({"learner.kernel": CUBIC, "taught.bias": "1"}, "only a learner with a free bias"),
        ({"learner.kernel": CUBIC, "learner.bias": True}, "the weights do not sum to 0"),
        ({"target.variables": ["y", "x"]}, "differ in their variables"),
        ({"learner.regularizer.powers": []}, "needs a regularizer"),
        ({"target.bias": "1"}, "differ in their bias"),
        (
            {"target": {"kind": "polynomial", "variables": ["x", "y"], "terms": [[[1, 0], "1"]]}},
            "a polynomial needs a polynomial kernel",
        ),
    ],
    "teach-unteachable": [({"lower": 1}, "an unteachable target has no bounds")],
    "teach-logistic": [
        (
            {"target": {"kind": "expansion", "variables": [], "points": [], "weights": []}},
            "as a polynomial",
        ),
        ({"evidence.examples.0.copies": 0}, "an example has no copies"),
        ({"evidence.examples.0.copies": 3}, "too few copies to supply its term"),
        ({"evidence.examples": []}, "a term has no example"),
        ({"evidence.examples": [{"label": "1"}] * 3}, "an example has no term"),
        ({"evidence.stretch": "0"}, "a stretch is not positive"),
    ],
    "teach-finite-points": [
        ({"evidence.stretch": "2"}, "only a homogeneous kernel lets a point be scaled"),
        ({"learner.labels": "sign"}, "a label is not ±1"),
    ],
    "teach-biased-square": [
        (
            {"evidence": CONSTANT | {"examples": [{"label": "1", "copies": 2}]}, **ONE},
            "is repeated",
        ),
        ({"evidence": CONSTANT | {"examples": []}, **ONE}, "not one label an example"),
    ],
    "teach-radial": [
        ({"evidence.squared_norm": "1"}, "the stated norm is wrong"),
        ({**NO_TERMS, "learner.bias": True, "evidence.squared_norm": "0"}, "is repeated"),
    ],
    "teach-biased-hinge": [
        ({"learner.bias": False, "target.terms": [[[1, 0], "1"]]}, "the linear kernel and a bias"),
        ({"evidence.examples.0.copies": 0}, "an example has no copies"),
        ({"evidence.examples.0.x": ["1", "1"]}, "not on the line through the weights"),
        ({"evidence.examples.1.x": ["0", "0"]}, "at one point"),
        ({"evidence.examples.1.copies": 2}, "does not supply its dual weight"),
        ({**ONE, **AT_0, "evidence.examples.1.copies": 4}, "cannot sum to 0"),
        ({**ONE, **AT_0}, "do not fix the bias"),
    ],
    "teach-biased-logistic": [
        ({"evidence.copies": [2, 0]}, "an example has no copies"),
        ({"evidence.ample_share": "1/1000"}, "too few copies to balance"),
        ({"evidence.ample_share": "7"}, "a stated weight is out of range"),
        (
            {"evidence.ample_share": "0", "evidence.copies": [30, 90]},
            "the second class is the larger",
        ),
        ({"evidence.tilt": "2"}, "a tilt is in"),
    ],
    "check-ridge": [
        ({"size": 2}, "the stated size is 2, not 1"),
        ({"examples.0.x": ["1"]}, "one entry a variable"),
        ({"examples.0.copies": 0}, "an example has no copies"),
        ({"examples.0.y": "3"}, "do not meet the optimality condition"),
        ({"examples.0.y": ["power", "-1", "1/2"]}, "malformed"),
        ({"examples.0.y": ["power", "0", "-1"]}, "malformed"),
        ({"target.monomials": [[[1, 0], "1"]] * 2}, "stated twice"),
    ],
    "check-ray": [
        ({"examples.0.multiplier": "1"}, "the sign of its example's pin"),
        ({"examples.0.multiplier": "-7"}, "do not make the features cancel"),
        ({"examples.2.x": ["0", "0"], "examples.2.multiplier": "-1"}, "off its boundary"),
        ({"examples.0.x": ["0", "0"], "examples.1.x": ["0", "0"]}, "do not span the space"),
    ],
    "teach-interpolation": [
        ({"evidence.points.0": ["1"]}, "one coordinate a variable"),
        ({"evidence.points.0": ["2", "2"]}, "do not determine a hypothesis"),
        ({"evidence.labels.0": "2"}, "gradient vanish"),
        ({"learner.loss": "epsilon-insensitive", "learner.loss_width": "1"}, "lacks a nonzero"),
    ],
    "teach-corner": [
        ({"evidence.pulling.0.copies": 2}, "an example is repeated"),
        ({"evidence.on_margin.1.y": "2"}, "off the margin"),
        ({"evidence.pulling.0.y": "1/2"}, "a misclassified example has no loss"),
        ({"evidence.on_margin.0": {"x": ["0", "2"], "y": "1/8"}}, "not a basis"),
        ({"evidence.pulling": []}, "do not balance the others"),
        ({"evidence.pulling.0.y": "-5"}, "do not balance the others"),
    ],
    "teach-relation": [
        ({"evidence.weights": ["0"] * 3}, "lacks a nonzero weight"),
        ({"evidence.weights": ["1"]}, "lacks a dual weight"),
        ({"learner.loss": "hinge"}, "does not pin its value"),
        ({"evidence.points": [["1", "0"]] * 3}, "do not determine a hypothesis"),
        ({"evidence.weights.0": "1/21"}, "do not cancel"),
    ],
    "teach-ray": [
        ({"evidence.inside.y": "-1"}, "with the sign of the target"),
        ({"evidence.basis": []}, "the wrong number of zeros"),
        ({"evidence.opposing.0.y": -1}, "not proved to span positively"),
        ({"evidence.basis.0": {"x": ["1", "1"], "y": 1}}, "not a zero of the target"),
        ({"evidence.basis.0.x": ["1", "1"]}, "not a zero of the target"),
        ({"evidence.basis.0.root": 2}, "a root of an irreducible polynomial"),
        ({"evidence.basis.0.polynomial": ["-1", "0", "1"]}, "a root of an irreducible polynomial"),
        ({"evidence.basis.0.direction": ["1"]}, "direction does not fit"),
        # x² + 2y² vanishes at (2t, 1 − t) where 3t² − 2t + 1 does.
        (
            {"target.terms.1.1": "2", "evidence.basis.0.polynomial": ["1", "-2", "3"]},
            "a zero is not real",
        ),
    ],
}


@pytest.mark.parametrize(
    ("name", "changes", "complaint"),
    [(name, *refusal) for name, refusals in REFUSALS.items() for refusal in refusals],
)
def test_a_false_certificate_gets_its_own_complaint(name, changes, complaint):
    certificate = json.loads((FIXTURES / f"{name}.json").read_text("utf-8"))
    for path, value in changes.items():
        *parents, key = (int(part) if part.isdigit() else part for part in path.split("."))
        reduce(getitem, parents, certificate)[key] = value
    with pytest.raises(CertificateError, match=complaint):
        verify(json.dumps(certificate))


def test_bounds_that_cross_are_no_theorem():
    with pytest.raises(CertificateError, match="contradict each other"):
        require_bounds((3, 2), 3, 2)


def boxed(loss, regularizer, slope, examples, free, radius):
    """A certificate for slope·x under the linear kernel."""
    certificate = json.loads((FIXTURES / "teach-boxed-set.json").read_text("utf-8"))
    certificate["learner"] |= {"loss": loss, "regularizer": {"powers": regularizer}}
    certificate["learner"]["kernel"]["coef0"] = "0"
    certificate["target"]["terms"] = [[[1], slope]]
    certificate["evidence"] |= {"examples": examples, "free": free, "radius": radius}
    return json.dumps(certificate)


def test_a_boxed_example_may_not_cross_a_bend_of_the_loss():
    examples = [
        {"x": ["1"], "weight": "0", "label": "1"},
        {"x": ["1/2"], "weight": "1", "label": "1"},
    ]
    with pytest.raises(CertificateError, match="stay on one piece"):
        verify(boxed("hinge", [["1", "1/4"]], "1", examples, [1, 2], "1/1000"))


def test_boxed_examples_that_pin_nothing_do_not_teach_without_a_regularizer():
    examples = [{"x": ["1/2"], "weight": y, "label": y} for y in ("1", "-1")]
    with pytest.raises(CertificateError, match="do not span"):
        verify(boxed("hinge", [], "1", examples, [0], "1/1000"))


@pytest.mark.parametrize(
    ("refutation", "name", "complaint"),
    [
        (
            {"kind": "factor", "factors": [], "lower": [], "negative": []},
            "written-set",
            "needs a binary form, a loss with a capacity",
        ),
        (
            {"kind": "apolar-shares", "size": 2, "share": "4"},
            "unique-shares",
            "a fixed share is a multiple",
        ),
    ],
)
def test_a_refutation_that_does_not_apply_is_refused(refutation, name, complaint):
    certificate = json.loads((FIXTURES / f"teach-{name}.json").read_text("utf-8"))
    with pytest.raises(CertificateError, match=complaint):
        verify(json.dumps(certificate | {"refutation": refutation}))
