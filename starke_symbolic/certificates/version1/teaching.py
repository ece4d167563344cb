"""A claim about teaching: its set as one of version 2's kinds, and its implied bound by name."""

from collections.abc import Sequence
from math import inf
from typing import Any

from flint import fmpq
from msgspec import UNSET
from msgspec.structs import replace

from starke_symbolic import limits
from starke_symbolic.algebra.forms import domain_of
from starke_symbolic.algebra.matrices import primitive
from starke_symbolic.algebra.monomials import monomial_value
from starke_symbolic.algebra.number_fields import is_valid
from starke_symbolic.algebra.numbers import ONE, ZERO
from starke_symbolic.algebra.roots import Root
from starke_symbolic.certificates import arguments, sets
from starke_symbolic.certificates.arguments import argued
from starke_symbolic.certificates.sets import Zero
from starke_symbolic.certificates.uniqueness import unique_shares
from starke_symbolic.certificates.version1 import format as old
from starke_symbolic.certificates.version1.classification import completed
from starke_symbolic.learners.targets import Polynomial
from starke_symbolic.proof.kernel.encoding import read_part
from starke_symbolic.proof.kernel.findings import LabelledPoint
from starke_symbolic.proof.kernel.reasons import require
from starke_symbolic.proof.kernel.teaching import parts
from starke_symbolic.proof.kernel.teaching.claim import TeachCertificate, condition_of
from starke_symbolic.proof.kernel.teaching.condition import Condition
from starke_symbolic.proof.kernel.teaching.pools import Program
from starke_symbolic.proof.kernel.teaching.space import Space


def teach_certificate(given: old.Teach) -> TeachCertificate:
    if isinstance(given.target, Polynomial):
        is_family = domain_of(c for _, c in given.target.terms).is_family
        require(not is_family, "a set is for one target, and not for an interval of a family")
    claim = TeachCertificate(
        lower=given.lower,
        upper=given.upper,
        learner=given.learner,
        target=given.target,
        pool=given.pool,
        scale=given.scale,
    )
    condition = condition_of(claim)
    evidence = _evidence(condition, given.evidence, given.scale)
    if evidence is not None:
        evidence = sets.at_first_row(condition, evidence)
    return replace(claim, evidence=evidence, argument=_argument(condition, given))


def _evidence(condition: Condition, given: old.Evidence, scale: fmpq) -> parts.Evidence | None:
    match given:
        case old.Representer(_, decomposition, examples, stretch):
            copies = tuple(example.copies for example in examples)
            if condition.learner.bias and condition.is_constant:
                return parts.TermSet(copies)
            units = tuple(i for i, example in enumerate(examples) if example.unit_weight)
            return parts.TermSet(copies, decomposition, units, stretch)
        case old.BiasedSquare(proof, decomposition, labels):
            once = tuple(map(old.TermExample, labels))
            return _evidence(condition, old.Representer(proof, decomposition, once), scale)
        case old.Radial(copies=copies):
            return parts.TermSet(copies)
        case old.BiasedHinge(examples):
            return sets.two_points(condition, _points(examples))
        case old.BiasedLogistic(copies=copies) if condition.is_constant:
            return _smooth_constant(condition, copies)
        case old.BiasedLogistic(copies=copies, ample_share=weight):
            return sets.two_margins(condition, copies, weight)
        case old.Interpolation(points, labels):
            pairs = zip(points, labels, strict=True)
            return parts.WrittenSet(tuple(parts.WrittenExample(x, y, 1, ZERO) for x, y in pairs))
        case old.Relation(points, weights):
            return sets.unlabelled(points, weights)
        case old.Corner(on_margin, misclassified):
            return sets.corner(_space(condition), _points(on_margin), _points(misclassified))
        case old.Ray(basis, opposing, inside):
            zeros = ([_valid(zero).example for zero in each] for each in (basis, opposing))
            return sets.ray(_space(condition), next(zeros), next(zeros), _points([inside])[0])
        case old.WrittenSet(_, examples):
            return parts.WrittenSet(examples)
        case old.BoxedSet(_, examples, free, radius):
            return parts.BoxedSet(examples, free, radius)
        case old.FromPool(_, examples) if examples:
            return _from_pool(condition, examples, scale)
    return None


def _points(examples: Sequence[old.Example]) -> list[LabelledPoint]:
    return [LabelledPoint(example.x, example.y, example.copies) for example in examples]


def _space(condition: Condition) -> Space:
    return Space.of(condition.polynomial, condition.learner)


