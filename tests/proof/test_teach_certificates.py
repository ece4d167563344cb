"""A changed certificate is refused, unless its set still retrains its target."""

import json
from fractions import Fraction

import numpy as np
import pytest
import sympy

from starke_symbolic import CertificateError, StarkeError, check, teach, verify
from tests.proof.stored import VERSION1, changes, version1
from tests.teaching import solvers

TAUGHT = sorted(path.stem for path in VERSION1 if version1(path.stem)["claim"] == "teach")
TEACHABLE = [name for name in TAUGHT if version1(name)["upper"] is not None]
MADE = {
    "stretched": lambda: teach("5*x^2 - y^2", loss="absolute"),
    "balanced": lambda: teach("x^2 + y^2 + 1", loss="squared-hinge", bias=True),
    "given": lambda: check("x - 1", [[2, 1], [0, -1]], loss="hinge", bias=True),
    "corner": lambda: check("x", [[1, 1], ["-1/2", 1]], loss="hinge", regularizer=0),
}


def mutants(certificate):
    """Each change alone; changed copies and signs too, with the size that they then give."""
    for path, changed in changes(certificate):
        yield changed
        if "copies" in path:
            yield changed | {key: changed[key] + 1 for key in changed.keys() & {"upper", "size"}}
    text = json.dumps(certificate)
    for i in (i for i in range(len(text)) if text[i : i + 2] == '"-'):
        yield json.loads(text[: i + 1] + text[i + 2 :])


def retrains(certificate, result):
    learner, target = certificate["learner"], certificate["target"]
    kernel, powers = learner["kernel"], learner["regularizer"]["powers"]
    if kernel["name"] != "polynomial" or [q for q, _ in powers if q != "1"]:
        return retrains_radial(certificate, result)
    numbers = (float(Fraction(kernel[key])) for key in ("coef0", "gamma"))
    space = solvers.Space(len(target["variables"]), kernel["degree"], *numbers)
    terms = target["monomials"] if "monomials" in target else target["terms"]
    symbols = sympy.symbols(space.variables)
    polynomial = sum(sympy.Rational(c) * sympy.prod(map(pow, symbols, e)) for e, c in terms)
    polynomial *= sympy.Rational(getattr(result, "scale", 1))
    weight = sum(float(Fraction(c)) for _, c in powers)
    if learner["loss"] == "perceptron":
        signed, w = space.features(result.X) * result.y[:, None], space.vector(polynomial)
        ends = solvers.extent(
            np.r_[-signed, [w]], [*[1e-9] * len(signed), w @ w], [(None, None)] * len(w), len(w)
        )
        return np.allclose(ends, [np.minimum(w, 0), np.maximum(w, 0)], atol=1e-4)
    return solvers.teaches(result, space, polynomial, learner["loss"], weight, learner["bias"])


def retrains_radial(certificate, result):
    learner, target = certificate["learner"], certificate["target"]
    assert learner["kernel"]["name"] == "gaussian", "this change should have been refused"
    points, weights = (
        np.vectorize(lambda t: float(Fraction(t)))(target[k]) for k in ("points", "weights")
    )
    spreads = ((points[:, None] - points) ** 2).sum(axis=2)
    factor = np.linalg.cholesky(np.exp(-float(Fraction(learner["kernel"]["gamma"])) * spreads))
    labels, copies = ([float(e[i]) for e in result.examples] for i in (1, 2))
    weight = float(Fraction(learner["regularizer"]["powers"][0][1]))
    problem = solvers.Convex(learner["loss"], factor, labels, weight, copies=copies)
    return problem.is_only_minimizer(weights @ factor)


# The square-loss fixture's labels are near 10⁶, which is past a floating-point solver.
@pytest.mark.parametrize(
    "name", [*sorted({*TEACHABLE} - {"teach-square", "teach-congruence"}), *MADE]
)
def test_whatever_change_is_accepted_still_retrains(name):
    certificate = json.loads(MADE[name]().certificate) if name in MADE else version1(name)
    assert retrains(certificate, verify(json.dumps(certificate)))
    refused = 0
    for changed in mutants(certificate):
        try:
            result = verify(json.dumps(changed))
        except StarkeError:
            refused += 1
        else:
            assert retrains(changed, result), changed
    assert refused


@pytest.mark.parametrize("name", ["perceptron-known-start", "perceptron-unknown-start"])
def test_a_changed_plan_for_the_perceptron_is_rejected(name):
    slack = {"rate", "epsilon", "start_norm"} if "unknown" in name else set()
    for path, changed in changes(version1(name)):
        if not {"upper", *slack} & set(path):
            with pytest.raises(CertificateError):
                verify(json.dumps(changed))


@pytest.mark.parametrize("name", TEACHABLE)
def test_evidence_for_one_learner_does_not_pass_for_another(name):
    certificate = version1(name)
    for learner in (version1(other)["learner"] for other in TAUGHT):
        if learner != certificate["learner"]:
            with pytest.raises(CertificateError):
                verify(json.dumps(certificate | {"learner": learner}))


@pytest.mark.parametrize("name", TEACHABLE)
def test_a_teachable_target_cannot_be_called_unteachable(name):
    verdict = {"lower": None, "upper": None, "evidence": {"kind": "unteachable"}}
    bare = {
        key: value for key, value in version1(name).items() if key not in ("scale", "refutation")
    }
    with pytest.raises(CertificateError):
        verify(json.dumps(bare | verdict))


def test_the_margins_of_unequal_classes_are_enclosed_far_from_the_start():
    certificate = version1("teach-biased-logistic") | {"lower": 2}
    certificate["learner"]["regularizer"]["powers"] = [["1", "1/2"]]
    certificate["target"]["terms"] = [[[1], "1/100"], [[0], "5"]]
    certificate["evidence"] |= {"ample_share": "1/2", "points": [["~0"], ["~0"]]}
    with pytest.raises(CertificateError):
        verify(json.dumps(certificate))
    certificate["evidence"]["points"] = [["~814.60358637438733785"], ["~-1745.2886729971002488"]]
    assert verify(json.dumps(certificate)).upper == 3
