"""A target, from any of the things that a user may give."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from starke_symbolic.errors import InputError
from starke_symbolic.formats import names
from starke_symbolic.formats.files import FilePath, read_text
from starke_symbolic.formats.polynomials import read_polynomial
from starke_symbolic.model.targets import Expansion, Polynomial, Target

_SUFFIXES = (".txt", ".csv", ".tsv", ".json", ".model")


def read_target(
    given: Any, variables: str | Sequence[object] | None = None, weights: Any = None
) -> Target:
    listed = None if variables is None else names.declared(variables)
    if isinstance(given, Polynomial | Expansion):
        target = given
    elif isinstance(given, os.PathLike) or (isinstance(given, str) and _names_a_file(given)):
        target = _read_file(given, listed)
    elif isinstance(given, str | int):
        target = read_polynomial(str(given), listed)
    elif "sympy" in sys.modules and isinstance(
        given, sys.modules["sympy"].Expr | sys.modules["sympy"].Poly
    ):
        from starke_symbolic.formats.sympy_input import read_expression

        target = read_expression(given, listed)
    elif isinstance(given, Sequence) or hasattr(given, "__array__"):
        from starke_symbolic.formats.points import read_points

        return read_points(given, weights, listed)
    else:
        raise InputError(
            "a target is a polynomial (text or sympy), a file, or an array of points, "
            f"not {type(given).__name__}"
        )
    if weights is not None:
        raise InputError("weights go with an array of points, and this target is not one")
    return target


def _names_a_file(text: str) -> bool:
    """A file that happens to be called x does not hide the polynomial x."""
    return text.lower().endswith(_SUFFIXES) or (len(text) > 2 and os.path.isfile(text))


def _read_file(path: FilePath, variables: Sequence[str] | None) -> Target:
    if Path(path).suffix.lower() in (".csv", ".tsv"):
        from starke_symbolic.formats.points import read_points_file

        return read_points_file(path, variables)
    text = read_text(path)
    try:
        return read_polynomial(text, variables)
    except InputError as error:
        raise type(error)(f"{path}: {error}") from None
