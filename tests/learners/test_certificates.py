"""A certificate with any number changed is refused, unless what it then says is still true."""

import json
from fractions import Fraction
from pathlib import Path

import pytest

from starke_symbolic import CertificateError, verify

FIXTURES = Path(__file__).parent.parent / "fixtures" / "version1"
SLACK = {
    "teach-logistic": {"lower_proof"},
    "teach-radial": set(),
    "teach-biased-square": {"lower_proof"},
    "teach-biased-hinge": {"learner"},
    "teach-biased-logistic": {"coef0", "ample_share"},
    "teach-biased-logistic-tilt": {"coef0", "ample_share", "tilt"},
    "teach-interpolation": {"gamma"},
    "teach-corner": {"gamma", "pulling"},
    "teach-relation": {"gamma"},
    "teach-ray": {"gamma", "inside", "root"},
    "teach-unteachable": {"learner", "target"},
    "perceptron-known-start": set(),
    "perceptron-unknown-start": {"rate", "epsilon", "start_norm"},
}
"""The keys under which a small change can leave a true claim with a valid proof."""


def load(name):
    return json.loads((FIXTURES / f"{name}.json").read_text("utf-8"))


def changes(value, path=()):
    """The value with one number raised, or one list shortened, and the path to it."""
    if isinstance(value, dict):
        for key in value.keys() - {"version", "variables"}:
            yield from ((p, value | {key: v}) for p, v in changes(value[key], (*path, key)))
    elif isinstance(value, list):
        yield from [(path, value[:-1])] * bool(value)
        for i, item in enumerate(value):
            yield from ((p, [*value[:i], v, *value[i + 1 :]]) for p, v in changes(item, path))
    elif type(value) is int:
        yield path, value + 1
    elif isinstance(value, str) and value[-1:].isdigit() and value.lstrip("~-")[0].isdigit():
        yield path, "~" * value.startswith("~") + str(Fraction(value.lstrip("~")) + Fraction(1, 7))


@pytest.mark.parametrize("name", SLACK)
def test_a_changed_certificate_is_rejected(name):
    certificate = load(name)
    assert verify(json.dumps(certificate)).upper == certificate["upper"]
    accepted = []
    for path, changed in changes(certificate):
        try:
            verify(json.dumps(changed))
        except CertificateError:
            continue
        accepted.append(path)
    assert [path for path in accepted if not SLACK[name] & set(path)] == []


@pytest.mark.parametrize("name", [name for name in SLACK if name.startswith("teach")])
def test_evidence_for_one_learner_does_not_pass_for_another(name):
    certificate = load(name)
    for other in SLACK:
        learner = load(other).get("learner", certificate["learner"])
        if learner != certificate["learner"]:
            with pytest.raises(CertificateError):
                verify(json.dumps(certificate | {"learner": learner}))


def test_a_teachable_target_cannot_be_called_unteachable():
    verdict = {"lower": None, "upper": None, "evidence": {"kind": "unteachable"}}
    for name in SLACK.keys() - {"teach-unteachable"}:
        with pytest.raises(CertificateError):
            verify(json.dumps(load(name) | verdict))
