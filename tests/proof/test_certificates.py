"""Stored certificates keep opening, and changed ones prove nothing false."""

import json
from contextlib import suppress
from fractions import Fraction
from random import Random

import numpy as np
import pytest

from starke_symbolic import CertificateError, InputError, StarkeError, verify
from starke_symbolic.proof.kernel.ranks import rules
from starke_symbolic.proof.kernel.ranks.lower import check_lower
from starke_symbolic.proof.kernel.ranks.problem import RankProblem
from tests.proof.stored import VERSION1, changes, checked, load, stem

STORED = VERSION1[0].parent.parent
CLAIMS = json.loads((STORED / "version1_claims.json").read_text("utf-8"))
"""What the release that wrote each of them said that it proves."""
RANKS = [path for path in VERSION1 if path.stem.startswith("rank")]
TAUGHT = [path for path in VERSION1 if path.stem in ("teach-square", "teach-finite-points")]
JUNK = [
    None,
    True,
    0,
    -1,
    3,
    10**9,
    10**30,
    0.5,
    "",
    "0",
    "-1",
    "1/0",
    "x",
    "9" * 400,
    [],
    {},
    [[]],
]


@pytest.mark.parametrize("path", [STORED / name for name in CLAIMS], ids=stem)
def test_a_stored_certificate_opens_whole(path):
    result = verify(path)
    assert result.claim == CLAIMS[path.relative_to(STORED).as_posix()]
    saved = verify(result.certificate)
    assert json.loads(saved.certificate)["version"] == 2
    assert (saved.claim, saved.certificate) == (result.claim, result.certificate)
    assert r"\textbf{Proof" in result.proof_latex()


def test_every_rule_has_a_stored_certificate():
    stored = "".join(path.read_text("utf-8") for path in VERSION1)
    tags = [rule.__struct_config__.tag for rule in rules.LowerProof.__args__]
    assert [tag for tag in tags if f'"rule":"{tag}"' not in stored] == []


@pytest.mark.parametrize("path", [p for p in RANKS + TAUGHT if p.stat().st_size < 1500], ids=stem)
def test_a_changed_bound_label_point_weight_or_target_is_rejected(path):
    for keys, changed in changes(load(path)):
        if "lower_proof" not in keys and keys != ("upper",):
            with pytest.raises(CertificateError):
                checked(changed)


def mutated(value, random, donors):
    """One entry, at any depth, dropped, repeated, or replaced by junk or by another proof's."""
    if not isinstance(value, dict | list) or not value or random.random() < 0.15:
        return random.choice(JUNK + donors)
    key = random.choice(list(value) if isinstance(value, dict) else range(len(value)))
    copy, chance = value.copy(), random.random()
    if chance < 0.05:
        del copy[key]
    elif chance < 0.1 and isinstance(value, list):
        copy.append(value[key])
    else:
        copy[key] = mutated(value[key], random, donors)
    return copy


@pytest.mark.parametrize("path", VERSION1, ids=stem)
def test_a_mutant_gets_our_own_error_or_proves_a_true_claim(path):
    original, random = load(path), Random(path.stem)
    donors = [load(other)["lower_proof"] for other in RANKS[:4]]
    body = {k: v for k, v in original.items() if k not in ("format", "version", "claim")}
    refused = 0
    for _ in range(40):
        key = random.choice(list(body))
        mutant = original | {key: mutated(body[key], random, donors)}
        try:
            result = verify(json.dumps(mutant))
        except StarkeError:
            refused += 1
            continue
        if key in ("lower", "upper"):
            assert result.lower == original["lower"] or result.lower < original["lower"]
            assert result.upper == original["upper"] or result.upper > original["upper"]
        if original["claim"] == "rank":
            assert_powers_sum_to(mutant["target"], result)
    assert refused > 20


def assert_powers_sum_to(target, result):
    at = np.linspace(0.7, 1.9, len(target["variables"]))
    wanted = sum(float(Fraction(c)) * np.prod(at**exponent) for exponent, c in target["terms"])
    degree = sum(target["terms"][0][0])
    terms = [
        complex(power["weight"]) * (at @ list(map(complex, power["point"]))) ** degree
        for power in result.to_json()["powers"]
    ]
    assert len(terms) <= result.upper
    assert abs(sum(terms) - wanted) < 1e-12 * sum(map(abs, terms))


@pytest.fixture(scope="module")
def donors():
    return [checked(load(path)).certificate.lower_proof for path in RANKS]


@pytest.mark.parametrize("path", RANKS, ids=stem)
def test_a_borrowed_proof_never_lifts_a_bound_past_the_known_rank(path, donors):
    """The rules are asked directly: `verify` refuses any bound above the decomposition's size."""
    original, accepted = checked(load(path)).certificate, 0
    # A real decomposition bounds both ranks, and a complex one only its own.
    for real in {original.field == "real", False}:
        problem = RankProblem(original.target.form(), real)
        for donor in donors:
            with suppress(CertificateError, InputError):
                bound = check_lower(problem, donor)
                assert bound.value <= original.upper
                accepted += 1
    assert accepted


def test_the_command_prints_the_claim_or_the_reason(starke, tmp_path):
    starke("rank", "x^2*y", "--certificate", "proof.json")
    verified = starke("verify", "proof.json")
    assert verified.output.startswith("Verified: The real Waring rank of x^2*y is exactly 3.\n")
    (tmp_path / "proof.json").write_text(json.dumps(load(tmp_path / "proof.json") | {"upper": 2}))
    rejected = starke("verify", "proof.json", "--json")
    assert (rejected.exit_code, json.loads(rejected.output)["verified"]) == (1, False)


@pytest.mark.parametrize(
    ("key", "repeated"),
    [('"lower"', '"lower": 9'), ('"size"', '"size": 2'), ('"weight"', r'"w\u0065ight": "7"')],
)
def test_a_repeated_key_is_refused_at_any_depth(key, repeated):
    text = json.dumps(load(VERSION1[0].with_stem("rank-sylvester")))
    with pytest.raises(InputError, match=f"the key '{key[1:-1]}' is repeated"):
        verify(text.replace(key, f"{repeated}, {key}", 1))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("{", "not JSON"),
        ('{"lower": 1}', "not a certificate"),
        ('{"format": "starke-certificate", "version": 3}', "version 3"),
        ('{"a":' + "[" * 100_000, "not JSON"),
    ],
    ids=["cut", "other", "newer", "deep"],
)
def test_what_is_no_certificate_is_bad_input(text, cause):
    with pytest.raises(InputError, match=cause):
        verify(text)
