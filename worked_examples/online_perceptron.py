"""The two theorems of Zhang et al., Optimal Teaching for Online Perceptrons."""

from math import hypot

from starke_symbolic import Perceptron, teach_perceptron

print("From a known start, one example teaches the direction.\n")
result = teach_perceptron([2, 4], start=[1, 1], rate="1/2")
print(result)
learner = Perceptron([1, 1], rate="1/2")
assert result.teacher().teach(learner.learn) == 1
assert learner.weights[1] == 2 * learner.weights[0] > 0

print("\n\nThe vector itself, which the paper's definition asks for, can take two.\n")
result = teach_perceptron([2, 4], start=[1, 1], rate="1/2", goal="vector")
print(result)
learner = Perceptron([1, 1], rate="1/2")
assert result.teacher().teach(learner.learn) == result.lower == 2
assert learner.weights == (2, 4)

print("\n\nFrom an unknown start, the teacher watches whether the first example is a mistake.\n")
result = teach_perceptron([3, 4], start_norm=5, epsilon="1/100")
print(result, end="\n\n")
assert result.lower == result.upper == 3
for start in ([5, 0], [0, 5], [-3, -4], [0, 0]):
    learner, teacher = Perceptron(start), result.teacher()
    updates = []
    while (example := teacher.next_example()) is not None:
        updates.append(learner.learn(*example))
        teacher.observe(updates[-1])
    first, second = learner.weights
    cosine = (3 * first + 4 * second) / (5 * hypot(first, second))
    print(f"start {start}: updates {updates}, end ({first}, {second}), cosine {cosine:.4f}")
    assert cosine >= 0.99
