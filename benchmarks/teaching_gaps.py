"""How often TD is exact under hinge and logistic loss, on small random targets.

    python benchmarks/teaching_gaps.py [TARGETS_A_CELL] [FIRST_SEED] [SECONDS]

A target has integer coefficients from −3 to 3. Its regularizer makes Ω*‖θ‖² a number of
capacities that is drawn from 1.5 to 9, in steps of 1/8 for hinge loss, so that some are whole.
"""

import os
import sys
from fractions import Fraction
from itertools import combinations_with_replacement, product
from math import factorial, prod
from random import Random

from known_ranks import kernel_share

from starke_symbolic import teach

SHAPES = [(2, 2), (3, 2), (2, 3), (2, 4), (3, 3)]
CAPACITIES = {"hinge": Fraction(1), "logistic": Fraction(2785, 10000)}


def random_task(dimension, degree, loss, random):
    monomials = list(combinations_with_replacement("xyz"[:dimension], degree))
    while not any(coefficients := [random.randint(-3, 3) for _ in monomials]):
        pass
    pairs = list(zip(coefficients, monomials, strict=True))
    norm = sum(
        Fraction(c * c * prod(factorial(m.count(v)) for v in "xyz"), factorial(degree))
        for c, m in pairs
    )
    rate = Fraction(random.randint(12, 72), 8) * CAPACITIES[loss] / norm / 2
    return " + ".join(f"({c})*{'*'.join(m)}" for c, m in pairs if c), f"{rate}*t"


def cpu_seconds():
    """With those of the child that a time limit starts."""
    return sum(os.times()[:4])


def main(count=8, first_seed=0, seconds=60):
    needed, exact, spent = [], 0, 0
    for (dimension, degree), loss in product(SHAPES, CAPACITIES):
        closed, longest = 0, 0
        for seed in range(first_seed, first_seed + count):
            random = Random(f"{dimension} {degree} {loss} {seed}")
            target, regularizer = random_task(dimension, degree, loss, random)
            started = cpu_seconds()
            result = teach(target, loss=loss, regularizer=regularizer, time_limit=seconds)
            taken = cpu_seconds() - started
            longest, spent = max(longest, taken), spent + taken
            needed.append(result.extensions)
            if result.status == "exact":
                closed, exact = closed + 1, exact + 1
            else:
                print(f"  {result.lower} to {result.upper}: {target}, Ω = {regularizer}")
        print(f"d={dimension} p={degree} {loss}: {closed} of {count}, at most {longest:.1f} s")
    print(f"exact: {exact} of {len(needed)}, in {spent:.0f} CPU seconds\n{kernel_share(needed)}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
