"""What LaTeX and other programs put round a formula.

Every rewriting here keeps the length of the text, so that a message names the column as typed.
"""

import re
import warnings

from lark import Token, UnexpectedCharacters

from starke_symbolic import limits
from starke_symbolic.errors import InputError, InputWarning

_SIZE = r"\\(?:left|right|[Bb]igg?[lr]?)"
_BREAKS = r"(?:(?:\\\\|&|\\q?quad|\\nonumber)\s*){1,6}"
_REWRITTEN = [
    (rf"{_BREAKS}(?=[-+])", ""),
    (rf"([-+])\s*{_BREAKS}", r"\1"),
    (r"\\,\.\\,|\\(?:cdot|times|ast)(?![A-Za-z])", "*"),
    (rf"(?<!\\)\\[,;:! ]|{_SIZE}\.|\\(?:display|text)style|(?<=\S)~(?=\S)", ""),
    (rf"{_SIZE}(?:[(\[]|\\\{{)|\\\{{", "("),
    (rf"{_SIZE}(?:[)\]]|\\\}})|\\\}}", ")"),
    (r"\\exp\s*\(", "exp("),
    (r"\\[dt]?frac\s*([0-9])\s*([0-9])", r"(\1/\2)"),
    (r"(\^(?:\{[0-9]+\}|[0-9]+))(_(?:\{[^{}]*\}|[0-9]+|[A-Za-z]))", r"\2\1"),
]
_REFUSED = [
    (
        r"[\a\b\v]|\frac|\t(?:imes|heta|au|frac|ext|ilde)|\r(?:ight|ho)",
        "a backslash was lost here; in Python, write LaTeX as a raw string, r'…'",
    ),
    (
        r"(?<![\w^.])[0-9]+\s*\\[dt]?frac\s*(?:\{[0-9]+\}|[0-9])\s*(?:\{[0-9]+\}|[0-9])",
        "is this a mixed number or a product? Put + or * before the fraction",
    ),
    (
        r"(?<=[\w}])(?<!\\frac)(?<!\\sqrt)(?<!_)\{\\left\((?=[^{}]* \\right\)\})",
        "this is the argument of a function, and none is allowed here",
    ),
]
_COMMENT = r"#[^\n]*"
_WRAPPERS = [
    # Macaulay2 rules a line under each row of a long result.
    (r"(?m)^[ \t]*-{4,}[ \t\r]*$", ""),
    (r"(?s)\A(\s*)(\$\$?)(.*?)[.,]?\2\s*\Z", r"\1\3"),
    (r"(?s)\A(\s*)\\[\[(](.*?)[.,]?\\[\])]\s*\Z", r"\1\2"),
    (r"\\(?:begin|end)\{(?:equation|align|aligned|split|multline|dmath)\*?\}", ""),
    (r"\A\s*(?:\w+\s*:|(?:poly\s+\w+|o[0-9]+|[fFgGpPqQ](?:\([\w\s,]*\))?)\s*&?)=", ""),
    (r"[;:](?=\s*\Z)", ""),
]
_SQRT = re.compile(r"(?<![\w\\])[Ss]qrt\[([^][]*)\]")
"""As Mathematica prints it. Of nested ones, this is the innermost."""
_POLY = re.compile(
    r"\s*(?:Poly\(|\\operatorname\{Poly\}\{\\left\()(.*), "
    r"domain=(?:'(?:ZZ|QQ|RR|EX|QQ<[^']*>)'\)|(?:\\mathbb\{[ZQR]\}|EX) \\right\)\})\s*",
    re.DOTALL,
)


def fault(place: Token | UnexpectedCharacters | None, cause: str) -> InputError:
    if place is None:
        return InputError(cause)
    line = f"line {place.line}, " if place.line != 1 else ""
    return InputError(f"{line}column {place.column}: {cause}")


def note(reading: str) -> None:
    """Say which of two readings was taken."""
    warnings.warn(reading, InputWarning, stacklevel=2)


def unwrapped(text: str) -> tuple[str, list[str] | None]:
    """A polynomial without its $…$, "f :=" or ";"; and its generators, if it is sympy's Poly."""
    raised = re.match(r"(?:[ \r]*\n)*( +)[0-9][0-9 \r]*\n(.+)", text)
    if raised and raised[2].strip() and not raised[2][len(raised[1]) :][:1].strip():
        raise InputError(
            "the exponents stand on a line of their own; paste the polynomial as one line, which "
            "`toString` gives in Macaulay2, `lprint` in Maple and `print` in sympy"
        )
    text = _rewritten(text, [(_COMMENT, ""), *_WRAPPERS])
    for _ in range(limits.NESTING.most):
        if not _SQRT.search(text):
            break
        text = _SQRT.sub(r"sqrt(\1)", text)
    if poly := _POLY.fullmatch(text):
        expression, *generators = listed(poly[1], ",")
        return _blank(text[: poly.start(1)]) + expression, [name.strip() for name in generators]
    return text, None


def without_layout(text: str) -> str:
    """With LaTeX's brackets and products as plain ones, and without its spacing."""
    text = _rewritten(text, [(_COMMENT, "")])
    if text.isprintable() and not re.search(r"[\\_&]", text):
        return text
    for pattern, cause in _REFUSED:
        if found := re.search(pattern, text):
            before = text[: found.start()]
            line, column = before.count("\n") + 1, len(before) - before.rfind("\n")
            raise fault(Token("TEXT", found[0], None, line, column), cause)
    return _rewritten(text, _REWRITTEN)


def listed(text: str, separators: str) -> list[str]:
    """The items of a list, which may hold separators in their brackets, as x[1, 2] does."""
    ends, depth = [-1], 0
    for found in re.finditer(rf"[][(){{}}{separators}]", text):
        depth += (found[0] in "([{") - (found[0] in ")]}")
        if depth <= 0 and found[0] not in ")]}":
            ends.append(found.start())
    items = (text[start + 1 : end] for start, end in zip(ends, [*ends[1:], len(text)], strict=True))
    return list(filter(None, items))


def _rewritten(text: str, rules: list[tuple[str, str]]) -> str:
    for pattern, template in rules:

        def padded(found: re.Match[str], template: str = template) -> str:
            new = found.expand(template)
            return new.rjust(len(found[0])) if new else _blank(found[0])

        text = re.sub(pattern, padded, text)
    return text


def _blank(text: str) -> str:
    return re.sub(r"[^\n]", " ", text)
