"""Slips of the hand, and the shell's streams."""

import os
import resource
import signal
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import click
import pytest

from starke_symbolic import InputError, teach
from starke_symbolic.cli.main import starke as starke_command

COMMAND = [sys.executable, "-m", "starke_symbolic"]


@pytest.mark.parametrize(
    "arguments",
    [
        ["teach", "kept.csv", "--degree", 2, "--output", "./kept.csv"],
        ["approximate", "kept.csv", "--size", 1, "--output", "kept.csv"],
        ["teach", "x", "--output", "kept.csv", "--certificate", "kept.csv"],
        ["teach", "x", "--output", "new.csv", "--certificate", "./new.csv"],
    ],
)
def test_an_output_replaces_no_other_file_of_the_same_run(starke, tmp_path, arguments):
    (tmp_path / "kept.csv").write_text("x,y\n1,2\n")
    outcome = starke(*arguments)
    assert outcome.exit_code == 2 and "the same file" in outcome.stderr
    assert [path.read_text() for path in tmp_path.iterdir()] == ["x,y\n1,2\n"]


def text_options():
    for name, command in starke_command.commands.items():
        flags = [p.opts[0] for p in command.params if p.type is click.STRING]
        outputs = [flag for flag in flags if flag in ("--output", "--certificate", "--plot")]
        yield from ((name, f, out) for f in flags for out in outputs if f not in outputs)


@pytest.mark.parametrize("link", [os.symlink, os.link])
def test_no_option_that_may_name_an_input_is_overwritten(starke, tmp_path, link):
    (tmp_path / "kept.csv").write_text("x,y\n1,2\n")
    link("kept.csv", "link.csv")
    needed = {"check": ["--examples", "s.csv"], "perceptron": ["--target", "1"]}
    for name, flag, output in text_options():
        given = [flag, "kept.csv"] if flag.startswith("-") else ["kept.csv"]
        target = ["x"] if flag.startswith("-") and name != "perceptron" else []
        outcome = starke(name, *target, *needed.get(name, []), *given, output, "link.csv")
        assert outcome.exit_code == 2 and "the same file" in outcome.stderr, (name, flag, output)
    assert (tmp_path / "link.csv").read_text() == "x,y\n1,2\n"


@pytest.mark.parametrize(("path", "cause"), [("-", b"it is closed"), ("/dev/stdin", b"empty")])
def test_a_closed_standard_input_gets_a_message(path, cause):
    closing = partial(os.close, 0)
    done = subprocess.run(
        [*COMMAND, "teach", path], capture_output=True, preexec_fn=closing, timeout=60
    )
    assert done.returncode == 2 and cause in done.stderr


@pytest.mark.parametrize(
    ("options", "flags", "arguments"),
    [
        ({"regularizer": 0.1}, "--regularizer '0.1*t'", "`regularizer='0.1*t'`"),
        ({"lambda": "1e-3"}, "--regularizer '1e-3*t'", "`regularizer='1e-3*t'`"),
        ({"C": 10}, "--regularizer 't/(2*10)'", "`regularizer='t/(2*10)'`"),
        ({"regularizer": "c*t"}, "with --parameter", "with `parameter`"),
        ({"labels": "sign", "max_label": 0.5}, "--labels sign does", "`labels='sign'` does"),
    ],
)
def test_an_error_names_the_flag_or_in_python_the_argument(starke, options, flags, arguments):
    words = [f"--{name.replace('_', '-')}={value}" for name, value in options.items()]
    assert flags in starke("teach", "x", *words).stderr
    with pytest.raises(InputError) as refusal:
        teach("x", **options)
    assert arguments in str(refusal.value) and "--" not in str(refusal.value)


def test_an_output_does_not_replace_the_log_that_is_printed_to(tmp_path):
    (log := tmp_path / "log").write_text("kept")
    with log.open("a") as stream:
        done = subprocess.run([*COMMAND, "teach", "x", "--output", "/dev/stdout"], stdout=stream)
    assert (done.returncode, log.read_text()) == (2, "kept")


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        (["-h"], 0, "Usage:"),
        (["teach", "-h"], 0, "Usage:"),
        (["teach", "--", "-h"], 0, "TD = 1"),
        (["teach", "x", "--regulariser", "t"], 2, "--regularizer"),
        (["teach", "x", "--lambda", "0.1"], 2, "--regularizer '0.1*t'"),
        (["teach", "x", "--goal", "vector"], 2, "target, direction"),
        (["teach", "svm.joblib"], 2, "saved Python object"),
        (["check", "x", "--examples", "set.xlsx"], 2, "spreadsheet; save the sheet as CSV"),
        (["teach", "x", "--pool", "rows.npy"], 2, "binary file of arrays"),
        (["teach", "models/svm"], 2, "no such file"),
        (["teach", "x", "--kernel", "rbf"], 2, "gaussian"),
        (["rank", "(x + I*y)^3"], 2, "I is a variable"),
        (["space", "--dimension", 2, "--degree", 2, "--time-limit", -1], 2, "time limit"),
        (["space", "--dimension", 2, "--degree", 2, "--time-limit", "nan"], 2, "time limit"),
        (["teach", "x", "--output", "n" * 300], 2, "too long"),
        (["teach", "x", "--output", "folder/"], 2, "lacks a file's name"),
        (["rank", "x" + "^1" * 400], 2, "nesting"),
    ],
)
def test_a_slip_gets_help(starke, arguments, status, words):
    outcome = starke(*arguments)
    assert outcome.exit_code == status and words in outcome.output


