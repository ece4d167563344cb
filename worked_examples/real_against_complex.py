"""x³ − 3xy² passes the Gröbner test of Qian et al. at m = 2, and still needs 3 examples.

The test finds complex points, and a teacher can only use real ones.
"""

import sympy

from starke_symbolic import check, groebner, teach, waring_rank

x, y = sympy.symbols("x y")
target = x**3 - 3 * x * y**2

print(f"The paper's test stops at m = {groebner(target).terms}.")
for field in ("complex", "real"):
    powers = waring_rank(target, field=field).powers
    terms = [weight * (a * x + b * y) ** 3 for weight, (a, b) in powers]
    assert sympy.expand(sum(terms)) == target
    print(f"Over the {field} numbers it takes {len(terms)} cubes: {sum(terms)}")

result = teach(target)
print(f"\n{result}")
assert (groebner(target).terms, result.lower, result.upper) == (2, 3, 3)
assert check(target, result.examples).minimal
