"""`--every-require`, tried on a checker of a few lines."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests import firing

RULE = """from starke_symbolic.proof.kernel.reasons import require
def check(n):
    require(
        n != 1, "one"
    )
    require(n != 2, "two")
    # Cannot fire: no square is negative,
    # as n is real.
    require(n * n >= 0, "negative")
    require(n != 3, "three")  # Cannot fire:
    require(n != 4, "four")  # Cannot fire: but it does.
    require(
        -5 < n < 7
        and n % 8 != 0,
        "either",
    )
"""
TESTS = """import pytest
from starke_symbolic.errors import CertificateError
from starke_symbolic.proof.rule import check
@pytest.mark.parametrize("n", {numbers})
def test(n):
    with pytest.raises(CertificateError):
        check(n)
"""


@pytest.mark.parametrize(
    ("numbers", "arguments", "status", "named"),
    [
        ([1, 4, -5, 8], ["-n", "2"], 1, [6, 10, 11, 13, 14]),
        ([1, 2, 3, -5, 7, 0], [], 0, []),
        ([1, 2, -5, 7, 0], ["tests"], 1, [10]),
        ([1, 2, 3], ["-k", "1"], 0, [6, 10, 13, 13, 14]),
        ([1, 2, 7, 0], ["tests/test_rule.py"], 0, [10, 13]),
    ],
)
def test_only_a_whole_run_fails_for_the_calls_it_names(tmp_path, numbers, arguments, status, named):
    (proof := tmp_path / "starke_symbolic" / "proof").mkdir(parents=True)
    (proof.parent / "__init__.py").touch()
    shutil.copy(firing.CHECKER.parent / "errors.py", proof.parent)
    (proof / "kernel").mkdir()
    shutil.copy(firing.CHECKER / "kernel" / "reasons.py", proof / "kernel")
    (proof / "rule.py").write_text(RULE)
    (tests := tmp_path / "tests").mkdir()
    shutil.copy(Path(firing.__file__), tests / "conftest.py")
    (tests / "test_rule.py").write_text(TESTS.format(numbers=numbers))
    (tmp_path / "pytest.ini").write_text("[pytest]\ntestpaths = tests\npythonpath = .\n")
    done = subprocess.run(
        [sys.executable, "-m", "pytest", "-p", "xdist.plugin", "--every-require", *arguments],
        cwd=tmp_path,
        env=os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"},
        capture_output=True,
        text=True,
    )
    places = [line.split(": ")[0] for line in done.stdout.splitlines() if "this condition" in line]
    assert places == [f"starke_symbolic/proof/rule.py:{line}" for line in named]
    assert done.returncode == status
