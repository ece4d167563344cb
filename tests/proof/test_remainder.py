"""The condition's general left side: a learner that has examples already, and is given more.

Its lower bounds meet their sets in test_tight_sets.py.
"""

from dataclasses import replace
from math import inf

import numpy as np
import pytest
from flint import fmpq
from scipy.optimize import brentq

from starke_symbolic import CertificateError
from starke_symbolic.algebra.decimals import to_float
from starke_symbolic.learners.targets import Expansion
from starke_symbolic.proof.kernel.encoding import from_plain, to_plain
from starke_symbolic.proof.kernel.tags import THEOREMS
from starke_symbolic.proof.kernel.teaching.claim import check_argument, check_evidence
from starke_symbolic.proof.kernel.teaching.condition import Remainder
from starke_symbolic.proof.kernel.teaching.parts import Argument, Evidence
from tests.proof import by_hand
from tests.proof.by_hand import EACH_POINT, SLOPES, bound, by_rank, expansion, kind, term, terms
from tests.proof.stored import tags_in
from tests.proof.test_tight_sets import EVERY_ARGUMENT, SETS
from tests.teaching import solvers

NEW, OLD = [("1/2", 1), ("-1/4", "-1/2")], [("1/8", "1/2"), ("-3/8", -1)]
"""Weights and points of the kernel terms of f. They sum to 0, and those of each list do not."""
KERNELS = {
    "homogeneous": {"degree": 3, "gamma": "1/2"},
    "affine": {"degree": 3, "gamma": "1/2", "coef0": "3/4"},
    "radial": {"degree": None},
}
PENALTY, BIAS = 0.25, 0.125


def function(pairs, options, bias=0):
    stated = from_plain(expansion(*pairs, bias=bias), Expansion)
    if options["degree"] is None:
        return stated
    return by_hand.condition("0", **options).learner.kernel.expand(stated)


def task(kernel, loss="square", bias=False, **limits):
    options = KERNELS[kernel] | {"loss": loss, "bias": bias, "penalty": "1/4", **limits}
    target = to_plain(function(NEW + OLD, options, "1/8" if bias else 0))
    remainder = Remainder(function(NEW, options), fmpq(bias, 4))
    return replace(by_hand.condition(target, **options), remainder=remainder)


def gram(kernel, left, right):
    left, right = np.array(left)[:, None], np.array(right)
    if kernel == "radial":
        return np.exp(-((left - right) ** 2))
    return (left * right / 2 + 0.75 * (kernel == "affine")) ** 3


def floats(pairs):
    return np.array([[float(fmpq(str(number))) for number in pair] for pair in pairs]).T


def values_of_target(kernel, bias, at):
    weights, points = floats(NEW + OLD)
    return gram(kernel, at, points) @ weights + BIAS * bias


def old_examples(kernel, loss, bias):
    """Labels that give the old terms their weights."""
    weights, points = floats(OLD)
    values, reach = values_of_target(kernel, bias, points), 2 if loss == "square" else 0.6
    return [
        (x, brentq(lambda y, g=g, a=a: SLOPES[loss](g, y) - 2 * PENALTY * a, -reach, reach), 1)
        for x, g, a in zip(points, values, weights, strict=True)
    ]


def retrained(kernel, loss, bias, examples, at):
    points, labels, copies = np.array(examples).T
    sizes, axes = np.linalg.eigh(gram(kernel, points, points))
    kept = sizes > 1e-9
    to_features = axes[:, kept] / np.sqrt(sizes[kept])
    features = gram(kernel, points, points) @ to_features
    found = solvers.Convex(loss, features, labels, PENALTY, bias, copies=copies).minimizer()
    return gram(kernel, at, points) @ to_features @ found[: kept.sum()] + found[kept.sum() :].sum()


def evidence_for(name, given, kernel):
    weights = [fmpq(weight) for weight, _ in NEW]
    if name == "written-set":
        pairs = zip(NEW, weights, strict=True)
        return by_hand.written(*(([x], None, 2, alpha / 4) for (_, x), alpha in pairs))
    if kernel == "radial":
        return terms([3, 2])
    powers = [given.learner.kernel.power_point((fmpq(str(x)),)) for _, x in NEW]
    decomposition = [term(w, *map(str, point)) for w, point in zip(weights, powers, strict=True)]
    # Under a homogeneous kernel, one more example at the origin carries what is left of U.
    return terms([3, 2, 1] if kernel == "homogeneous" and given.weight else [3, 2], *decomposition)


def assert_retrains(given, evidence, kernel, loss, bias):
    found = check_evidence(given, from_plain(evidence, Evidence)).examples
    new = [(to_float(e.x[0]), to_float(e.y), e.copies) for e in found]
    if kernel != "radial":
        weights = np.array([to_float(e.weight) * e.copies for e in found])
        values = values_of_target(kernel, bias, [x for x, _, _ in new])
        assert to_float(given.share) == pytest.approx(weights @ values)
        total = given.total_weight
        assert total is None or to_float(total) == pytest.approx(weights.sum())
    at = np.linspace(-1, 1, 5)
    wanted = pytest.approx(values_of_target(kernel, bias, at), abs=1e-5)
    assert retrained(kernel, loss, bias, new + old_examples(kernel, loss, bias), at) == wanted
    assert retrained(kernel, loss, bias, new, at) != wanted


