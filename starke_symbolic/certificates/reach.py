"""How far a search takes the arguments whose checks are slow. The checker's limits are wider."""

from math import comb

from starke_symbolic.algebra.binary import BinarySpace
from starke_symbolic.algebra.forms import Form
from starke_symbolic.proof.extensions.teaching.conic_shares import has_net_of_conics, longest_moment
from starke_symbolic.proof.extensions.teaching.subsets import whole_target
from starke_symbolic.proof.kernel.teaching.pools import Program

_LARGEST_DEGREE = {0: 60, 1: 60, 2: 12, 3: 5}
"""Of the form, by the dimension of an apolar space. The cells take seconds at these degrees."""
_LONGEST_MOMENT = 64
"""In bits, of a ternary cubic. Its cells take seconds at this length."""
_STEPS_TO_ELIMINATE = 10
_BITS_IN_A_STEP = 100


def shares_are_quick(form: Form, size: int) -> bool:
    """Whether the rule `apolar-shares` applies, and takes no more than seconds."""
    if size == 4 and has_net_of_conics(form):
        return longest_moment(form) <= _LONGEST_MOMENT
    if form.dimension != 2 or not 0 < size <= form.degree:
        return False
    return form.degree <= _LARGEST_DEGREE.get(len(BinarySpace.apolar(form, size).basis), 0)


def subset_steps(program: Program, size: int) -> int:
    """About how many rows the rule `subsets` handles, with long numbers counted as several."""
    rows, bits = len(program.rows), max(entry.height_bits() for entry in whole_target(program))
    handled = sum(comb(rows, k + 1) + _STEPS_TO_ELIMINATE * comb(rows, k) for k in range(size - 1))
    return int(handled * (1 + bits * size // _BITS_IN_A_STEP))
