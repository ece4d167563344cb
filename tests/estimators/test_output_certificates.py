"""Changed certificates for several outputs are rejected, each for its own reason."""

import json
from pathlib import Path

import pytest

from starke_symbolic import CertificateError, verify

FIXTURES = Path(__file__).parents[1] / "fixtures" / "version1"


@pytest.mark.parametrize(
    ("name", "keys", "value", "reason"),
    [
        ("teach", ["lower"], 4, "stated lower bound"),
        ("teach", ["upper"], 2, "stated upper bound"),
        ("teach", ["target", "weights", 1, 0], "5", "not the target"),
        ("teach", ["target", "biases", 1], "5", "not the target"),
        ("teach", ["taught", "weights", 1, 0], "5", "must sum to 0"),
        ("teach", ["taught", "points", 0], ["0", "0"], "repeat a point"),
        ("teach", ["learner", "bias"], False, "biases must be 0"),
        ("teach", ["learner", "loss"], "absolute", "need square loss"),
        ("teach", ["learner", "labels"], "sign", "need square loss"),
        ("teach", ["learner", "regularizer", "powers", 0, 0], "2", "need square loss"),
        ("teach", ["learner", "radius"], "1/9", "radius"),
        ("teach", ["target", "variables", 0], "u", "differ in their variables"),
        ("approximate", ["size"], 1, "size is 1, not 2"),
        ("approximate", ["target", "weights", 1, 0], "5", "distance is not proved"),
        ("approximate", ["target", "biases", 1], "5", "differ in their bias"),
    ],
)
def test_a_changed_entry_is_rejected(name, keys, value, reason):
    entry = certificate = json.loads((FIXTURES / f"{name}-outputs.json").read_text("utf-8"))
    for key in keys[:-1]:
        entry = entry[key]
    entry[keys[-1]] = value
    with pytest.raises(CertificateError, match=reason):
        verify(json.dumps(certificate))
