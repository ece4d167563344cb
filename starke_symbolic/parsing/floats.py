"""Whole arrays of doubles as exact rationals: each is the shortest decimal that prints it."""

from typing import Any

import msgspec
import numpy as np
from flint import fmpq, fmpz
from numpy.typing import NDArray

from starke_symbolic.algebra.matrices import Rows

Floats = NDArray[np.float64]

BLOCK_ENTRIES = 100_000


def exact_floats(values: Floats) -> list[fmpq]:
    """What `from_python` gives for each finite entry, several times quicker."""
    flat, found = values.ravel(), []
    for start in range(0, len(flat), BLOCK_ENTRIES):
        digits, shifts = _decimals(flat[start : start + BLOCK_ENTRIES])
        found += (_powers(fmpq(1, 10), shifts) * digits).tolist()
    return found


def exact_rows(values: Floats) -> Rows:
    entries, width = exact_floats(values), values.shape[1]
    return tuple(tuple(entries[i * width : (i + 1) * width]) for i in range(len(values)))


def over_one_unit(values: Floats) -> tuple[NDArray[Any], fmpz]:
    """The entries, of which there are some, as integers over one power of 10; and that power."""
    digits, shifts = _decimals(values.ravel())
    most = max(int(shifts.max()), 0)
    return (_powers(fmpz(10), most - shifts) * digits).reshape(values.shape), fmpz(10) ** most


def _decimals(values: Floats) -> tuple[NDArray[Any], NDArray[Any]]:
    """Python integers m, and shifts s, for which the values are m/10ˢ."""
    # The JSON encoder prints the same digits as repr, in a tenth of the time.
    texts = np.array(msgspec.json.encode(values.tolist())[1:-1].split(b","))
    mantissas, _, powers = np.strings.partition(texts, b"e")
    wholes, _, fractions = np.strings.partition(mantissas, b".")
    shifts = np.strings.str_len(fractions)
    shifts[powers != b""] -= powers[powers != b""].astype(int)
    return np.array(list(map(int, np.strings.add(wholes, fractions).tolist())), object), shifts


def _powers(base: fmpq | fmpz, exponents: NDArray[Any]) -> NDArray[Any]:
    distinct, places = np.unique(exponents, return_inverse=True)
    return np.array([base**exponent for exponent in distinct.tolist()], object)[places]
