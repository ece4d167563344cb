"""Certificates built by hand to make the checker say something false, crash or fill the memory."""

import json
from pathlib import Path

import pytest
from flint import fmpq

from starke_symbolic import CertificateError, LimitError, teach, verify
from starke_symbolic.learners.regularizer import Regularizer

FLATTENING = {"rule": "flattening", "order": 0}
LONG = "9" * 9000


def certificate(claim, **fields):
    return json.dumps({"format": "starke-certificate", "version": 1, "claim": claim, **fields})


def polynomial(variables, *terms):
    return {"kind": "polynomial", "variables": list(variables), "terms": terms}


def term(weight, *point):
    return {"kind": "rational", "weight": str(weight), "point": list(map(str, point))}


def learner(degree, loss="square", gamma="1", **options):
    kernel = {"name": "polynomial", "degree": degree, "gamma": gamma, "coef0": "0"}
    return {"kernel": kernel, "loss": loss, "regularizer": {"powers": [["1", "1/2"]]}, **options}


def rank_claim(target, decomposition, lower_proof=FLATTENING):
    size = len(decomposition)
    fields = {"target": target, "lower_proof": lower_proof, "decomposition": decomposition}
    return certificate("rank", lower=size, upper=size, field="real", **fields)


def teach_claim(size, taught_learner, target, **evidence):
    fields = {"learner": taught_learner, "target": target, "evidence": evidence}
    return certificate("teach", lower=size, upper=size, **fields)


@pytest.mark.parametrize(
    ("terms", "labels"),
    [([term(1, 1), term(-1, 1)], ["11/2", "9/2"]), ([term(1, 0)], ["11/2", "9/2"])],
)
def test_terms_that_sum_to_0_do_not_prove_that_a_constant_needs_two_examples(terms, labels):
    evidence = {"lower_proof": FLATTENING, "decomposition": terms, "labels": labels}
    five = polynomial("x", [[0], "5"])
    with pytest.raises(CertificateError):
        verify(teach_claim(2, learner(2, bias=True), five, kind="biased-square", **evidence))


def test_the_empty_set_does_not_pin_a_function_of_no_variables():
    free = {"kernel": {"name": "gaussian", "gamma": "1"}, "regularizer": {"powers": []}}
    zero = {"variables": [], "monomials": [], "terms": []}
    with pytest.raises(CertificateError, match="do not span"):
        verify(certificate("check", size=0, learner=learner(1) | free, target=zero, examples=[]))


@pytest.mark.parametrize("name", ["x*y", "x^2 + y^2", "x²", "x y", "2", "x·y"])
def test_a_name_cannot_pass_for_a_polynomial_in_the_claim(name):
    result = verify(rank_claim(polynomial([name], [[1], "1"]), [term(1, 1)]))
    assert result.claim == f"The real Waring rank of '{name}' is exactly 1."


def test_a_claim_that_depends_on_unused_variables_counts_them():
    claim = teach("x", variables="x,y,z", regularizer="0").claim
    assert claim.endswith("in 3 variables, the teaching dimension of x is exactly 3.")


def test_far_points_leave_a_distance_that_can_be_written():
    gaussian = learner(1) | {"kernel": {"name": "gaussian", "gamma": str(10**200)}}
    nothing = {"kind": "expansion", "variables": ["x"], "points": [], "weights": []}
    target = nothing | {"points": [["0"], ["1"]], "weights": ["1", "1"]}
    fields = {"learner": gaussian, "taught": nothing, "target": target, "labels": [], "copies": []}
    assert verify(certificate("approximate", size=0, distance=["7/5", "3/2"], **fields)).claim
    with pytest.raises(CertificateError, match="distance"):
        verify(certificate("approximate", size=0, distance=["1", "7/5"], **fields))


def test_a_label_that_overflows_a_box_is_rejected():
    with pytest.raises(CertificateError, match="not contracted"):
        verify(Path(__file__).parent.parent / "fixtures" / "huge-label.json")


def test_a_count_too_long_to_print_is_refused():
    examples = [{"x": [y], "y": y, "copies": 9 * 10**4299} for y in ("1", "-1")]
    svm, target = learner(1, "hinge", bias=True), polynomial("x", [[1], "1"])
    with pytest.raises(LimitError, match="number of examples"):
        verify(teach_claim(2, svm, target, kind="biased-hinge", examples=examples))
    with pytest.raises(LimitError, match="number of examples"):
        teach("10^3000*x", loss="hinge")


def test_a_steep_fractional_regularizer_has_its_exact_slope():
    steep = Regularizer(((fmpq(249_999, 500), fmpq(1)),))
    assert steep.slope(fmpq(2) ** 500) == fmpq(249_999, 500) * 2**249_499


def roots(*point):
    return {"kind": "roots", "polynomial": ["-2", "0", "1"], "weight": ["1"], "point": point}


def power(dimension, degree):
    names = [f"x{i}" for i in range(dimension)]
    return polynomial(names, [[degree] + [0] * (dimension - 1), "1"])


SWELLING = {
    "subsets": rank_claim(
        polynomial([f"x{i}" for i in range(100)]),
        [],
        {"rule": "koszul", "directions": [["1"] * 100] * 100, "wedge": 95, "order": 0},
    ),
    "weight": rank_claim(power(3, 500), [term(LONG, 1, 1, 1)]),
    "long roots": rank_claim(power(3, 500), [roots([LONG], ["1"], ["1"])]),
    "wide roots": rank_claim(power(2000, 10), [roots(*[["1"]] * 12, *[[]] * 1988)]),
    "restriction": rank_claim(
        power(3, 500),
        [term(1, 1, 0, 0)],
        {"rule": "restriction", "matrix": [[LONG, "0", "0"]] * 3, "proof": FLATTENING},
    ),
    "gamma": teach_claim(
        0,
        learner(500, gamma=LONG),
        polynomial("xy", *([[k, 500 - k], "1"] for k in range(500))),
        kind="representer",
        lower_proof=FLATTENING,
        decomposition=[],
        examples=[],
    ),
}


@pytest.mark.parametrize("name", SWELLING)
def test_a_small_certificate_that_would_fill_the_memory_is_refused(name):
    with pytest.raises(LimitError):
        verify(SWELLING[name])


def test_a_block_that_leaves_out_a_sign_is_rejected_before_its_shares_are_levelled():
    with pytest.raises(CertificateError, match="fewer terms of a sign"):
        verify(Path(__file__).parent.parent / "fixtures" / "short-block.json")
