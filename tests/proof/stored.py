"""Stored certificates, and changes to them. Never edit a fixture: every later release opens it."""

import json
from copy import deepcopy
from fractions import Fraction
from functools import cache, reduce
from operator import getitem
from pathlib import Path

from starke_symbolic.certificates.reading import read_theorem
from starke_symbolic.proof.kernel.encoding import encode

FIXTURES = Path(__file__).parent.parent / "fixtures"
VERSION1 = sorted((FIXTURES / "version1").glob("*.json"))
VERSION2 = sorted((FIXTURES / "version2" / "tags").glob("*.json"))


def load(path):
    return json.loads(path.read_text("utf-8"))


def stem(path):
    return path.stem


def version1(name):
    return load(FIXTURES / "version1" / f"{name}.json")


def checked(certificate):
    return read_theorem(json.dumps(certificate))


@cache
def migrated(name):
    """A stored certificate of version 1, as this release writes it."""
    return json.loads(encode(checked(version1(name)).certificate))


def tags_in(value):
    if isinstance(value, list):
        return set().union(*map(tags_in, value))
    if not isinstance(value, dict):
        return set()
    own = {value[key] for key in ("claim", "rule", "kind") if key in value}
    return own | tags_in(list(value.values()))


def edited(certificate, edits):
    """Each edit has a path such as `evidence.examples.0.x`, and the value to put there."""
    certificate = deepcopy(certificate)
    for path, value in edits.items():
        *parents, key = (int(part) if part.isdigit() else part for part in path.split("."))
        reduce(getitem, parents, certificate)[key] = deepcopy(value)
    return certificate


def changes(value, path=()):
    """The value with one number changed, or one list shortened, and the path to it."""
    if isinstance(value, dict):
        for key in sorted(value.keys() - {"version", "variables"}):
            yield from ((p, value | {key: v}) for p, v in changes(value[key], (*path, key)))
    elif isinstance(value, list):
        if value:
            yield path, value[:-1]
        for i, item in enumerate(value):
            yield from ((p, [*value[:i], v, *value[i + 1 :]]) for p, v in changes(item, path))
    elif type(value) is int:
        yield path, value + 1
    elif isinstance(value, str) and value[-1:].isdigit() and value.lstrip("~-")[0].isdigit():
        mark = "~" if value.startswith("~") else ""
        yield path, mark + str(Fraction(value.lstrip("~")) + Fraction(1, 7))
