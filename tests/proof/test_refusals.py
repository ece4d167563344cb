"""One change to a stored certificate for each of the checker's complaints.

The rules and witnesses have theirs in test_rules.py and test_witnesses.py.
"""

import pytest

from starke_symbolic import CertificateError
from starke_symbolic.proof.kernel.findings import require_bounds
from tests.proof.stored import checked, edited, version1

CUBIC = {"name": "polynomial", "degree": 3, "gamma": "1", "coef0": "0"}
REFUSALS = {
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
        ({"copies": [1]}, "a term has no example"),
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
    "check-ridge": [
        ({"size": 2}, "the stated size is 2, not 1"),
        ({"examples.0.x": ["1"]}, "one entry a variable"),
        ({"examples.0.y": "3"}, "do not meet the optimality condition"),
        ({"examples.0.y": ["power", "-1", "1/2"]}, "malformed"),
        ({"examples.0.y": ["power", "0", "-1"]}, "malformed"),
        ({"target.monomials": [[[1, 0], "1"]] * 2}, "stated twice"),
    ],
}


@pytest.mark.parametrize(
    ("name", "changes", "complaint"),
    [(name, *refusal) for name, refusals in REFUSALS.items() for refusal in refusals],
)
def test_a_false_certificate_gets_its_own_complaint(name, changes, complaint):
    with pytest.raises(CertificateError, match=complaint):
        checked(edited(version1(name), changes))


def test_bounds_that_cross_are_no_theorem():
    with pytest.raises(CertificateError, match="contradict each other"):
        require_bounds((3, 2), 3, 2)
