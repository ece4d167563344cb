"""What any written proof may name: the certificate, the symbol of a form, and typeset objects."""

from collections.abc import Iterable, Sequence
from operator import itemgetter
from typing import Any

from flint import fmpq, fmpq_mpoly

from starke_symbolic.algebra.domains import Scalar, quotient
from starke_symbolic.algebra.forms import Form, terms_of
from starke_symbolic.algebra.monomials import Exponent
from starke_symbolic.algebra.numbers import Algebraic
from starke_symbolic.learners.targets import Polynomial
from starke_symbolic.proof.kernel.ranks.problem import RankProblem
from starke_symbolic.render.page import Math, Matrix, Name, Page, PageFormula, lowered
from starke_symbolic.render.words import Objects


class Symbol(Math):
    """What a proof calls a form."""

    problem: RankProblem


def certificate(at: Objects) -> Any:
    return at.page.certificate


def learner(at: Objects) -> Any:
    return getattr(at.page.certificate, "learner", None)


def examples(at: Objects) -> Any:
    return at.page.findings.examples


def F(at: Objects) -> Symbol:
    """The step's form. One that has no symbol yet is written out first."""
    return symbol_of(at.page, at.problem)


def first_form(at: Objects) -> Symbol | None:
    """The form that the claim or the case is about, if it has one."""
    return next((symbol for _, symbol in at.page.named), None)


def form(at: Objects) -> Any:
    return at.F.problem.form


def known_symbol(page: Page, problem: RankProblem) -> Symbol | None:
    return next((symbol for named, symbol in page.named if named == problem), None)


def new_symbol(page: Page, problem: RankProblem) -> Symbol:
    """The next symbol. The phrase `form` then says what it stands for."""
    symbol = Symbol(f"F_{len(page.named)}" if page.named else "F")
    symbol.problem = problem
    page.named.append((problem, symbol))
    return symbol


def symbol_of(page: Page, problem: RankProblem) -> Symbol:
    symbol = known_symbol(page, problem)
    if symbol is None:
        symbol = new_symbol(page, problem)
        page.use("unnamed_form", F=symbol)
    return symbol


def math(value: object) -> Math:
    """For a number or a formula that the package itself wrote as text."""
    return Math(value)


def names(variables: Iterable[str]) -> tuple[Name, ...]:
    return tuple(map(Name, variables))


def coordinates(indices: Iterable[int]) -> tuple[Math, ...]:
    return tuple(Math(f"z_{i + 1}") for i in indices)


def vector(entries: Iterable[Any]) -> tuple[Any, ...]:
    return tuple(entries)


def matrix(rows: Sequence[Sequence[Any]]) -> Matrix:
    return Matrix(rows)


def polynomial(form: Form | fmpq_mpoly, names: Sequence[str] = ()) -> Any:
    """In z₁, z₂, …, which no name of the user's can clash with."""
    terms = form.terms if isinstance(form, Form) else terms_of(form)
    width = form.dimension if isinstance(form, Form) else form.context().nvars()
    return sum_of(terms, tuple(names) or _coordinates(width))


def monomials(exponents: Iterable[Exponent]) -> tuple[Any, ...]:
    return tuple(Polynomial(_coordinates(len(e)), ((e, fmpq(1)),)) for e in exponents)


def in_t(coefficients: Iterable[fmpq]) -> Polynomial:
    terms = [((power,), c) for power, c in enumerate(coefficients) if c]
    return Polynomial(("t",), tuple(reversed(terms)))


def each_in_t(polynomials: Iterable[Iterable[fmpq]]) -> tuple[Polynomial, ...]:
    return tuple(map(in_t, polynomials))


def in_tau(coefficients: Iterable[fmpq]) -> Any:
    return sum_of((((power,), c) for power, c in enumerate(coefficients)), ("τ",))


def sum_of(terms: Iterable[tuple[Exponent, Scalar]], names: tuple[str, ...]) -> Any:
    """A polynomial whose coefficients lie in any field."""
    ordered = sorted(filter(itemgetter(1), terms), key=lambda t: (sum(t[0]), t[0]), reverse=True)
    if len(ordered) == 1 and not any(ordered[0][0]):
        return scalar(ordered[0][1])
    rational = Polynomial(names, tuple(term for term in ordered if isinstance(term[1], fmpq)))
    parts: list[Any] = [rational] if rational.terms else []
    for exponent, c in ordered:
        if not isinstance(c, fmpq):
            parts += [Math(" + (" if parts else "("), scalar(c), Math(")")]
            if any(exponent):
                parts += [Math("·"), Polynomial(names, ((exponent, fmpq(1)),))]
    return PageFormula(parts) if len(parts) > 1 else rational


def scalar(value: Scalar) -> Any:
    """As a function of τ, the generator of its field, unless a square root gives it."""
    if isinstance(value, fmpq | int) or is_quadratic(value):
        return value
    top, below = quotient(value)
    if below.is_one():
        return in_tau(top.coeffs())
    return PageFormula(
        [Math("("), in_tau(top.coeffs()), Math(")/("), in_tau(below.coeffs()), Math(")")]
    )


def is_quadratic(number: Scalar) -> bool:
    return isinstance(number, Algebraic) and len(number.root.polynomial) == 3


def _coordinates(count: int) -> tuple[str, ...]:
    return tuple(f"z{lowered(i + 1)}" for i in range(count))
