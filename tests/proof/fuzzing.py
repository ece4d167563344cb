"""Damaged certificates, and what the reader owes each: a verdict, or an error of our own."""

import json
from collections import defaultdict
from math import inf

from starke_symbolic import StarkeError, verify
from tests.proof.stored import edited

INTEGERS = [0, 1, -1, 2, 3, 7, 60, 499, 10**9, -(10**9), 2**63, 10**30]
RATIONALS = [
    "0",
    "1",
    "-1",
    "2",
    "1/2",
    "-7/3",
    "1000000",
    "9" * 400,
    "-" + "9" * 30,
    "1/" + "9" * 400,
]
FORMULAS = [
    ["exp", "1"],
    ["exp", "-" + "9" * 30],
    ["power", "2", "1/2"],
    ["dot"],
    ["dot", "1", "1"],
]
JUNK = [None, True, 0.5, "", "1/0", "x", "\ud800", [], {}, [[]], [[], []], 0, "0", *FORMULAS]
SUBJECT = ("claim", "target", "learner", "pool", "field", "taught", "plan", "rate", "family")
"""The keys that say what the bounds are about."""


def places(value, path=()):
    """Every entry at any depth. Of a long list, only the ends."""
    if isinstance(value, dict | list):
        keys = list(value) if isinstance(value, dict) else list(range(len(value)))
        for key in keys if isinstance(value, dict) or len(keys) < 4 else keys[:2] + keys[-1:]:
            yield (*path, key), value[key]
            yield from places(value[key], (*path, key))


class Fuzzer:
    """Most changes keep an entry's type, or take it from another certificate, to get far in."""

    def __init__(self, certificates):
        self.donors, self.keys = defaultdict(list), defaultdict(set)
        for certificate in certificates:
            for path, value in places(certificate):
                if isinstance(path[-1], str) and len(json.dumps(value)) < 1000:
                    self.donors[path[-1]].append(value)
                    self.keys[path[-2:-1]].add(path[-1])

    def damaged(self, certificate, random):
        for _ in range(random.choice([1, 1, 2, 3])):
            entries = [
                each for each in places(certificate) if each[0][0] not in ("format", "version")
            ]
            (path, value), *_ = random.choices(entries, [1 / len(path) for path, _ in entries])
            change = {".".join(map(str, path)): self._other(path[-1], value, random)}
            certificate = edited(certificate, change)
        return certificate

    def _other(self, key, value, random):
        chance = random.random()
        if chance < 0.08 or not isinstance(value, int | str | list | dict):
            return random.choice(JUNK)
        is_word = isinstance(value, str) and not value[-1:].isdigit()
        if self.donors[key] and (chance < 0.5 or is_word):
            return random.choice(self.donors[key])
        if isinstance(value, int):
            return not value if isinstance(value, bool) else random.choice([value + 1, *INTEGERS])
        if isinstance(value, str):
            return random.choice(RATIONALS)
        if isinstance(value, list):
            return random.choice([[], value[1:], value[::-1], value + value[:1], value * 2])
        name = random.choice(sorted({*value, *self.keys[key,]} or {"x"}))
        if name in value:
            return {own: entry for own, entry in value.items() if own != name}
        return value | {name: random.choice(self.donors[name] or JUNK)}


def is_accepted(damaged, original):
    """Bounds that are accepted for the same subject must leave room for the original's."""
    try:
        result = verify(json.dumps(damaged))
        assert result.claim
    except StarkeError as error:
        assert str(error)
        return False
    if "lower" in original and all(damaged.get(key) == original.get(key) for key in SUBJECT):
        lowers, uppers = (
            [inf if each[key] is None else each[key] for each in (damaged, original)]
            for key in ("lower", "upper")
        )
        assert max(lowers) <= min(uppers)
    return True
