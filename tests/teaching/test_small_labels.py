"""Perceptron loss sees only a label's sign, so a limit on labels costs no example."""

import pytest

from starke_symbolic import check, teach, verify


@pytest.mark.parametrize(
    ("target", "options"),
    [("x", {}), ("x + y", {"radius": 1}), ("x - 1", {"bias": True}), ("x^2 - 2*y^2", {})],
)
def test_labels_are_scaled_to_their_limit(target, options):
    learner = {"loss": "perceptron", **options}
    result = teach(target, max_label="1/2", **learner)
    assert result.lower == result.upper == teach(target, **learner).upper
    assert max(abs(result.y)) == 0.5 and verify(result.certificate)
    assert check(target, result.examples, max_label="1/2", **learner).teaches
