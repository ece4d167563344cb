"""A cubic KernelRidge, fitted to the 442 diabetes rows, comes back from 27 examples.

The data are from Efron, Hastie, Johnstone and Tibshirani, as scikit-learn ships them.
"""

import numpy as np
from sklearn.datasets import load_diabetes
from sklearn.kernel_ridge import KernelRidge
from sklearn.preprocessing import scale

from starke_symbolic import teach

X, y = load_diabetes(return_X_y=True)
X = scale(X)
model = KernelRidge(kernel="poly", degree=3).fit(X, y)

result = teach(model)
estimator, X_small, y_small = result.to_sklearn()
refit = estimator.fit(X_small, y_small)

points = np.vstack([X, np.random.default_rng(0).normal(size=X.shape)])
error = abs(refit.predict(points) - model.predict(points)).max() / abs(model.predict(points)).max()
print(f"{len(X)} rows shrink to {result.upper} examples; at least {result.lower} are needed.")
print(f"{refit}, fitted to them, is within {error:.0e} of the model on old and new points.")
assert result.lower <= result.upper <= 27
assert error < 1e-8
