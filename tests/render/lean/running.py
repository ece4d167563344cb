"""Runs Lean: the program that the variable LEAN names, or else `lean`."""

import os
import resource
import subprocess
from dataclasses import dataclass
from pathlib import Path

from starke_symbolic.render.lean import document

LEAN = os.environ.get("LEAN", "lean")
PACKAGE = Path(document.__file__).parent
MODULES = sorted(path.stem for path in PACKAGE.glob("Starke/*.lean"))


@dataclass(frozen=True)
class Run:
    accepted: bool
    output: str
    seconds: float
    """Of CPU time."""


def run_lean(*arguments, text=None, lemmas=""):
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    done = subprocess.run(
        [LEAN, *arguments, *["--stdin"] * (text is not None)],
        input=text,
        cwd=PACKAGE,
        env=os.environ | {"LEAN_PATH": str(lemmas)},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
    )
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    seconds = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    return Run(done.returncode == 0, done.stdout, seconds)


def compile_lemmas(folder):
    """The lemmas take most of a file's time, so many files share one compilation of them."""
    (folder / "Starke").mkdir()
    for name in document.in_order(MODULES):
        compiled = folder / "Starke" / f"{name}.olean"
        run = run_lean("-o", compiled, f"Starke/{name}.lean", lemmas=folder)
        assert run.accepted and not run.output, run.output


def with_imports(text, modules):
    """An exported file, with its lemmas imported instead of written out."""
    imports = (f"import Starke.{name}\n" for name in modules)
    return "".join(imports) + text[text.index(document.THEOREMS_START) :]
