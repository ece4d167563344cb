"""Certificates as JSON. docs/certificates.md is the specification."""

import json
import re
from typing import Any, get_type_hints

import msgspec
from flint import fmpq, fmpq_poly

from starke_symbolic import limits
from starke_symbolic.algebra.numbers import Algebraic, Number, algebraic
from starke_symbolic.errors import CertificateError, InputError, LimitError
from starke_symbolic.learners.targets import Coefficient
from starke_symbolic.proof.kernel.header import FORMAT, VERSION, Header
from starke_symbolic.proof.kernel.reasons import require
from starke_symbolic.proof.kernel.tags import CLAIMS, theorem
from starke_symbolic.proof.kernel.written import read_operation, write

_RATIONAL = re.compile(r"-?[0-9]+(/0*[1-9][0-9]*)?")


def to_plain(value: Any) -> Any:
    """Structs as dictionaries, and rationals as strings."""
    return msgspec.to_builtins(value, enc_hook=write)


def from_plain(value: Any, kind: Any) -> Any:
    """The inverse of `to_plain`. Raises msgspec.ValidationError, or LimitError."""
    try:
        return msgspec.convert(value, kind, dec_hook=_number)
    except msgspec.ValidationError as error:
        if isinstance(error.__cause__, LimitError):
            raise error.__cause__ from None
        raise


def distinct_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """For `json.loads`. Of a repeated key, a person reads the first and a parser the last."""
    entries: dict[str, Any] = {}
    for key, value in pairs:
        if key in entries:
            raise InputError(f"the key {key[:40]!r} is repeated")
        entries[key] = value
    return entries


def encode(certificate: Header) -> str:
    """One top-level key a line, so that the claim can be read at a glance."""
    entries = {"format": FORMAT, "version": VERSION} | to_plain(certificate)
    lines = [f'  "{key}": {msgspec.json.encode(value).decode()}' for key, value in entries.items()]
    return "{\n" + ",\n".join(lines) + "\n}\n"


def entries_of(text: str) -> dict[str, Any]:
    """The JSON object of a certificate of any version."""
    try:
        entries = msgspec.json.decode(text)
        json.loads(text, parse_int=str, object_pairs_hook=distinct_keys)
    except (msgspec.DecodeError, RecursionError, UnicodeError) as error:
        raise InputError(f"not a certificate, because it is not JSON: {error}") from None
    if not isinstance(entries, dict) or entries.get("format") != FORMAT:
        raise InputError(f'not a certificate: it lacks "format": "{FORMAT}"')
    return entries


def decode(entries: dict[str, Any]) -> Header:
    claim = entries.get("claim")
    require(
        isinstance(claim, str) and claim in CLAIMS,
        f'the certificate is malformed: its "claim" is none of {", ".join(CLAIMS)}',
    )
    certificate: Header = read_part(entries, claim_type(str(claim)))
    return certificate


def claim_type(tag: str) -> Any:
    return get_type_hints(theorem(tag))["certificate"]


def read_part(value: Any, kind: Any) -> Any:
    try:
        return from_plain(value, kind)
    except (msgspec.ValidationError, RecursionError) as error:
        raise CertificateError(f"the certificate is malformed: {error}") from None


def _algebraic(given: Algebraic, *, may_be_complex: bool) -> Number:
    from starke_symbolic.algebra.number_fields import is_valid  # Most certificates need none.

    limits.NUMBER_FIELD.enforce(len(given.root.polynomial) - 1)
    if not is_valid(given.root) or not (may_be_complex or given.root.is_real):
        raise ValueError("Expected a root of an irreducible polynomial with coprime coefficients")
    return algebraic(given.root, fmpq_poly(list(given.coefficients)))


def _number(kind: type, text: Any, depth: int = 0) -> Number:
    if kind is not fmpq and isinstance(text, dict):
        return _algebraic(from_plain(text, Algebraic), may_be_complex=kind is Coefficient)
    if kind not in (fmpq, Coefficient) and isinstance(text, list) and text:
        limits.NESTING.enforce(depth)
        return read_operation(text[0], [_number(kind, each, depth + 1) for each in text[1:]])
    if not isinstance(text, str) or not _RATIONAL.fullmatch(text):
        raise ValueError('Expected a rational number in a string, such as "-3/4"')
    limits.CERTIFICATE_DIGITS.enforce(len(text))
    return fmpq(text)
