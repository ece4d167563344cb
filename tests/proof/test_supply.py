"""Each formula that supplies a bound, against brute force: it is never less, and seldom more."""

import operator
from fractions import Fraction
from functools import cache
from itertools import combinations, product
from math import ceil, inf
from random import Random

import numpy as np
import pytest
from flint import fmpq

from starke_symbolic.algebra.decimals import to_float
from starke_symbolic.algebra.numbers import ONE, computed, exponential
from starke_symbolic.learners.targets import Expansion
from starke_symbolic.proof.extensions.teaching.uneven import least_shares
from starke_symbolic.proof.kernel.encoding import to_plain
from starke_symbolic.proof.kernel.teaching.each_point import fewest_at
from starke_symbolic.proof.kernel.teaching.pairing import Paired, fewest
from starke_symbolic.proof.kernel.teaching.pools import Program
from starke_symbolic.proof.kernel.teaching.supply import copies_needed, most_at_value, most_supplied
from tests.proof.by_hand import (
    EACH_POINT,
    SLOPES,
    bound,
    by_class,
    condition,
    dual_weights,
    expansion,
    leaf,
    rule,
    texts,
)

VALUES = np.r_[-1e6, np.arange(-128, 129) / 16, 1e6]
SIZES = np.r_[2 ** (np.arange(-400, 97) / 16), 1e7]
LIMITS = {
    "real": {},
    "sign": {"labels": "sign"},
    "2": {"max_label": "2"},
    "1/2": {"max_label": "1/2"},
}
SPANS = [(None, None), (-1, 2), (0.25, 0.5), (2, 3), (-3, -1), (None, 0.5), (-0.5, None)]
HUGE = 1e4
"""The brute force gets past this exactly where there is no bound."""
CASES = pytest.mark.parametrize(("loss", "limit"), list(product(SLOPES, LIMITS)))


def exact(number):
    return None if number is None else fmpq(*Fraction(number).as_integer_ratio())


@cache
def extremes(loss, limit):
    """The least and the greatest dual weight at each of the values, over the allowed labels."""
    sizes = np.array([1.0]) if limit == "sign" else SIZES
    if "max_label" in LIMITS[limit]:
        sizes = sizes[sizes <= float(Fraction(limit))]
    low, high = dual_weights(loss, VALUES[:, None], np.r_[-sizes, sizes])
    return low.min(axis=1), high.max(axis=1)


@CASES
@pytest.mark.parametrize("side", [1, -1])
def test_what_an_example_of_a_class_can_add(loss, limit, side):
    learner = condition("x", loss=loss, **LIMITS[limit]).learner
    weights = np.maximum(side * extremes(loss, limit)[side > 0], 0)
    for slope, shift, (low, high) in product((-1, 0, 0.5), (-1.5, 0, 1), SPANS):
        inside = ((low or -inf) <= VALUES) & ((high or inf) >= VALUES)
        most = max(0, (side * weights * (slope * VALUES + shift))[inside].max())
        found = most_supplied(learner, side, exact(slope), exact(shift), (exact(low), exact(high)))
        case = (slope, shift, low, high)
        assert found is None or (found >= 0 and most <= float(found) + 1e-5), case
        # The rule does not go after a classifier's greatest weight as closely as its share.
        is_apart = limit != "sign" and (shift or slope < 0)
        is_spanned = limit == "real" and (low, high) != (None, None)
        is_loose = is_apart or is_spanned or (loss, slope) == ("logistic", 0)
        if not (learner.loss.is_classifier and is_loose):
            assert most > HUGE if found is None else float(found) <= 1.05 * most + 1e-5, case


@pytest.mark.parametrize(
    ("limit", "slope", "shift", "span", "most"),
    [
        ("real", 1, -1, (None, None), 0.5),
        ("real", 1, 0.5, (None, None), None),
        ("real", -1, 0, (1, 2), None),
        ("2", 1, 1, (-1, 0.25), 0.5 + 12),
        ("2", 1, 1, (1, 2), 0.5 + 4),
        ("1/2", 1, 1, (0, 0.5), 0.375 + 1),
        ("2", 1, 1, (None, 2), None),
    ],
)
def test_a_classifier_with_real_labels_adds_its_share_and_its_weight(
    limit, slope, shift, span, most
):
    learner = condition("x", loss="squared-hinge", **LIMITS[limit]).learner
    found = most_supplied(learner, 1, exact(slope), exact(shift), tuple(map(exact, span)))
    assert found == exact(most)


