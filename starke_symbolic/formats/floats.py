"""Whole arrays of doubles as exact rationals: each is the shortest decimal that prints it."""

import msgspec
import numpy as np
from flint import fmpq, fmpz
from numpy.typing import NDArray

from starke_symbolic.algebra.matrices import Rows

_BLOCK = 100_000


def exact_floats(values: NDArray[np.float64]) -> list[fmpq]:
    """What `from_python` gives for each finite entry, several times quicker."""
    flat = values.ravel()
    return [x for i in range(0, len(flat), _BLOCK) for x in _exact_block(flat[i : i + _BLOCK])]


def exact_rows(values: NDArray[np.float64]) -> Rows:
    entries, width = exact_floats(values), values.shape[1]
    return tuple(tuple(entries[i * width : (i + 1) * width]) for i in range(len(values)))


def _exact_block(values: NDArray[np.float64]) -> list[fmpq]:
    # The JSON encoder prints the same digits as repr, in a tenth of the time.
    texts = np.array(msgspec.json.encode(values.tolist())[1:-1].split(b","))
    mantissas, _, powers = np.strings.partition(texts, b"e")
    wholes, _, fractions = np.strings.partition(mantissas, b".")
    shifts = np.strings.str_len(fractions)
    shifts[powers != b""] -= powers[powers != b""].astype(int)
    digits = map(int, np.strings.add(wholes, fractions).tolist())
    units = {shift: fmpq(1, fmpz(10)) ** shift for shift in np.unique(shifts).tolist()}
    return [units[shift] * number for number, shift in zip(digits, shifts.tolist(), strict=True)]
