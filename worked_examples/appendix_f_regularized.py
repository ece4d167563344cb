"""The regularized cases of appendix F of Qian et al.: each printed value beside the right one."""

import sympy

import starke_symbolic as starke

x, y = sympy.symbols("x y")


def compare(title, target, printed, **learner):
    """Train the learner on the printed set, and find a smallest right one."""
    verdict, right = starke.check(target, printed, **learner), starke.teach(target, **learner)
    print(f"\n{title}")
    print(f"  printed set  {printed}")
    print(
        f"  it teaches   {verdict.output.evalf(5)}, at a relative distance of "
        f"{verdict.relative_distance:.2g}"
    )
    print(f"  right set    {right.to_csv(9).split()[1:]}")
    assert not verdict.teaches
    assert starke.check(target, right.examples, **learner).minimal
    return verdict.output, right


print("The linear target (-1, 1, 0), with Ω(t) = t/2")
line = {"target": y - x, "variables": "x,y,z"}

output, right = compare("Square loss", printed=[[-1, 1, 0, "3/2"]], **line)
assert output == 3 * (y - x) / 5
assert starke.check(examples=[[-1, 1, 0, "5/2"]], **line)
print("  At the printed point, the right label is 5/2.")

output, right = compare("Hinge loss", printed=[[-1, 1, 0, 1]], loss="hinge", **line)
assert output == (y - x) / 2
assert right.lower == 2
print("  The printed set teaches the same classifier. The target itself takes two examples.")

print("\nThe cubic of appendix C.3, with Ω(t) = t/10^7")
cubic = {"target": 496 * x**3 + 1740 * x**2 * y + 2040 * x * y**2 + 800 * y**3}
cubic["regularizer"] = "t/10^7"
POINTS, MISPRINTED, LABELS = [[2.22, 3.48], [7.86, 9.12]], [2.22, 3.18], [123946.37, 3164724.12]

printed = [[*MISPRINTED, LABELS[0]], [*POINTS[1], LABELS[1]]]
output, right = compare("Square loss", printed=printed, **cubic)
examples = sorted(right.examples)
for point, label, example in zip(POINTS, LABELS, examples, strict=True):
    for value, exact in zip((*point, label), (*example.x, example.y), strict=True):
        print(f"  {value:>12}  {float(exact):>14.4f}  {exact}")
    assert point == [round(float(exact), 2) for exact in example.x]
    # The printed labels are right for the rounded points.
    assert abs(sum((point[0] * a + point[1] * b) ** 3 for a, b in POINTS) - label) < 0.01
mended = starke.check(examples=POINTS, y=LABELS, tolerance=0.001, **cubic)
assert mended.teaches
print(f"  3.18 is a misprint. With 3.48, the distance is only {mended.relative_distance:.2g}.")

printed = [[*MISPRINTED, 1], [*POINTS[1], 1]]
output, right = compare("Hinge loss", printed=printed, loss="hinge", **cubic)
assert starke.waring_rank(output).upper == 1
assert [example.y for example in right.examples] == [sympy.Rational(2, 10**7)] * 2
print("  The printed set teaches a single kernel term, which is no multiple of the target.")
