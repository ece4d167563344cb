"""Appendix C.3 of Qian et al.: each printed value beside the right one.

The target is the sum of the cubic kernel terms at (1, 2), (3, 4), (5, 6) and (7, 8).
"""

import math

import sympy

import starke_symbolic as starke

POINTS = [[1, 2], [3, 4], [5, 6], [7, 8]]
y11, y12, y21, y22 = sympy.symbols("y1_1 y1_2 y2_1 y2_2")
PRINTED_BASIS = [
    y12 * y21**3 - y11 * y22 * y21**2,
    y12 * y21**2 * y22 - y11 * y21 * y22**2,
    y12 * y21 * y22**2 - y11 * y22**3,
    y11**3 + y21**3,
    y12 * y11**2 + y22 * y21**2,
    y11 * y12**2 + y21 * y22**2,
    y12**3 + y22**3,
]


def show(what, printed, right):
    print(f"{what:32}{printed!s:>10}{right!s:>10}")
    return printed == right


least = starke.groebner(POINTS, degree=3)
print(f"{'':32}{'printed':>10}{'right':>10}")
assert show("dimension of the space", 4, math.comb(2 + 3 - 1, 3))
for printed, equation in zip([496, 580, 680, 800], least.system, strict=True):
    assert show(str(equation.lhs), printed, equation.rhs)
assert show("basis at m = 1", [1], list(starke.groebner(POINTS, degree=3, terms=1).basis))
assert not show("elements of the basis at m = 2", len(PRINTED_BASIS), len(least.basis))
assert show("least m", 2, least.terms)

print("\nThe printed basis:", *PRINTED_BASIS, sep="\n  ")
print("The right one:", *least.basis, sep="\n  ")
left_sides = [equation.lhs for equation in least.system]
without_moments = sympy.groebner(left_sides, y11, y12, y21, y22, order="grlex").exprs
assert {sympy.monic(g) for g in PRINTED_BASIS} == {sympy.monic(g) for g in without_moments}
print("The printed one is that of the system with its right sides set to 0.\n")

result = starke.teach(POINTS, degree=3, variables="x,y", regularizer="t/10^7")
print(result)
assert (result.lower, result.upper) == (2, 2)
first, second = (example.x for example in result.examples)
solution = dict(zip((y11, y12, y21, y22), (*first, *second), strict=True))
assert all(member.subs(solution).expand() == 0 for member in least.basis)
assert not all(member.subs(solution).expand() == 0 for member in PRINTED_BASIS)
