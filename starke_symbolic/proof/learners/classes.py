"""A polynomial kernel, regularized: bounds on the two classes apart.

A *class* is the examples whose dual weights u have one sign. Write θ = f + b. The optimality
condition gives Σ u·f(x) = L = Ω*‖f‖². With a free bias, or a kernel with c > 0, it fixes U = Σ u
too. So for a *dual form* h = slope·f + shift,

    slope·L + shift·U = Σ u·h(x) ≤ n₊·K₊ + n₋·K₋,

where n₊ and n₋ are the sizes of the classes, and K₊ and K₋ the most that one example of each can
give with the labels and points allowed. A size is refuted if every split of it fails for some h.

If the degree is even, f's middle catalecticant is a difference of two semidefinite matrices, one
from each class. So a class is at least as large as the number r of eigenvalues of its sign.

Let f be quadratic, with the matrix A in the kernel's norm, and let the class + have just r₊
examples, whose terms sum to V·Vᵀ. Scale the rows of V by |λ|^(−1/2), for the eigenvalues λ of A,
to get W₊ and W₋. Then V·Vᵀ − A ⪰ 0 gives W₊W₊ᵀ ⪰ I and W₊ᵀW₊ − W₋ᵀW₋ ⪰ I. If no negative λ is
larger in size than a positive one, it follows that tr(A·V·Vᵀ) ≥ Σ λ₊². That bounds the class's
share from below, so its slope may be raised by any `extra`. The same holds for the class −.
"""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from flint import arb, ctx, fmpq, fmpq_mat, fmpq_poly
from msgspec.structs import replace

from starke_symbolic import limits
from starke_symbolic.algebra.inertia import inertia, roots_beyond
from starke_symbolic.algebra.numbers import ZERO, enclose, sign
from starke_symbolic.algebra.roots import points_between_roots, real_roots
from starke_symbolic.learners.targets import Polynomial
from starke_symbolic.proof.learners.evidence import ClassRefutation, DualForm
from starke_symbolic.proof.learners.representer import Penalized
from starke_symbolic.proof.learners.supply import Span, most_supplied, value_span
from starke_symbolic.proof.reasons import Bound, Step, require
from starke_symbolic.proof.upper.congruence import moment_matrix

SIDES = (1, -1)


