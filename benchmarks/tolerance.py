"""Ranks within a tolerance, and long exact sums, in CPU seconds on one thread.

python benchmarks/tolerance.py [quartic] [growth] [noisy] [uneven] [cubics] [exact]

Terms have unit Gaussian points, and weights of either sign and of size 0.5 to 1.5. The noise is a
symmetric Gaussian tensor. Each timed call is the first in a process of its own, after the imports.
"""

import resource
import sys
import time
from itertools import combinations, combinations_with_replacement
from math import comb
from random import Random

import numpy as np
from flint import fmpq
from known_ranks import forked
from threadpoolctl import threadpool_limits

import starke_symbolic.rank.tolerance  # noqa: F401
from starke_symbolic import waring_rank
from starke_symbolic.algebra.forms import Form
from starke_symbolic.learners.targets import Polynomial

NOISE, TOLERANCE = 1e-4, 3e-4


def noisy_tensor(size, order, rank, seed, *, is_even=True):
    generator = np.random.default_rng(seed)
    points = generator.normal(size=(rank, size))
    if is_even:
        points /= np.linalg.norm(points, axis=1, keepdims=True)
        weights = generator.choice([-1, 1], rank) * generator.uniform(0.5, 1.5, rank)
    else:
        weights = generator.normal(size=rank)
    indices = np.array(list(combinations_with_replacement(range(size), order))).T
    moments = sum(w * x[indices].prod(axis=0) for w, x in zip(weights, points, strict=True))
    shape = (size,) * order
    every = np.ravel_multi_index(np.sort(np.indices(shape).reshape(order, -1), axis=0), shape)
    places = np.searchsorted(np.ravel_multi_index(indices, shape), every)
    noise = (generator.normal(size=len(moments)) / np.sqrt(np.bincount(places)))[places]
    noise *= NOISE * np.linalg.norm(moments[places]) / np.linalg.norm(noise)
    return (moments[places] + noise).reshape(shape)


def measured(compute):
    """Its value, its seconds, and the process's peak MiB."""

    def produce():
        value, seconds = compute(), time.process_time()
        yield value, seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024

    return forked(produce, 600)[0]


def bounds(target, **options):
    result = waring_rank(target, **options)
    return result.lower, result.upper


def quartic():
    from tensorly.decomposition import parafac

    tensor = noisy_tensor(20, 4, 130, 0)
    sweeps = {"n_iter_max": 300, "tol": 0, "init": "random", "random_state": 0}
    yardstick = measured(lambda: len(parafac(tensor, 130, **sweeps)))[1]
    print(f"parafac, 300 sweeps: {yardstick:.2f} s")
    for seed in range(3):
        tensor = noisy_tensor(20, 4, 130, seed)
        found, seconds, peak = measured(lambda t=tensor: bounds(t, tolerance=TOLERANCE))
        print(f"130 terms: {found} in {seconds:.2f} s, 1/{yardstick / seconds:.1f}; {peak} MiB")


def growth():
    for size in range(10, 31, 5):
        rank = comb(size + 1, 2) * 130 // 210
        tensor = noisy_tensor(size, 4, rank, 0)
        found, seconds, peak = measured(lambda t=tensor: bounds(t, tolerance=TOLERANCE))
        print(f"{size} variables, {rank} terms: {found} in {seconds:.2f} s; {peak} MiB")


def noisy(*, is_even=True):
    random, met, started = Random(0), 0, time.process_time()
    for seed in range(100):
        order = 3 + seed % 4
        size = random.randint(3, {3: 12, 4: 10, 5: 7, 6: 6}[order])
        side = comb(size + order // 2 - 1, order // 2)
        rank = random.randint(1, side if order % 2 else side - size)
        tensor = noisy_tensor(size, order, rank, seed, is_even=is_even)
        lower, upper = bounds(tensor, tolerance=TOLERANCE)
        met += lower == upper
        if (lower, upper) != (rank, rank):
            print(f"  order {order}, {size} variables, {rank} terms: {lower} to {upper}")
    print(f"the bounds meet for {met} of 100, in {time.process_time() - started:.1f} s")


def uneven():
    """With Gaussian points and weights, some terms are about as small as the tolerance."""
    noisy(is_even=False)


def cubics():
    for size, rank in ((5, 6), (6, 8), (8, 12), (10, 15), (12, 20)):
        started = time.process_time()
        found = [bounds(noisy_tensor(size, 3, rank, k), tolerance=TOLERANCE) for k in range(5)]
        print(f"{rank} in {size}: {found}, {(time.process_time() - started) / 5:.2f} s each")


def exact():
    for size, degree, rank in ((6, 6, 50), (5, 8, 64)):
        draw = Random(0).randint
        powers = [
            (fmpq(draw(1, 9) * (-1) ** k), tuple(fmpq(draw(-9, 9)) for _ in range(size)))
            for k in range(rank)
        ]
        names = tuple(f"x{i}" for i in range(size))
        target = Polynomial(names, Form.from_powers(size, degree, powers).terms)
        found, seconds, _ = measured(lambda t=target: bounds(t))
        print(f"{rank} powers of degree {degree} in {size} variables: {found} in {seconds:.2f} s")
    quadric = " + ".join(f"x{i}^2" for i in range(9))
    product = "*".join(f"({a}^2 - {b}^2)" for a, b in combinations("wxyz", 2))
    for text in (f"({quadric})^2", product):
        found, seconds, _ = measured(lambda t=text: bounds(t, field="complex"))
        print(f"{text}: {found} in {seconds:.2f} s")


if __name__ == "__main__":
    with threadpool_limits(1):
        for part in (quartic, growth, noisy, uneven, cubics, exact):
            if part.__name__ in sys.argv[1:] or len(sys.argv) == 1:
                part()
