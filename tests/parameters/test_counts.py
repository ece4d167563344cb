"""The comparison of two sums of counts, against their values at many loads."""

from fractions import Fraction
from math import ceil, floor
from random import Random

from flint import fmpq

from starke_symbolic.algebra.numbers import ONE
from starke_symbolic.algebra.rational_functions import REAL_LINE
from starke_symbolic.learners.regularizer import Regularizer
from starke_symbolic.proof.extensions.parameters.cases import (
    Edge,
    Load,
    Quotient,
    Range,
    RegularizerMultiple,
)
from starke_symbolic.proof.extensions.parameters.counts import Count, is_at_most, size_at
from starke_symbolic.proof.extensions.parameters.follows import CellCase, follows

ROUNDED = {"up": ceil, "past": lambda x: floor(x) + 1, "even": lambda x: 2 * ceil(x / 2)}


def size(counts, need):
    return sum(
        n.least if n.amount is None else max(n.least, ROUNDED[n.rounding](need(n.amount)))
        for n in counts
    )


def random_counts(random, amounts):
    return tuple(
        Count(random.randint(0, 3), random.choice([None, *amounts]), random.choice(list(ROUNDED)))
        for _ in range(random.randint(0, 2))
    )


def test_a_comparison_holds_at_every_load_of_its_range():
    random, accepted = Random(0), 0
    for _ in range(4000):
        first, second = (random_counts(random, [fmpq(1, 2), ONE, fmpq(2)]) for _ in "ab")
        low, high = sorted(random.sample(range(5), 2))
        sides = random.choice((-1, 1)) if low else 1, random.choice((-1, 1))
        loads = Range(Edge(fmpq(low), sides[0]), Edge(fmpq(high), sides[1]) if high < 4 else None)
        if not is_at_most(first, second, loads.least_sign):
            continue
        accepted += 1
        for load in filter(loads.holds, (fmpq(k, 4) for k in range(1, 40))):
            smaller, larger = (sum(size_at(n, load) for n in each) for each in (first, second))
            assert size(first, lambda a, load=load: Fraction(str(a * load))) == smaller <= larger
    assert accepted > 1000


def test_a_comparison_in_a_family_holds_at_every_value():
    """The load is 2·‖f‖² = 2c², which vanishes at 0."""
    random, accepted = Random(1), 0
    amounts = [Quotient(tuple(map(fmpq, top)), (ONE,)) for top in ([1], [0, 1], [1, -1], [0, 0, 1])]
    omega = RegularizerMultiple((ONE,), (ONE,), Regularizer(((fmpq(2), fmpq(1, 2)),)))
    for _ in range(1000):
        load = Load([omega], (amounts[-1], amounts[-1]), ONE, random.random() < 0.5)
        first, second = (random_counts(random, amounts) for _ in "ab")
        if not follows(CellCase((), first), CellCase((), second), load, REAL_LINE):
            continue
        accepted += 1
        for c in (fmpq(k, 4) for k in range(-12, 13)):

            def need(amount, c=c, load=load):
                x = Fraction(str(amount.at(c) * 2 * c * c))
                return abs(x) if load.is_absolute else x

            assert size(first, need) <= size(second, need)
            assert all(need(n.amount) >= 0 for n in second if n.amount and not n.least)
    assert accepted > 200
