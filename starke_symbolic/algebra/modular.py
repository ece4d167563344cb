"""Scalars modulo a prime, with their generator at a root of an irreducible polynomial.

The polynomial has coprime integer coefficients, so this is a ring homomorphism. A minor or a
resultant that is not 0 modulo the prime is thus not 0 at any complex root of the polynomial.
"""

from collections.abc import Sequence
from functools import lru_cache, reduce
from itertools import count

from flint import fmpq_poly, fmpz, nmod, nmod_mat, nmod_poly

from starke_symbolic.algebra.domains import Scalars, quotient
from starke_symbolic.algebra.matrices import Vector


def numerators(scalars: Scalars) -> list[fmpq_poly]:
    """Those over their least common denominator."""
    parts = list(map(quotient, scalars))
    scale = reduce(lambda a, b: a * b // a.gcd(b), (below for _, below in parts), fmpq_poly([1]))
    return [above * scale // below for above, below in parts]


def rank_at_root(rows: Sequence[Scalars], minimal: Vector) -> int:
    """A lower bound that is nearly always the rank."""
    prime, root = _root_modulo_a_prime(minimal)
    entries = [residue for row in rows for residue in _residues(row, prime, root)]
    return nmod_mat(len(rows), len(rows[0]), entries, prime).rank() if entries else 0


def are_coprime_at_root(first: Scalars, second: Scalars, minimal: Vector) -> bool:
    """For the coefficients of two polynomials. True only if that is proved."""
    prime, root = _root_modulo_a_prime(minimal)
    one, other = (nmod_poly(_residues(each, prime, root), prime) for each in (first, second))
    keep_their_degrees = (len(one), len(other)) == (len(first), len(second))
    return keep_their_degrees and one.gcd(other).degree() == 0


def _residues(scalars: Scalars, prime: int, root: nmod) -> list[nmod]:
    """Those of a multiple of the vector."""
    parts = numerators(scalars)
    scale = reduce(fmpz.lcm, (part.denom() for part in parts), fmpz(1))
    return [nmod_poly((part * scale).numer(), prime)(root) for part in parts]


@lru_cache(maxsize=64)
def _root_modulo_a_prime(minimal: Vector) -> tuple[int, nmod]:
    """A positive share of all primes have one."""
    whole = fmpq_poly(list(minimal)).numer()
    primes = (n for n in count(2**40) if fmpz(n).is_prime() and whole[whole.degree()] % n)
    return next((p, root) for p in primes for root, _ in nmod_poly(whole, p).roots())
