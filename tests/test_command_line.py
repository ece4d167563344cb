"""Slips of the hand, and the shell's streams."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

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
        (["teach", "models/svm"], 2, "no such file"),
        (["teach", "x", "--kernel", "rbf"], 2, "gaussian"),
        (["rank", "(x + I*y)^3"], 2, "I is a variable"),
        (["rank", "x" + "^1" * 400], 2, "nesting"),
    ],
)
def test_a_slip_gets_help(starke, arguments, status, words):
    outcome = starke(*arguments)
    assert outcome.exit_code == status and words in outcome.output


def test_a_closed_pipe_is_no_verdict():
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*COMMAND, "rank", "x"], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (-signal.SIGPIPE, b"")


def test_a_full_disk_gets_one_line():
    with open("/dev/full", "w") as full:
        done = subprocess.run([*COMMAND, "rank", "x"], stdout=full, stderr=subprocess.PIPE)
    assert done.returncode == 2
    assert done.stderr == b"Error: input or output failed: No space left on device\n"


def test_the_search_ends_when_the_command_is_killed():
    """The search holds standard output open, so reading that to its end waits for the search."""
    arguments = ["groebner", "x^2*y^2*z", "--time-limit", "600"]
    with subprocess.Popen([*COMMAND, *arguments], stdout=subprocess.PIPE) as process:
        while not Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text():
            time.sleep(0.05)
        process.kill()
        assert process.communicate(timeout=60)[0] == b""
