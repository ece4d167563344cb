"""A file that the user names. It is read once, since it may be a pipe, and known by its content."""

import os
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

from starke_symbolic.parsing.files.number_styles import is_numeric
from starke_symbolic.parsing.files.whole import NOT_TEXT, FilePath, read_text
from starke_symbolic.parsing.scalars import is_decimal

FileKind = Literal["table", "JSON", "LIBSVM model", "LIBSVM data", "polynomial"]

JSON_START = re.compile(r'\s*(?:\[\s*)?\{\s*"|\s*\[\s*\[[-\s0-9]')

_SUFFIXES = (".txt", ".csv", ".tsv", ".json", ".model", *NOT_TEXT)
_ONLY_A_PATH = re.compile(r"[\w.~-]*(?:/[A-Za-z_][\w.-]{2,})+")
"""Such as models/svm, which is no polynomial."""
_SPARSE_ROW = re.compile(r"^[^\S\n]*[^\s,;\"#]+[^\S\n]+(?:qid|[0-9]+):", re.MULTILINE)
_INDICES = re.compile(r"[(\[{][0-9, ]*[)\]}]")
_WORDS = re.compile(r"[\w \"'.]*")
_ROW_NAME = re.compile(r'^(?:"[^"]*"|\w+) +(?=[-+]?[0-9.])')
_SAMPLED_CHARACTERS = 200_000


@dataclass(frozen=True)
class InputFile:
    path: str

    @staticmethod
    def of(path: FilePath) -> "InputFile":
        return path if isinstance(path, InputFile) else InputFile(os.fspath(path))

    def __fspath__(self) -> str:
        return self.path

    def __str__(self) -> str:
        return "standard input" if self.path == "-" else self.path

    @cached_property
    def text(self) -> str:
        return read_text(self.path)

    @cached_property
    def kind(self) -> FileKind:
        suffix = Path(self.path).suffix.lower()
        if suffix in (".csv", ".tsv"):
            return "table"
        if suffix == ".model" or re.match(r"\s*svm_type\s", self.text):
            return "LIBSVM model"
        if suffix == ".json" or JSON_START.match(self.text):
            return "JSON"
        if _SPARSE_ROW.search(self.text):
            return "LIBSVM data"
        lines = map(str.strip, self.text[:_SAMPLED_CHARACTERS].split("\n"))
        rows = [line for line in lines if line and not line.startswith("#")]
        return "table" if any(map(_has_fields, rows)) or _is_array(rows) else "polynomial"


def as_file(given: Any) -> Any:
    """An InputFile if a target is given as a path, and otherwise the target as it is."""
    if isinstance(given, os.PathLike) or (isinstance(given, str) and _names_a_file(given)):
        return InputFile.of(given)
    return given


def _names_a_file(text: str) -> bool:
    """A file that happens to be called x does not hide the polynomial x."""
    if text == "-" or text.lower().endswith(_SUFFIXES) or _ONLY_A_PATH.fullmatch(text):
        return True
    return len(text) > 2 and os.path.exists(text) and not os.path.isdir(text)


def _has_fields(line: str) -> bool:
    """Whether separators part it into numbers and words, as they never do a polynomial."""
    fields = re.split(r"[,;|\t]", _INDICES.sub("0", line).rstrip(";"))
    # A sign that stands apart joins two terms.
    numbers = [is_numeric(field) and not re.match(r" *[-+] ", field) for field in fields]
    is_plain = all(n or _WORDS.fullmatch(field) for n, field in zip(numbers, fields, strict=True))
    return len(fields) > 1 and is_plain and any(numbers)


def _is_array(lines: list[str]) -> bool:
    """Several numbers with only spaces between them, perhaps below and after names."""
    body = lines
    if len(lines) > 1 and _WORDS.fullmatch(lines[0]):
        body = [_ROW_NAME.sub("", line) for line in lines[1:1000]]
    # The sample of a long file may end inside a number, so only its start is looked at.
    words = " ".join(body).split()[:1000]
    numbers = all(is_decimal(word) or word.lstrip("-") in ("nan", "inf") for word in words)
    return numbers and (len(words) > 1 or len(lines) > 1)