@CASES
def test_what_an_example_at_a_known_value_can_add(loss, limit):
    learner, (_, weights) = (
        condition("x", loss=loss, **LIMITS[limit]).learner,
        extremes(loss, limit),
    )
    for value in (-2, -0.25, 0, 0.25, 0.5, 0.75, 1, 2, 3):
        (most,), found = weights[value == VALUES], most_at_value(learner, exact(value))
        if found is None:
            assert most > HUGE
        else:
            gain, height = map(to_float, found)
            assert height > 0
            assert most - 1e-9 <= gain / height <= most + 0.05 * abs(most) + 1e-9


@CASES
def test_the_cells_of_a_pool_hold_the_weights_of_its_rows(loss, limit):
    pool = [[-2], [0], ["1/2"], [1]]
    program = Program.of(condition("x", pool=pool, loss=loss, penalty=2, **LIMITS[limit]))
    cells = list(product((-2, 0, 0.5, 1), (1, -1) if limit == "sign" else (None,)))
    for h in (3, -3):
        needed, gains = program.pair((fmpq(h),))
        assert needed == h
        for (x, y), gain in zip(cells, gains, strict=True):
            ends = [end[x == VALUES][0] for end in extremes(loss, limit)]
            most = max(u * h * x / 4 for u in (dual_weights(loss, x, y) if y else ends))
            if gain is None:
                assert most > HUGE
            else:
                assert most - 1e-9 <= float(gain) <= most + 0.05 * abs(most) + 1e-9


@CASES
def test_the_copies_at_a_point_are_as_few_as_supply_its_weight(loss, limit):
    for value, penalty in product((-2, 0.5, 1), (1, 4.5)):
        given = condition(
            expansion((value, 0)), loss=loss, degree=None, penalty=exact(penalty), **LIMITS[limit]
        )
        most = np.sign(value) * extremes(loss, limit)[value > 0][value == VALUES][0]
        fewest, most_needed = (
            ceil(2 * penalty * abs(value) / (most * slack) - 1e-6) if most > 1e-9 else inf
            for slack in (1.002, 1)
        )
        assert max(fewest, 1) <= bound(given, EACH_POINT) <= max(most_needed, 1)


@pytest.mark.parametrize("copies", [1, 3])
def test_a_tie_that_cannot_be_decided_gives_the_lesser_count(copies):
    learner, weight = condition("x", loss="hinge").learner, computed(operator.pos, fmpq(copies))
    assert fewest_at(learner, weight * exponential(ONE), exponential(-ONE)) == copies


def test_a_peak_on_a_short_piece_far_from_0_is_found():
    learner = condition("x", loss="huber", max_label="8").learner
    assert most_supplied(learner, 1, ONE, fmpq(-15, 2), (None, None)) == fmpq(1, 16)


def test_a_weight_that_rises_far_from_the_zero_of_h_has_no_bound():
    learner = condition("x", labels="sign").learner
    assert most_supplied(learner, 1, -ONE, fmpq(20), (None, None)) is None


@pytest.mark.parametrize(
    ("loss", "copies"), [("hinge", 3), ("squared-hinge", 6), ("huber", 10), ("square", 0)]
)
def test_copies_go_by_the_share_or_else_by_the_weight(loss, copies):
    assert copies_needed(condition("x", loss=loss).learner.loss, fmpq(3), fmpq(-5)) == copies


def test_the_least_count_that_reaches_a_pairing():
    random, found = Random(0), set()
    for _ in range(250):
        gains, needed = random.choices([None, -1, 0, 1, 2, 3], k=3), random.randint(-1, 6)
        counts = {
            cell: (least := random.choice([0, 0, 1, 2]), least + random.choice([0, 1, 2, inf]))
            for cell in random.sample(range(3), random.randint(1, 3))
        }
        limits = [counts.get(cell, (0, inf)) for cell in range(3)]
        ranges = [range(least, min(most, 10) + 1) for least, most in limits]
        large = [100 if gain is None else gain for gain in gains]
        enough = (n for n in product(*ranges) if sum(map(int.__mul__, n, large)) >= needed)
        wanted = min(map(sum, enough), default=inf)
        assert fewest(counts, Paired(fmpq(needed), list(map(exact, gains)))) == wanted
        found.add(wanted)
    assert {0, 1, 6, inf} <= found


@pytest.mark.parametrize(
    ("target", "options", "least", "greatest"),
    [
        ("3*x + 4*y", {"gamma": 7}, -15, 15),
        ("3*x + 4*y + 1", {"coef0": 5}, -14, 16),
        ("3*x + 4*y - 2", {"bias": True}, -17, 13),
        ("(3*x + 4*y)^3 + 1", {"degree": 3, "gamma": 2, "bias": True}, -3374, 3376),
        ("(3*x + 5)^2", {"degree": 2, "coef0": 5}, -196, 196),
        ("7", {"bias": True}, 7, 7),
    ],
)
def test_the_values_within_a_radius_are_held_with_no_room(target, options, least, greatest):
    """Each target is a multiple of one kernel term at the radius 3, where it is greatest."""
    given, tiny = condition(target, radius="3", **options), Fraction(1, 10**9)
    assert bound(given, by_class(leaf(), values=(least, greatest))) == 0
    for values in ((least + tiny, greatest), (least, greatest - tiny), (greatest + 1, least - 1)):
        assert bound(given, by_class(leaf(), values=values)) is None