@dataclass(frozen=True)
class Classes:
    """Balls are at the working precision. Each pair is for the class +, then the class −."""

    target: Polynomial
    f: Penalized
    uses_inertia: bool

    @cached_property
    def inertia(self) -> tuple[int, int]:
        form = self.f.problem.form
        if not self.uses_inertia or form.degree % 2:
            return 0, 0
        middle = form.catalecticant(form.degree // 2)
        limits.MATRIX_ENTRIES.enforce(middle.nrows() ** 3)
        return inertia(middle)

    @cached_property
    def least_sizes(self) -> tuple[int, int]:
        total = self.f.total_weight
        side = None if total is None or not self.f.squared_norm else sign(total)
        return max(self.inertia[0], int(side in (0, 1))), max(self.inertia[1], int(side in (0, -1)))

    @cached_property
    def least_shares(self) -> tuple[arb | None, arb | None]:
        """Of a class that is no larger than the inertia asks, where the lemma applies."""
        is_rational = type(self.target) is Polynomial
        if not (self.uses_inertia and is_rational and self.f.problem.form.degree == 2):
            return None, None
        eigenvalues, omega_star = operator(self.f).charpoly(), enclose(self.f.omega_star).real
        plus, minus = (least_square_sum(eigenvalues(fmpq_poly([0, side]))) for side in SIDES)
        return (
            None if plus is None else plus * omega_star,
            None if minus is None else minus * omega_star,
        )

    @property
    def bias(self) -> fmpq:
        """An irrational one is left in the dual form. Then U = 0, so a constant there is free."""
        return self.f.bias if isinstance(self.f.bias, fmpq) else ZERO

    def as_applied(self, h: DualForm) -> DualForm:
        return replace(h, shift=h.shift + h.slope * (self.f.bias - self.bias))

    @cached_property
    def _span(self) -> Span:
        return value_span(self.target, self.f)

    @cached_property
    def _sums(self) -> tuple[arb, arb]:
        return enclose(self.f.share).real, enclose(self.f.total_weight or ZERO).real

    def sides(self, h: DualForm) -> tuple[arb, list[arb | None]]:
        """What the examples must give in all, and the most that one of each class can."""
        require(not h.shift or self.f.total_weight is not None, "this kernel allows no shift")
        needed, most = self._sums[0] * h.slope + self._sums[1] * h.shift, []
        for side, extra, share in zip(SIDES, h.extra, self.least_shares, strict=True):
            require(extra == 0 or (extra > 0 and share is not None), "a class has no least share")
            needed += (share or 0) * extra
            slope = h.slope + extra
            shift = h.shift - slope * self.bias
            most.append(most_supplied(self.f.learner, side, slope, shift, self._span))
        return needed, most

    def shortfall(self, h: DualForm, sizes: tuple[int, int]) -> arb:
        """It is positive if the dual form refutes classes of these sizes."""
        needed, most = self.sides(h)
        for size, extra, least, each in zip(sizes, h.extra, self.inertia, most, strict=True):
            if (extra and size != least) or (size and each is None):
                return arb(-1)
            needed -= (each or 0) * size
        return needed


def working_bits(size: int) -> int:
    return 128 + 2 * size.bit_length()


def check_classes(target: Polynomial, f: Penalized, rule: ClassRefutation) -> Bound:
    """Fewer examples do no better. The shortfall is linear in n₊, so ends are tested."""
    size, classes = rule.size, Classes(target, f, rule.inertia)
    require(size >= 0, "a refuted size is negative")
    with ctx.workprec(working_bits(size)):
        first, cases = classes.least_sizes[0], []
        for h in rule.forms:
            require(
                first <= h.last <= size
                and all(classes.shortfall(h, (n, size - n)) > 0 for n in (first, h.last)),
                "a dual form does not refute its class sizes",
            )
            needed, most = classes.sides(h)
            each = [m if m is None else float(m) for m in most]
            cases.append((first, classes.as_applied(h), float(needed), each))
            first = h.last + 1
    require(first > size - classes.least_sizes[1], "the dual forms do not cover every class size")
    return Bound.by(size + 1, "class_sizes", least=classes.least_sizes, cases=cases)


def check_no_classes(target: Polynomial, f: Penalized, h: DualForm) -> Step:
    """No set at all, if no example gives anything to a sum that must be positive."""
    with ctx.workprec(working_bits(0)):
        needed, most = (classes := Classes(target, f, uses_inertia=False)).sides(h)
        require(
            needed > 0 and all(each is not None and each <= 0 for each in most),
            "an example can add to the dual form's sum",
        )
    return Step.of("nothing_supplied", form=classes.as_applied(h), needed=float(needed))


def _inverse_metric(f: Penalized) -> fmpq_mat:
    kernel, size = f.learner.polynomial_kernel, f.problem.form.dimension
    scales = [kernel.gamma] * (size - kernel.is_affine) + [kernel.coef0] * kernel.is_affine
    return fmpq_mat([[scales[i] * (i == j) for j in range(size)] for i in range(size)])


def operator(f: Penalized) -> fmpq_mat:
    """A quadratic as a map that is symmetric in the kernel's norm."""
    limits.MATRIX_ENTRIES.enforce(f.problem.form.dimension**3)
    return moment_matrix(f.problem.form) * _inverse_metric(f).inv()


def least_square_sum(eigenvalues: fmpq_poly) -> arb | None:
    """Σ λ₊², if no negative root is larger in size than a positive one. The roots are real."""
    mirrored = eigenvalues(fmpq_poly([0, -1]))
    gaps = [t for t in points_between_roots(eigenvalues * mirrored * fmpq_poly([0, 1])) if t > 0]
    count = roots_beyond(eigenvalues, ZERO)[0]
    # One size of a root lies between two neighbours, so a tie is seen exactly.
    for below, above in pairwise(gaps):
        if roots_beyond(eigenvalues, below)[0] == count > roots_beyond(eigenvalues, above)[0]:
            if roots_beyond(mirrored, above)[0]:
                return None
            roots = real_roots(eigenvalues)
            return sum((root * root * times for root, times in roots if root > 0), arb(0))
    return None
