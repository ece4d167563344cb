"""A target, and perhaps its learner, as JSON. docs/files.md is the specification."""

import json
import re
from collections.abc import Sequence
from typing import Any, cast

import msgspec
from msgspec import Struct
from msgspec.structs import asdict

from starke_symbolic.errors import InputError
from starke_symbolic.learners.targets import Expansion
from starke_symbolic.parsing.arrays import read_points
from starke_symbolic.parsing.expressions import Expression
from starke_symbolic.parsing.files.columns import match_columns
from starke_symbolic.parsing.files.inputs import InputFile, as_file
from starke_symbolic.parsing.learners import LearnerOptions, whole_number
from starke_symbolic.parsing.text import names
from starke_symbolic.parsing.text.polynomials import ExactReader, read_rational
from starke_symbolic.proof.kernel.encoding import distinct_keys

FORMAT, VERSION = "starke-target", "1"

# Numbers stay text until they are read exactly, whether or not the file puts them in quotes.
Numeral = str


_Learner = msgspec.defstruct(
    "_Learner",
    [
        (name, (bool if name == "bias" else str) | None, None)
        for name in LearnerOptions.__annotations__
    ],
    forbid_unknown_fields=True,
)


class _File(Struct, forbid_unknown_fields=True):
    format: str
    version: Numeral
    variables: list[str] | None = None
    polynomial: str | None = None
    points: list[list[Numeral]] | None = None
    weights: list[Numeral] | None = None
    intercept: Numeral | None = None
    learner: _Learner | None = None  # type: ignore[valid-type]


class TargetFile:
    """Its learner is read first, since a parameter there decides how the rest is read."""

    def __init__(self, file: InputFile) -> None:
        self._file, text = file, file.text
        try:
            self._entries = _decoded(text)
            self.options = _options(self._entries)
        except InputError as error:
            raise error.at(file) from None

    def content(self, variables: Sequence[str] | None, read: ExactReader) -> Expression | Expansion:
        try:
            return _content(self._entries, variables, read)
        except InputError as error:
            raise error.at(self._file) from None


def as_target_file(given: Any) -> Any:
    """As `as_file`, but JSON is decoded."""
    given = as_file(given)
    return TargetFile(given) if isinstance(given, InputFile) and given.kind == "JSON" else given


def _options(file: _File) -> LearnerOptions:
    options = asdict(file.learner or _Learner())
    for key in ("degree", "norm"):
        options[key] = None if options[key] is None else whole_number(key, options[key], 1)
    if options["goal"] == "vector":
        # Version 1 of the format has both spellings.
        options["goal"] = "target"
    return cast(LearnerOptions, {k: v for k, v in options.items() if v is not None})


def _content(
    file: _File, variables: Sequence[str] | None, read: ExactReader
) -> Expression | Expansion:
    stated = None if file.variables is None else names.declared(file.variables)
    if (file.polynomial is None) == (file.points is None):
        raise InputError('the file needs either "polynomial" or "points"')
    if file.polynomial is None:
        own = read_points(file.points, file.weights, stated or variables)
        found, order = match_columns("the target", own.variables, len(own.variables), variables)
        points = tuple(tuple(point[j] for j in order) for point in own.points)
        bias = read_rational(file.intercept or 0, "intercept")
        return Expansion(found, points, own.weights, bias)
    if file.weights is not None or file.intercept is not None:
        raise InputError('"weights" and "intercept" go with "points", not with "polynomial"')
    listed = stated if variables is None else variables
    return read.polynomial(file.polynomial, listed, stored=True)


def _decoded(text: str) -> _File:
    try:
        entries = json.loads(
            text,
            parse_float=str,
            parse_int=str,
            parse_constant=str,
            object_pairs_hook=distinct_keys,
        )
    except (json.JSONDecodeError, RecursionError) as error:
        raise InputError(f"not JSON: {error}") from None
    if not isinstance(entries, dict) or entries.get("format") != FORMAT or "version" not in entries:
        raise InputError(f'not a target file: it lacks "format": "{FORMAT}", "version": {VERSION}')
    if entries["version"] not in (VERSION, f"{VERSION}.0"):
        raise InputError(
            f"the file has format version {str(entries['version'])[:40]}, and this release reads "
            f"version {VERSION}"
        )
    try:
        return msgspec.convert(entries, _File, strict=False)
    except (msgspec.ValidationError, UnicodeError) as error:
        # msgspec sees every number as a string, and the user must not be told so.
        cause = re.sub(r"`str( \| null)?`", "a number or text", str(error))
        raise InputError(re.sub(r"`bool( \| null)?`", "true or false", cause)) from None