def _valid(zero: Zero) -> Zero:
    if zero.polynomial:
        limits.FIELD_DEGREE.enforce(len(zero.polynomial) - 1)
        root = Root(primitive(zero.polynomial[::-1])[::-1], zero.root)
        require(
            is_valid(root) and root.is_real, "a zero is no real root of an irreducible polynomial"
        )
    return zero


def _smooth_constant(condition: Condition, copies: tuple[int, int]) -> parts.WrittenSet:
    origin, label = (ZERO,) * len(condition.target.variables), 1 / (condition.bias or ONE)
    weight = condition.learner.loss.dual_weights(condition.bias, label)[0]
    against = parts.WrittenExample(origin, None, copies[1], -weight * fmpq(*copies))
    return parts.WrittenSet((parts.WrittenExample(origin, label, copies[0]), against))


def _from_pool(
    condition: Condition, examples: Sequence[old.PoolExample], scale: fmpq
) -> parts.WrittenSet:
    rows, unit, written = condition.pool or (), condition.omega_star * scale, []
    for example in examples:
        require(0 <= example.row < len(rows), "an example has no row")
        x, total = rows[example.row], example.weight * unit
        value = sum((c * monomial_value(e, x) for e, c in condition.polynomial.terms), ZERO)
        written.append(
            sets.pool_example(condition.learner, x, value, total, example.copies, example.y)
        )
    return parts.WrittenSet(tuple(written))


def _argument(condition: Condition, given: old.Teach) -> parts.Argument | None:
    evidence = given.evidence
    if isinstance(evidence, old.FromPool):
        return _pool_argument(condition, evidence, given.scale)
    if isinstance(evidence, old.Unteachable):
        if evidence.form is None:
            return arguments.obstacle(condition)
        leaf = parts.Leaf(_leaf(condition, evidence.form).h)
        return parts.Pairing(arguments.by_class(condition, arguments.bits_for(0)), (leaf,))
    rank = None
    proof = getattr(evidence, "lower_proof", None)
    if proof is not None and condition.learner.family == "polynomial":
        rank = argued(condition, parts.Representer(completed(condition.problem, proof)))
    bounds = [arguments.direct_bound(condition, rank, getattr(evidence, "decomposition", ()))]
    if isinstance(evidence, old.BiasedHinge | old.BiasedLogistic) and bounds[0].value < inf:
        count, tilt = int(bounds[0].value), getattr(evidence, "tilt", ONE)
        if count < (given.lower or 0):
            bounds.append(arguments.shifted_pairing(condition, count, tilt))
    if given.refutation is not UNSET:
        bounds.append(argued(condition, _refutation(condition, given.refutation)))
    return arguments.strongest(bounds).argument


def _refutation(condition: Condition, entries: dict[str, Any]) -> parts.Argument:
    if entries.get("kind") == "unique-shares":
        return unique_shares(condition, read_part(entries, old.UniqueShares).decomposition)
    if entries.get("kind") != "classes":
        renamed = {"rule" if key == "kind" else key: value for key, value in entries.items()}
        rule: parts.Argument = read_part(renamed, parts.ApolarShares | parts.Factor)
        return rule
    given: old.Classes = read_part(entries, old.Classes)
    cases = [arguments.class_case(h.last, given.size, _leaf(condition, h)) for h in given.forms]
    return arguments.class_tree(condition, given.size, cases, uses_inertia=given.inertia)


def _leaf(condition: Condition, form: old.DualForm) -> parts.Uneven:
    """Version 1 wrote h in terms of f, but left an irrational bias in it."""
    bias = condition.bias if isinstance(condition.bias, fmpq) else ZERO
    return parts.Uneven((form.slope, form.shift - form.slope * bias), form.extra)


def _pool_argument(condition: Condition, given: old.FromPool, scale: fmpq) -> parts.Argument | None:
    match given.proof:
        case old.Tree(nodes):
            converted = (
                parts.Leaf(n.h) if isinstance(n, old.Leaf) else parts.Split(n.choice, n.count)
                for n in nodes
            )
            return parts.Pairing(parts.ByPoint(), tuple(converted))
        case old.Subsets(size):
            width = len(Program.of(condition).wanted)
            require(size <= width, "a subset has more rows than there are features")
            return arguments.subsets(width, size)
        case old.Rank(proof):
            return parts.Representer(proof, 1 / scale)
        case old.Lattice(h):
            return parts.Lattice(h)
        case old.Obstacle() if condition.learner.family != "radial":
            found = arguments.attempted(condition, [parts.Transcendental(), parts.NoPins()])
            return arguments.strongest(found).argument
    return parts.Pairing(parts.ByPoint(), (parts.EachPoint(),))
