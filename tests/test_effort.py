"""Time limits, Ctrl-C and progress."""

import json
import multiprocessing
import os
import pty
import signal
import subprocess
import sys
from functools import partial

import pytest
from flint import fmpz

from starke_symbolic import InputError, LimitError, UndecidedError, verify
from starke_symbolic.effort import best_answer, report

DETERMINANT = "a*e*i + b*f*g + c*d*h - c*e*g - b*d*i - a*f*h"


def stuck_in_flint(*answers):
    yield from answers
    ((fmpz(2) ** 521 - 1) * (fmpz(2) ** 607 - 1)).factor()
    yield "never"


def test_the_limit_stops_a_flint_call_and_leaves_no_process():
    before = multiprocessing.active_children()
    assert best_answer(partial(stuck_in_flint, "rough", "better"), 1.5) == ("better", True)
    with pytest.raises(UndecidedError, match="time limit"):
        best_answer(stuck_in_flint, 0.2)
    assert set(multiprocessing.active_children()) <= set(before)


def endless():
    yield "so far"
    while True:
        report("working")


def test_a_daemon_worker_stops_at_its_next_report():
    with multiprocessing.Pool(1) as pool:
        assert pool.apply(best_answer, (endless, 0.1)) == ("so far", True)


def failing():
    raise InputError("from the child")


def test_an_error_comes_back_from_the_child():
    with pytest.raises(InputError, match="from the child"):
        best_answer(failing, 60)


def outgrowing():
    yield "so far"
    raise LimitError("the next answer is too large")


@pytest.mark.parametrize("time_limit", [None, 60])
def test_a_limit_on_size_keeps_the_answer_so_far(time_limit):
    assert best_answer(outgrowing, time_limit) == ("so far", True)


def test_a_terminal_shows_progress_and_ctrl_c_gives_the_bounds_so_far(tmp_path):
    screen, terminal = pty.openpty()
    arguments = ["rank", DETERMINANT, "--json", "--certificate", tmp_path / "proof.json"]
    with subprocess.Popen(
        [sys.executable, "-m", "starke_symbolic", *arguments],
        stdout=subprocess.PIPE,
        stderr=terminal,
        env=os.environ | {"TERM": "xterm"},
        preexec_fn=partial(signal.signal, signal.SIGINT, signal.SIG_DFL),
    ) as process:
        os.close(terminal)
        shown = b""
        while b"terms numerically" not in shown:
            shown += os.read(screen, 1000)
        process.send_signal(signal.SIGINT)
        printed = json.loads(process.communicate()[0])
    os.close(screen)
    assert (process.returncode, printed["interrupted"], printed["status"]) == (0, True, "bounded")
    assert verify(tmp_path / "proof.json").lower == printed["lower"] == 14
