"""A damaged certificate of version 1 is refused, or else proves a claim that is true."""

import json

import pytest

from starke_symbolic import CertificateError, verify
from tests.proof.stored import FIXTURES, checked, edited, load, version1

DAMAGE = {
    "teach-written-set": [
        {"learner.radius": "1/5"},
        {"learner.max_label": "1/2"},
        {"scale": "-1"},
        {"scale": "2", "target.terms": [[[1, 0], "1"], [[0, 1], "-1/2"]]},
        {"learner.goal": "direction"},
        {"refutation.forms.0.last": 8},
        {"refutation.forms.0.shift": "1"},
        {"refutation.forms.0.extra": ["1", "0"]},
        {
            "learner.loss": "perceptron",
            "learner.regularizer.powers": [],
            "target": {"kind": "polynomial", "variables": ["x"], "terms": [[[1], "1"]]},
            "evidence.examples": [{"x": ["1"], "y": "1", "copies": 1}],
        },
        {"refutation": {"kind": "factor", "factors": [], "lower": [], "negative": []}},
    ],
    "teach-classes": [{"refutation.forms.0.last": 2}, {"refutation.forms.0.extra": ["-1", "0"]}],
    "teach-no-classes": [{"learner.max_label": "5"}],
    "teach-unique-shares": [
        {
            "refutation.decomposition": [
                {"kind": "rational", "weight": "1", "point": ["1", "0"]},
                {"kind": "rational", "weight": "1", "point": ["1", "0"]},
                {"kind": "rational", "weight": "1", "point": ["0", "1"]},
            ]
        },
        {
            "learner.regularizer.powers": [["1", "1/12"]],
            "evidence.examples.0.label": "1/6",
            "evidence.examples.1.label": "1/6",
        },
        {"refutation": {"kind": "apolar-shares", "size": 2, "share": "4"}},
    ],
    "teach-apolar-shares": [
        {"refutation.size": 4},
        {"refutation.share": "7/2"},
        {"refutation.share": "100"},
    ],
    "teach-factor": [
        {"refutation.factors": [["1", "2"], ["1", "2"]]},
        {"refutation.lower.0": "2"},
        {"refutation.lower.0": "-1"},
        {"refutation.negative": [["1", "0", "0"]]},
        {"refutation.negative": [["0", "1", "0"], ["0", "1", "0"]]},
    ],
    "teach-boxed-set": [
        {"evidence.examples.0.copies": 0},
        {"evidence.free": [1, 1, 1]},
        {"evidence.radius": "1/2"},
        {"learner.regularizer.powers": [["1", "1/2"]]},
        {
            "evidence.examples": [
                {"x": ["0"], "weight": "1", "label": "1", "value": "1", "copies": 2},
                {"x": ["-1"], "weight": "-1", "label": "-1", "value": "-1"},
            ],
            "evidence.free": [0, 2],
        },
        {
            "evidence.examples": [
                {"x": ["0"], "weight": "1", "label": "1", "value": "3", "copies": 2},
                {"x": ["-1"], "weight": "-1", "label": "-1", "value": "-1"},
            ],
            "evidence.free": [0, 2],
            "learner.regularizer.powers": [["1", "1/2"]],
        },
        {"learner.kernel.coef0": "0", "target.terms": []},
    ],
    "teach-unteachable": [{"lower": 1}],
    "teach-logistic": [
        {"target": {"kind": "expansion", "variables": [], "points": [], "weights": []}},
        {"evidence.examples.0.copies": 0},
        {"evidence.examples.0.copies": 3},
        {"evidence.examples": []},
        {"evidence.examples": [{"label": "1"}, {"label": "1"}, {"label": "1"}]},
        {"evidence.stretch": "0"},
    ],
    "teach-finite-points": [{"evidence.stretch": "2"}, {"learner.labels": "sign"}],
    "teach-biased-square": [
        {
            "evidence": {
                "kind": "representer",
                "lower_proof": {"rule": "flattening", "order": 0},
                "decomposition": [],
                "examples": [{"label": "1", "copies": 2}],
            },
            "target.terms": [[[0, 0], "1"]],
        },
        {
            "evidence": {
                "kind": "representer",
                "lower_proof": {"rule": "flattening", "order": 0},
                "decomposition": [],
                "examples": [],
            },
            "target.terms": [[[0, 0], "1"]],
        },
    ],
    "teach-radial": [
        {"evidence.squared_norm": "1"},
        {
            "target.points": [],
            "target.weights": [],
            "learner.bias": True,
            "evidence.squared_norm": "0",
        },
    ],
    "teach-biased-hinge": [
        {"learner.bias": False, "target.terms": [[[1, 0], "1"]]},
        {"evidence.examples.0.copies": 0},
        {"evidence.examples.0.x": ["1", "1"]},
        {"evidence.examples.1.x": ["0", "0"]},
        {"evidence.examples.1.copies": 2},
        {
            "target.terms": [[[0, 0], "1"]],
            "evidence.examples.1.x": ["0", "0"],
            "evidence.examples.1.copies": 4,
        },
        {"target.terms": [[[0, 0], "1"]], "evidence.examples.1.x": ["0", "0"]},
    ],
    "teach-biased-logistic": [
        {"evidence.copies": [2, 0]},
        {"evidence.ample_share": "1/1000"},
        {"evidence.ample_share": "7"},
        {"evidence.ample_share": "0", "evidence.copies": [30, 90]},
    ],
    "teach-interpolation": [
        {"evidence.points.0": ["1"]},
        {"evidence.points.0": ["2", "2"]},
        {"evidence.labels.0": "2"},
        {"learner.loss": "epsilon-insensitive", "learner.loss_width": "1"},
    ],
    "teach-corner": [
        {"evidence.on_margin.0.x": ["1"]},
        {"evidence.pulling.0.copies": 2},
        {"evidence.on_margin.1.y": "2"},
        {"evidence.pulling.0.y": "1/2"},
        {"evidence.on_margin.0": {"x": ["0", "2"], "y": "1/8"}},
        {"evidence.pulling": []},
        {"evidence.pulling.0.y": "-5"},
    ],
    "teach-relation": [
        {"evidence.weights": ["0", "0", "0"]},
        {"evidence.weights": ["1"]},
        {"learner.loss": "hinge"},
        {"evidence.points": [["1", "0"], ["1", "0"], ["1", "0"]]},
        {"evidence.weights.0": "1/21"},
    ],
    "teach-ray": [
        {"evidence.inside.y": "-1"},
        {"evidence.basis": []},
        {"evidence.opposing.0.y": -1},
        {"evidence.basis.0": {"x": ["1", "1"], "y": 1}},
        {"evidence.basis.0.x": ["1", "1"]},
        {"evidence.basis.0.root": 2},
        {"evidence.basis.0.polynomial": ["-1", "0", "1"]},
        {"evidence.basis.0.direction": ["1"]},
        {"target.terms.1.1": "2", "evidence.basis.0.polynomial": ["1", "-2", "3"]},
    ],
    "pool-subsets": [
        {"pool.0": ["1"]},
        {"pool.2": ["-2", "1"]},
        {"evidence.proof.size": 2},
        {"learner.regularizer.powers": []},
        {"learner.radius": "1/2"},
        {"learner.max_label": "2"},
        {"learner.labels": "sign"},
        {"target.terms": []},
        {"scale": "2"},
        {"evidence.examples.0.row": 3},
        {"evidence.examples.0.y": "2"},
        {"evidence.examples": []},
        {"evidence.proof": {"kind": "obstacle"}},
        {"evidence.proof": {"kind": "lattice", "h": ["1/3", "0"]}},
        {"evidence.proof": {"kind": "independent", "weights": ["2", "-1", "0"]}},
    ],
    "pool-independent": [{"evidence.examples.0.copies": 7}],
    "pool-tree": [
        {
            "evidence.proof.nodes": [
                {"kind": "leaf", "h": ["1", "0"]},
                {"kind": "leaf", "h": ["1", "0"]},
            ]
        },
        {
            "evidence.proof.nodes": [
                {"kind": "split", "choice": 0, "count": 0},
                {"kind": "leaf", "h": ["1", "0"]},
            ]
        },
        {
            "evidence.proof.nodes": [
                {"kind": "split", "choice": 0, "count": 0},
                {"kind": "split", "choice": 0, "count": 0},
                {"kind": "leaf", "h": ["1", "0"]},
                {"kind": "leaf", "h": ["1", "0"]},
                {"kind": "leaf", "h": ["1", "0"]},
            ]
        },
        {
            "evidence.proof.nodes": [
                {"kind": "split", "choice": 3, "count": 0},
                {"kind": "leaf", "h": ["1", "0"]},
                {"kind": "leaf", "h": ["1", "0"]},
            ]
        },
        {"evidence.proof.nodes": [{"kind": "leaf", "h": ["1"]}]},
        {"evidence.proof.nodes": [{"kind": "leaf", "h": ["1", "0"]}]},
    ],
    "pool-lattice": [
        {"evidence.proof.h": ["4", "0"]},
        {"pool.2": ["1/4", "1/4"]},
        {"pool.2": ["3", "1"]},
    ],
    "pool-obstacle": [
        {"lower": 1},
        {"learner.goal": "direction"},
        {"learner.regularizer.exponentials": [["1", "1"]]},
    ],
    "pool-radial": [
        {"pool.1": ["3"]},
        {"evidence": {"kind": "pool", "proof": {"kind": "obstacle"}}},
    ],
}


@pytest.mark.parametrize(
    ("name", "edits"), [(name, edits) for name, cases in DAMAGE.items() for edits in cases]
)
def test_damage_to_the_proof_is_refused(name, edits):
    with pytest.raises(CertificateError):
        checked(edited(version1(name), edits))


@pytest.mark.parametrize(
    ("name", "edits"),
    [
        ("teach-written-set", {"refutation.size": -1}),
        ("teach-written-set", {"refutation.size": 10}),
        ("teach-biased-logistic", {"evidence.tilt": "2"}),
        ("pool-subsets", {"refutation": {"kind": "apolar-shares", "size": 1, "share": "1"}}),
        ("pool-independent", {"evidence.proof.weights.0": "2"}),
    ],
)
def test_damage_to_what_the_proof_can_spare_leaves_the_claim(name, edits):
    original = version1(name)
    assert verify(json.dumps(edited(original, edits))).claim == verify(json.dumps(original)).claim


def test_a_set_does_not_pass_for_an_interval_of_a_family():
    family = load(FIXTURES / "version1" / "rules" / "teach-family-teach-family-claim-2.json")
    with pytest.raises(CertificateError, match="for one target"):
        checked(edited(family, {"proofs.0": family["proofs"][1]}))
