"""Certificates built by hand to make the checker say something false, crash or fill the memory."""

import json

import pytest

from starke_symbolic import CertificateError, teach, verify

FLATTENING = {"rule": "flattening", "order": 0}


def certificate(claim, **fields):
    return json.dumps({"format": "starke-certificate", "version": 1, "claim": claim, **fields})


def polynomial(variables, *terms):
    return {"kind": "polynomial", "variables": list(variables), "terms": terms}


def term(weight, *point):
    return {"kind": "rational", "weight": str(weight), "point": list(map(str, point))}


def learner(degree, loss="square", power="1", gamma="1", **options):
    kernel = {"name": "polynomial", "degree": degree, "gamma": gamma, "coef0": "0"}
    return {"kernel": kernel, "loss": loss, "regularizer": {"powers": [[power, "1/2"]]}, **options}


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


@pytest.mark.parametrize("name", ["x*y", "x^2 + y^2", "x²", "x y", "2"])
def test_a_name_cannot_pass_for_a_polynomial_in_the_claim(name):
    result = verify(rank_claim(polynomial([name], [[1], "1"]), [term(1, 1)]))
    assert result.claim == f"The real Waring rank of '{name}' is exactly 1."


def test_a_claim_that_depends_on_unused_variables_counts_them():
    claim = teach("x", variables="x,y,z", regularizer="0").claim
    assert claim.endswith("in 3 variables, the teaching dimension of x is exactly 3.")
