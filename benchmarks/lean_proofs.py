"""Times Lean on four exported proofs, and counts the closed ranks that export with both bounds.

python benchmarks/lean_proofs.py [--only times|share] [--check] [--seconds 8] [NAME ...]

The variable LEAN names the program, if that is not `lean`. Times are CPU seconds.
"""

import argparse
import json
import sys
import tempfile
from collections import Counter
from pathlib import Path

ROOT = Path(__file__).parent.parent
sys.path.insert(0, str(ROOT))

from starke_symbolic import InputError, teach, waring_rank  # noqa: E402
from starke_symbolic.render.lean.export import export  # noqa: E402
from tests.render.lean.running import compile_lemmas, run_lean, with_imports  # noqa: E402


def times():
    cubic = "496*x^3 + 1740*x^2*y + 2040*x*y^2 + 800*y^3"
    planted = "(x + 2*y - z)^4 + 3*(x - y + z)^4 - 2*(2*x + y + 3*z)^4"
    results = {
        "appendix C.3, rank": waring_rank(cubic, field="real"),
        "appendix C.3, teaching set": teach(cubic, regularizer="t/10^7"),
        "2x - y under hinge loss": teach("2*x - y", loss="hinge"),
        "planted ternary quartic of rank 3": waring_rank(planted, field="real"),
        "real rank 3 of x^3 - 3xy^2": waring_rank("x^3 - 3*x*y^2", field="real"),
    }
    texts = {name: export(result._theorem).text() for name, result in results.items()}
    texts |= {path.name: path.read_text("utf-8") for path in ROOT.glob("worked_examples/*.lean")}
    for name, text in texts.items():
        run = run_lean(text=text)
        print(f"{name:36} {run.seconds:5.1f} s {'accepted' if run.accepted else 'REJECTED'}")
        yield run.accepted


def share(arguments, lemmas):
    cases = json.loads((ROOT / "tests" / "cases" / "ranks.json").read_text("utf-8"))
    counts, longest = Counter(), 0.0
    for case in (case for case in cases if case["id"].startswith(tuple(arguments.names) or "")):
        for field in (field for field in ("complex", "real") if case[field][0] == case[field][1]):
            result = waring_rank(case["form"], field=field, time_limit=arguments.seconds)
            counts["listed"] += 1
            if result.status != "exact":
                continue
            counts["closed"] += 1
            try:
                found = export(result._theorem)
            except InputError:
                continue
            for side, part in (("lower", found.lower), ("upper", found.upper)):
                counts[side] += part is not None and part.value == result.lower
            counts["both"] += not found.missing
            if arguments.check and not found.missing:
                run = run_lean(text=with_imports(found.text(), found.modules), lemmas=lemmas)
                longest = max(longest, run.seconds)
                if not run.accepted or run.seconds > 10:
                    print(f"  {case['id']}, {field}: {run.seconds:.0f} s {run.output[:300]}")
                yield run.accepted
    print(
        "Of {listed} ranks listed as known, {closed} are closed. Of those, {both} export with both "
        "bounds; {lower} with the lower, and {upper} with the upper.".format_map(counts)
    )
    if arguments.check:
        print(f"Lean took at most {longest:.0f} s on one with both, besides the general lemmas.")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="only the forms whose id starts with one of these")
    parser.add_argument("--only", choices=["times", "share"])
    parser.add_argument("--check", action="store_true", help="run Lean on those with both bounds")
    parser.add_argument("--seconds", type=float, default=8)
    arguments, verdicts = parser.parse_args(), []
    if arguments.only != "share":
        verdicts += times()
    if arguments.only != "times":
        with tempfile.TemporaryDirectory() as folder:
            if arguments.check:
                compile_lemmas(Path(folder))
            verdicts += share(arguments, folder)
    raise SystemExit(not all(verdicts))


if __name__ == "__main__":
    main()