@pytest.mark.parametrize("bias", [False, True])
@pytest.mark.parametrize("loss", ["square", "logistic"])
@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize("name", ["written-set", "terms"])
def test_the_new_examples_and_the_old_teach_the_target(name, kernel, loss, bias):
    given = task(kernel, loss, bias)
    assert_retrains(given, evidence_for(name, given, kernel), kernel, loss, bias)


def boxed_set(given, kernel, loss, bias, free):
    """About the written set, with labels rounded so that the box must move."""
    stated = from_plain(evidence_for("written-set", given, kernel), Evidence)
    examples = [
        ([str(e.x[0])], e.weight, fmpq(round(to_float(e.y) * 10**9), 10**9), e.copies)
        for e in check_evidence(given, stated).examples
    ]
    return by_hand.boxed(examples, free, "1/1000000")


@pytest.mark.parametrize("bias", [False, True])
@pytest.mark.parametrize("loss", ["square", "logistic"])
def test_a_boxed_set_and_the_old_examples_teach_the_target(loss, bias):
    given = task("homogeneous", loss, bias)
    evidence = boxed_set(given, "homogeneous", loss, bias, [0, 1, 2, 3] if bias else [0, 1, 3])
    assert_retrains(given, evidence, "homogeneous", loss, bias)


def test_a_box_may_not_free_the_multiple_of_the_target():
    given = task("homogeneous")
    evidence = boxed_set(given, "homogeneous", "square", False, [1, 4])
    with pytest.raises(CertificateError, match="for one multiple"):
        check_evidence(given, from_plain(evidence, Evidence))


@pytest.mark.parametrize("bias", [False, True])
def test_a_bound_counts_only_the_terms_that_are_left(bias):
    assert bound(task("affine", bias=bias), by_rank("flattening", order=1)) == len(NEW)
    assert bound(task("radial", bias=bias), EACH_POINT) == len(NEW)
    assert bound(task("radial", bias=bias, pool=[[1], ["-1/2"]]), EACH_POINT) == len(NEW)
    assert bound(task("radial", bias=bias, pool=[[1], ["1/2"], [-1]]), EACH_POINT) == inf


def test_weights_that_miss_the_remainders_sum_teach_nothing():
    given = task("radial", bias=True)
    wrong = replace(given, remainder=given.remainder._replace(weight=fmpq(0)))
    assert bound(wrong, EACH_POINT) == inf
    for evidence in (terms([1, 1]), evidence_for("written-set", given, "radial")):
        with pytest.raises(CertificateError):
            check_evidence(wrong, from_plain(evidence, Evidence))


def test_a_weight_that_is_left_alone_is_supplied_at_the_origin():
    """The old example at 0 has the weight 1/4, and the others teach f by themselves."""
    given = by_hand.condition("x + 1", bias=True)
    nothing = from_plain(by_hand.polynomial("0"), type(given.target))
    left = replace(given, remainder=Remainder(nothing, fmpq(-1, 4)))
    (found,) = check_evidence(left, from_plain(terms([1]), Evidence)).examples
    assert (found.x, found.y) == ((0,), 1 - fmpq(1, 8))
    with pytest.raises(CertificateError, match="needs the target to be constant"):
        check_evidence(
            replace(left, remainder=Remainder(nothing)), from_plain(terms([1]), Evidence)
        )


def test_every_extension_refuses_a_remainder():
    given, tried = SETS["given a square"].condition(), set()
    for argument in EVERY_ARGUMENT:
        if outside := {tag for tag in tags_in(argument) if "extensions" in THEOREMS.get(tag, "")}:
            tried |= outside
            with pytest.raises(CertificateError, match="has examples already"):
                check_argument(given, from_plain(argument, Argument))
    two_margins = kind("two-margins", copies=[1, 1], label="-1", bracket=["0", "1"])
    with pytest.raises(CertificateError, match="has examples already"):
        check_evidence(given, from_plain(two_margins, Evidence))
    teaching = {tag for tag, place in THEOREMS.items() if place.startswith("extensions.teaching")}
    assert tried | {"two-margins"} >= teaching


@pytest.mark.parametrize(
    ("options", "weight", "complaint"),
    [
        ({"penalty": 0}, 0, "needs Ω"),
        ({"goal": "direction"}, 0, "the target itself"),
        ({"coef0": 1}, 1, "only a free bias"),
    ],
)
def test_a_remainder_that_has_no_meaning_is_refused(options, weight, complaint):
    given = by_hand.condition("x", **options)
    with pytest.raises(CertificateError, match=complaint):
        replace(given, remainder=Remainder(given.target, fmpq(weight)))
