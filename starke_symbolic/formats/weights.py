"""A perceptron's weights."""

from typing import Any

from starke_symbolic import limits
from starke_symbolic.algebra.matrices import Vector
from starke_symbolic.errors import InputError
from starke_symbolic.formats.points import read_vector


def read_weights(given: Any, what: str, length: int | None = None) -> Vector:
    if isinstance(given, str):
        bare = given.strip()
        bare = bare[1:-1] if "," in bare and bare[0] + bare[-1] in ("()", "[]") else bare
        given = [entry.strip() for entry in bare.split(",")]
    vector = read_vector(given, what)
    limits.VARIABLES.enforce(len(vector))
    if not vector:
        raise InputError(f"{what} has no entries")
    if length not in (None, len(vector)):
        raise InputError(f"{what} has length {len(vector)}, and must have length {length}")
    return vector
