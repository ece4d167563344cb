"""Any file gives a verdict, or an error of our own. benchmarks/fuzz_reader.py tries many more."""

import json
from random import Random

import pytest

from starke_symbolic import InputError, StarkeError, verify
from starke_symbolic.certificates.reading import read_theorem
from tests.proof.fuzzing import Fuzzer, is_accepted
from tests.proof.stored import VERSION1, migrated, version1


@pytest.mark.parametrize("version", [version1, migrated])
def test_a_damaged_certificate_gets_a_verdict(version):
    originals = [version(path.stem) for path in VERSION1]
    fuzzer, random = Fuzzer(originals), Random(0)
    verdicts = [is_accepted(fuzzer.damaged(each, random), each) for each in originals * 6]
    assert 0 < sum(verdicts) < len(verdicts) / 2


@pytest.mark.parametrize(
    ("key", "repeated"),
    [('"lower"', '"lower": 9'), ('"size"', '"size": 2'), ('"weight"', r'"w\u0065ight": "7"')],
)
def test_a_repeated_key_is_refused_at_any_depth(key, repeated):
    text = json.dumps(version1("rank-sylvester"))
    with pytest.raises(InputError, match=f"the key '{key[1:-1]}' is repeated"):
        verify(text.replace(key, f"{repeated}, {key}", 1))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("{", "not JSON"),
        ("[]", "not a certificate"),
        ('{"version": 2}', "not a certificate"),
        ('{"lower": 1}', "not a certificate"),
        ('{"format": "starke-certificate", "version": 3}', "version 3"),
        ('{"a":' + "[" * 100_000, "not JSON"),
    ],
    ids=["cut", "list", "bare", "other", "newer", "deep"],
)
def test_what_is_no_certificate_is_bad_input(text, cause):
    with pytest.raises(InputError, match=cause):
        read_theorem(text)


@pytest.mark.parametrize("name", ["rank-sylvester", "teach-classes", "check-ridge", "family-teach"])
@pytest.mark.parametrize(
    "entry",
    [
        *("[" * depth + "]" * depth for depth in (400, 600, 900)),
        *('{"proof":' * depth + "{}" + "}" * depth for depth in (400, 600, 900)),
        *("9" * 4300, "-" + "9" * 4300, "9" * 4301, "1e999", "NaN", '"\\ud800"', '"\\u0000"'),
    ],
    ids=lambda entry: f"{entry[:3]}{len(entry)}",
)
def test_a_deep_or_odd_entry_gets_a_verdict(name, entry):
    for original in (version1(name), migrated(name)):
        for key in original:
            with pytest.raises(StarkeError) as refusal:
                verify(json.dumps(original | {key: "HERE"}).replace('"HERE"', entry))
            assert str(refusal.value)