def test_a_closed_pipe_is_no_verdict_and_costs_no_file(tmp_path):
    reader, writer = os.pipe()
    os.close(reader)
    arguments = ["rank", "x", "--certificate", tmp_path / "proof.json"]
    done = subprocess.run([*COMMAND, *arguments], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (-signal.SIGPIPE, b"")
    assert os.listdir(tmp_path) == ["proof.json"]


@pytest.mark.parametrize("arguments", [["--help"], ["--version"], ["rank", "-h"]])
def test_a_full_disk_gets_one_line(arguments):
    with open("/dev/full", "w") as full:
        done = subprocess.run([*COMMAND, *arguments], stdout=full, stderr=subprocess.PIPE)
    assert done.returncode == 2
    assert done.stderr == b"Error: input or output failed: No space left on device\n"


@pytest.mark.parametrize("arguments", [["--unknown"], ["rank", "x", "--time-limit", "0"]])
def test_an_error_that_cannot_be_printed_keeps_its_status(arguments):
    with open("/dev/full", "w") as full:
        assert subprocess.run([*COMMAND, *arguments], stderr=full).returncode == 2


def test_a_report_that_cannot_be_printed_keeps_the_old_file_and_tells_the_verdict(tmp_path):
    (old := tmp_path / "set.csv").write_text("kept")
    with open("/dev/full", "w") as full:
        arguments = ["teach", "x", "--output", old]
        done = subprocess.run([*COMMAND, *arguments], stdout=full, stderr=subprocess.PIPE)
    assert (done.returncode, old.read_text(), os.listdir(tmp_path)) == (2, "kept", ["set.csv"])
    assert b"of x is exactly 1." in done.stderr


def test_a_file_that_does_not_fit_keeps_the_old_files_and_the_report(tmp_path):
    (old := tmp_path / "set.csv").write_text("kept")
    done = subprocess.run(
        [*COMMAND, "teach", "x", "--output", old, "--certificate", tmp_path / "proof.json"],
        capture_output=True,
        env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"},
        preexec_fn=partial(resource.setrlimit, resource.RLIMIT_FSIZE, (100, 100)),
    )
    assert (done.returncode, old.read_text(), os.listdir(tmp_path)) == (2, "kept", ["set.csv"])
    assert b"TD = 1, proved" in done.stdout and b"proof.json: File too large" in done.stderr


INTERRUPTED_IMPORT = """
import runpy, signal, sys

class Finder:
    def find_spec(self, name, *_):
        if name == "{module}":
            try:
                signal.raise_signal(signal.SIGINT)
            except KeyboardInterrupt:
                raise {error}

signal.signal(signal.SIGINT, signal.default_int_handler)
sys.meta_path.insert(0, Finder())
runpy.run_module("starke_symbolic", run_name="__main__")
"""


@pytest.mark.parametrize(("module", "error"), [("click", ""), ("flint", "ImportError")])
def test_ctrl_c_during_imports_gets_one_line(module, error):
    script = INTERRUPTED_IMPORT.format(module=module, error=error)
    done = subprocess.run([sys.executable, "-c", script, "rank", "x"], capture_output=True)
    assert (done.returncode, done.stderr) == (3, b"Error: interrupted\n")


def test_a_certificate_is_read_from_standard_input():
    with (
        Path(__file__).parent.parent / "fixtures" / "version1" / "rank-sylvester.json"
    ).open() as file:
        done = subprocess.run([*COMMAND, "verify", "-"], stdin=file, capture_output=True)
    assert done.stdout.startswith(b"Verified: The real Waring rank")


def test_the_search_ends_when_the_command_is_killed():
    """The search holds standard output open, so reading that to its end waits for the search."""
    arguments = ["groebner", "x^2*y^2*z", "--time-limit", "600"]
    with subprocess.Popen([*COMMAND, *arguments], stdout=subprocess.PIPE) as process:
        while not Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text():
            time.sleep(0.05)
        process.kill()
        assert process.communicate(timeout=60)[0] == b""
