"""Tries for shorter decompositions of forms whose rank is not known, and keeps the best proofs.

python benchmarks/open_ranks.py [--seconds 60] [NAME ...]

For each form the usual search comes first. Then, for so many seconds of processor time, it takes
turns at one term fewer by descent, at orbits of subgroups, and at substitutions with new weights.
A certificate in benchmarks/certificates/ is replaced only by one with closer bounds.
"""

import argparse
import time
from pathlib import Path
from random import Random

from msgspec.structs import replace

import starke_symbolic
from starke_symbolic.algebra.orbits import Orbit
from starke_symbolic.proof.kernel.encoding import decode, encode, entries_of
from starke_symbolic.proof.kernel.ranks.problem import RankProblem
from starke_symbolic.rank.lower.substitution import by_substitution
from starke_symbolic.rank.numerical.search import NumericalSearch
from starke_symbolic.rank.parts import LowerBound, size
from starke_symbolic.rank.state import Search
from starke_symbolic.rank.to_witnesses import witnesses
from starke_symbolic.rank.upper.symmetric import by_orbits

KEPT = Path(__file__).parent / "certificates"
DETERMINANT = "a*e*i - a*f*h - b*d*i + b*f*g + c*d*h - c*e*g"
OPEN = {
    "x2y2z2-real": ("x^2*y^2*z^2", "real", "11 to 13"),
    "det3-real": (DETERMINANT, "real", "17 to 20"),
    "det3-complex": (DETERMINANT, "complex", "17 to 18"),
    "perm3-real": (DETERMINANT.replace("-", "+"), "real", "16"),
}


def improved(certificate, seconds):
    problem = RankProblem(certificate.target.form(), certificate.field == "real")
    deadline, rounds = time.process_time() + seconds, 0
    while time.process_time() < deadline and certificate.lower < certificate.upper:
        random, fewer = Random(rounds := rounds + 1), certificate.upper - 1
        found = [NumericalSearch(problem, random).decomposition(fewer, keen=False)]
        # The search reads only the number of its best terms, so any stand in for them.
        held = (Orbit.rational([1]),) * certificate.upper
        lower = LowerBound(certificate.lower, certificate.lower_proof)
        search = Search(problem, random, lower, held)
        found += by_orbits(search)
        lower = max([lower, *by_substitution(search)])
        certificate = replace(certificate, lower=lower.value, lower_proof=lower.proof)
        if parts := min(filter(None, found), key=size, default=None):
            stated = witnesses(parts, problem.form.degree)
            certificate = replace(certificate, upper=size(parts), decomposition=stated)
    return certificate, rounds


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=list(OPEN))
    parser.add_argument("--seconds", type=float, default=60)
    arguments = parser.parse_args()
    KEPT.mkdir(exist_ok=True)
    for name in arguments.names:
        form, field, published = OPEN[name]
        first = starke_symbolic.waring_rank(form, field=field)
        certificate, rounds = improved(decode(entries_of(first.certificate)), arguments.seconds)
        best, path = starke_symbolic.verify(encode(certificate)), KEPT / f"{name}.json"
        kept = starke_symbolic.verify(path) if path.exists() else None
        if kept is None or best.upper - best.lower < kept.upper - kept.lower:
            best.save_certificate(path)
        print(
            f"{name}: {first.lower} to {first.upper} at first, {best.lower} to {best.upper} after "
            f"{rounds} rounds; published {published}",
            flush=True,
        )


if __name__ == "__main__":
    main()
