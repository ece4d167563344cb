"""The unregularized cases of appendix F in Qian et al., printed sets beside smallest ones."""

import numpy as np
from scipy.optimize import linprog

from starke_symbolic import teach

LINE, THETA = "y - x", np.array([-1, 1, 0])
CUBIC = "496*x^3 + 1740*x^2*y + 2040*x*y^2 + 800*y^3"
COEFFICIENTS = np.array([496, 1740, 2040, 800])


def cubic_features(points):
    return np.array([[x**3, x**2 * y, x * y**2, y**3] for x, y in points])


def least_hinge_loss(features, labels):
    """A minimizer and its loss, by linear programming."""
    count, size = features.shape
    found = linprog(
        [0] * size + [1] * count,
        np.c_[-features * labels[:, None], -np.eye(count)],
        -np.ones(count),
        bounds=[(None, None)] * size + [(0, None)] * count,
    )
    return found.x[:size], found.fun


print("Linear kernel, square loss: the printed set is right, and as small as any.\n")
result = teach(LINE, variables="x,y,z", regularizer=0)
print(result)
assert result.lower == result.upper == 3
assert np.array_equal(result.X, np.eye(3))
assert np.array_equal(result.y, THETA)

print("\n\nLinear kernel, hinge loss: the printed set has 5 examples, and does not teach θ.")
root = 2**0.5
printed = np.array(
    [
        [1 + root, 1 - root, 0],
        [root, root, 2],
        [root - 1, -1 - root, 0],
        [root, root, -2],
        [-root, -root, 0],
    ]
)
at_target = np.maximum(0, 1 - printed / 2 @ THETA).sum()
least = least_hinge_loss(printed / 2, np.ones(5))[1]
print(f"Its loss at θ is {at_target:.3f}, and its least loss is {least:.3f}. This set does:\n")
assert least < at_target - 1
result = teach(LINE, variables="x,y,z", regularizer=0, loss="hinge")
print(result)
assert result.lower == result.upper == 4
assert np.allclose(least_hinge_loss(result.X, result.y)[0], THETA)

print("\n\nCubic kernel, square loss: the printed set of 4 is right, and as small as any.\n")
features = cubic_features([(1, 0), (0, 1), (1, 2), (2, 1)])
assert np.allclose(np.linalg.solve(features, [496, 800, 18536, 15808]), COEFFICIENTS)
result = teach(CUBIC, regularizer=0)
print(result)
assert result.lower == result.upper == 4
assert np.allclose(np.linalg.solve(cubic_features(result.X), result.y), COEFFICIENTS)

print("\n\nCubic kernel, hinge loss: the paper finds no set. There is one, even with labels ±1.\n")
result = teach(CUBIC, regularizer=0, loss="hinge", labels="sign")
print(result.to_text(digits=8))
assert result.lower == result.upper == 6
assert np.allclose(least_hinge_loss(cubic_features(result.X), result.y)[0], COEFFICIENTS)