@pytest.mark.parametrize("coef0", [0, 3])
def test_a_class_with_no_example_to_spare_has_its_least_share(coef0):
    """The sum of the squares of its eigenvalues is just what orthogonal terms have."""
    random, tried = Random(coef0), 0
    kernel = condition("0", degree=2, gamma=2, coef0=coef0).learner.kernel
    for _ in range(40):
        points = [tuple(fmpq(random.randint(-3, 3)) for _ in "xy") for _ in range(3)]
        weights = [fmpq(random.choice([-2, -1, 1, 3])) for _ in points]
        target = kernel.expand(Expansion(("x", "y"), tuple(points), tuple(weights)))
        given = condition(to_plain(target), degree=2, gamma=2, coef0=coef0)
        at, alphas = (np.array(each, float) for each in (points, weights))
        gram = (2 * at @ at.T + coef0) ** 2
        lifted = np.c_[at * 2**0.5, np.full(len(at), coef0**0.5)]
        eigenvalues = np.linalg.eigvalsh(lifted.T * alphas @ lifted)
        for side, least in zip((1, -1), least_shares(given), strict=True):
            own, spectrum = alphas * side > 0, eigenvalues[eigenvalues * side > 1e-9]
            if least is not None and own.sum() == len(spectrum):
                assert float(least) == pytest.approx(spectrum @ spectrum)
                assert (alphas * (gram @ alphas))[own].sum() >= float(least) - 1e-6
                tried += 1
    assert tried > 10


def pairs_of_counts(loss, value, step=0):
    """Every two counts of the labels 1 and −1, and the least and greatest total dual weight."""
    up, down = np.mgrid[:41, :41]
    ones, others = dual_weights(loss, value + step, 1), dual_weights(loss, value + step, -1)
    return up + down, *(up * a + down * b for a, b in zip(ones, others, strict=True))


@pytest.mark.parametrize("loss", SLOPES)
def test_the_fewest_labels_of_one_that_teach_a_constant(loss):
    for bias in ("0", "1/4", "-1/2", "3/5", "1", "-1", "3/2", "2"):
        value = float(Fraction(bias))
        sizes, _, below = pairs_of_counts(loss, value, -1e-7)
        _, above, _ = pairs_of_counts(loss, value, 1e-7)
        wanted = min(sizes[(below > 1e-9) & (above < -1e-9)], default=inf)
        given = condition(bias, loss=loss, bias=True, labels="sign")
        assert bound(given, rule("constant")) == wanted, bias


@pytest.mark.parametrize("loss", SLOPES)
def test_the_fewest_labels_of_one_at_a_point_of_a_radial_target(loss):

    for value, penalty in product(("1/2", "-1/4", "1", "-3/2"), ("1", "3", "5/2")):
        total = float(2 * Fraction(value) * Fraction(penalty))
        sizes, low, high = pairs_of_counts(loss, float(Fraction(value)))
        wanted = min(sizes[(low - 1e-9 <= total) & (total <= high + 1e-9)], default=inf)
        options = {"loss": loss, "degree": None, "labels": "sign", "penalty": penalty}
        given = condition(expansion((value, 0)), **options)
        assert bound(given, rule("label-counts", tries=50)) == wanted, (value, penalty)
        assert all(bound(given, rule("label-counts", tries=n)) <= wanted for n in (-1, 0, 1, 2))


def test_subsets_are_refuted_exactly_where_no_rows_span_the_target():
    random, verdicts = Random(0), set()
    for _ in range(60):
        pool = [[random.randint(-1, 1) for _ in range(3)] for _ in range(5)]
        weights = [random.randint(1, 2), *random.choices(range(-2, 3), k=2)]
        given = condition("{}*x + {}*y + {}*z".format(*weights).replace("+ -", "- "), pool=pool)
        for size in (1, 2, 3):
            spans = any(
                np.linalg.matrix_rank(rows) == np.linalg.matrix_rank([*rows, weights])
                for rows in combinations(pool, size)
            )
            general = [[random.getrandbits(30) for _ in range(3)] for _ in range(size)]
            found = bound(given, rule("subsets", projection=texts(general)))
            assert found == (None if spans else size + 1)
            special = [random.choices((0, 1), k=3) for _ in range(size)]
            assert bound(given, rule("subsets", projection=texts(special))) in (None, found)
            verdicts.add((size, spans))
    assert len(verdicts) == 6
