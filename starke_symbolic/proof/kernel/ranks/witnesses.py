"""The parts of a decomposition, as a certificate holds them."""

from dataclasses import dataclass

from flint import fmpq
from msgspec import Struct, field

from starke_symbolic.algebra.forms import Terms
from starke_symbolic.algebra.matrices import Rows, Vector
from starke_symbolic.algebra.numbers import Number
from starke_symbolic.learners.targets import Coefficient


class _Witness(
    Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True, tag_field="kind"
):
    pass


class RationalTerm(_Witness, frozen=True, tag="rational"):
    weight: fmpq
    point: Vector


class RootTerms(_Witness, frozen=True, tag="roots"):
    """A term at each root of an irreducible polynomial. Coefficients ascend from t⁰."""

    polynomial: Vector
    weight: Vector
    point: Rows
    over_derivative: bool = False
    """Whether each weight is to be divided by the polynomial's derivative at its root."""


class BoxTerms(_Witness, frozen=True, tag="box"):
    """Terms whose points are the only solution, near a centre, of the equations for a summand."""

    basis: Rows
    """The points below are coordinates in this basis."""
    summand: Terms
    weights: Vector
    centre: Rows
    free: tuple[int, ...]
    radius: fmpq
    imaginary: Rows = ()
    shares: Vector = field(default=(), name="loads")
    """The exact value of αᵢθ(xᵢ) for the first few terms, as further equations."""


class ScaledTerms(_Witness, frozen=True, tag="scaled"):
    """Weights and coordinates are polynomials in one root t. Coefficients ascend from t⁰."""

    basis: Rows
    squares: Vector
    """Coordinate i is multiplied by the square root of squaresᵢ, and then read in the basis."""
    polynomial: Vector
    root: int
    """The real roots come first, in ascending order, from number 0."""
    weights: Rows
    points: tuple[Rows, ...]


class Congruence(_Witness, frozen=True, tag="congruence"):
    """A square for each direction. It comes last, and gives what the other witnesses leave."""

    directions: Rows


QuotientRows = Rows
"""A polynomial in the generator of the target's field, and perhaps a second that divides it."""


class FieldTerms(_Witness, frozen=True, tag="field"):
    """As `RootTerms` with `over_derivative`, for a monic polynomial over the target's field."""

    polynomial: tuple[QuotientRows, ...]
    weight: tuple[QuotientRows, ...]
    point: tuple[tuple[QuotientRows, ...], ...]


class Multiple(_Witness, frozen=True, tag="multiple"):
    """The terms of a rational form, each times a factor from the target's field."""

    factor: QuotientRows
    summand: Terms
    decomposition: "Decomposition"


class Extension(_Witness, frozen=True, tag="extension"):
    """The only witness, where the terms need a larger number field than the target's."""

    generator: Coefficient
    """That of the target's field, as a number of the larger one."""
    terms: tuple[FieldTerms, ...]


FieldWitness = FieldTerms | Multiple | Extension
Witness = RationalTerm | RootTerms | BoxTerms | ScaledTerms | Congruence | FieldWitness
Decomposition = tuple[Witness, ...]


@dataclass(frozen=True)
class Term:
    """weight·⟨point, z⟩ᵖ"""

    weight: Number
    point: tuple[Number, ...]
    is_real: bool
    share: Number | None = None
    """α·θ(x), where a box fixes it exactly."""
