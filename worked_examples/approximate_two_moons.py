"""A Gaussian SVM on 400 generated points, taught again with a handful of examples."""

import numpy as np

from starke_symbolic import approximate, verify

random = np.random.default_rng(0)
angles, y = random.uniform(0, np.pi, 400), random.choice([-1.0, 1.0], 400)
arcs = y[:, None] * np.column_stack([np.cos(angles) - 0.5, np.sin(angles) - 0.25])
X = arcs + random.normal(scale=0.15, size=arcs.shape)
learner = {"kernel": "gaussian", "sigma": 0.7, "loss": "hinge", "regularizer": "t/50"}

ours = approximate(X, y, epsilon=0.002, **learner)
print(ours)
assert ours.reached and ours.size <= 10 and ours.error_rate < 0.03

drawn = approximate(X, y, size=ours.size, method="nystrom", **learner)
print(f"\nAt that size, the best of 30 Nyström draws has the excess risk {drawn.excess_risk:.3g}.")
assert drawn.excess_risk > 3 * ours.excess_risk

print(f"\n{verify(ours.certificate).claim}")
