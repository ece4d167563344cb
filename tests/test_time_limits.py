"""Time limits, Ctrl-C and threads."""

import json
import multiprocessing
import os
import pty
import signal
import subprocess
import sys
import threading
import warnings
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest
from flint import ctx, fmpz

from starke_symbolic import (
    InputError,
    InputWarning,
    LimitError,
    UndecidedError,
    space,
    teach,
    verify,
    waring_rank,
)
from starke_symbolic.time_limits import best_answer, within

DETERMINANT = "a*e*i + b*f*g + c*d*h - c*e*g - b*d*i - a*f*h"


def stuck_in_flint(*answers):
    yield from answers
    ((fmpz(2) ** 521 - 1) * (fmpz(2) ** 607 - 1)).factor()
    yield "never"


def test_the_limit_stops_a_flint_call_and_leaves_no_process():
    before = multiprocessing.active_children()
    assert best_answer(partial(stuck_in_flint, "rough", "better"), 1) == ("better", True)
    with pytest.raises(UndecidedError, match="time limit"):
        best_answer(stuck_in_flint, 0.2)
    assert set(multiprocessing.active_children()) <= set(before)


def test_the_limit_stops_a_flint_call_in_a_pools_worker():
    with multiprocessing.Pool(1) as pool:
        pending = pool.apply_async(best_answer, (partial(stuck_in_flint, "so far"), 1))
        assert pending.get(60) == ("so far", True)


def everything(form, time_limit=None):
    taught = teach(form, loss="logistic", time_limit=time_limit)
    ranked = waring_rank(form, time_limit=time_limit)
    return taught.to_csv(200), taught.X.tolist(), repr(taught), ranked.to_json(300), ranked.powers


def test_threads_get_what_one_thread_gets_and_leave_the_precision():
    forms = [f"x^5 + {k}*x^3*y^2 + x*y^4 + y^5" for k in range(1, 5)]
    precision, interval = ctx.prec, sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(4) as pool:
            found = list(pool.map(everything, forms, [None, None, None, 300]))
    finally:
        sys.setswitchinterval(interval)
    assert ctx.prec == precision
    assert found == list(map(everything, forms))


@pytest.fixture
def busy_thread():
    """Another thread is in the middle of a search."""
    started, released = threading.Event(), threading.Event()
    thread = threading.Thread(target=within, args=(None, lambda: started.set() or released.wait()))
    yield lambda: thread.start() or started.wait()
    released.set()
    thread.join()


def test_a_results_properties_and_printing_wait_for_another_threads_search(busy_thread):
    result = teach("x")
    uses = [repr, *(lambda r, name=name: getattr(r, name) for name in ("X", "refit_error"))]
    threads = [threading.Thread(target=use, args=(result,)) for use in uses]
    repr(result)
    busy_thread()
    for thread in threads:
        thread.start()
        thread.join(0.1)
    assert all(thread.is_alive() for thread in threads)


def test_the_limit_holds_while_another_thread_searches(busy_thread):
    busy_thread()
    with pytest.raises(UndecidedError, match=r"time limit of 0\.1 s"):
        within(0.1, int)


def test_a_pool_that_is_forked_during_another_threads_search_can_work(busy_thread):
    busy_thread()
    with multiprocessing.Pool(1) as pool:
        assert pool.apply_async(within, (None, int)).get(60) == 0


def test_searches_with_a_time_limit_run_side_by_side():
    meeting = multiprocessing.Barrier(2)
    with ThreadPoolExecutor(2) as pool:
        assert sorted(pool.map(within, [60] * 2, [meeting.wait] * 2)) == [0, 1]


def failing():
    raise InputError("from the child")


def test_an_error_comes_back_from_the_child():
    with pytest.raises(InputError, match="from the child"):
        best_answer(failing, 60)


def warning_twice():
    for _ in range(2):
        warnings.warn("read one way", InputWarning, stacklevel=1)
    return space(2, 2)


def test_a_warning_comes_back_from_the_child():
    with pytest.warns(InputWarning, match="read one way"):
        within(60, warning_twice)


def test_the_command_prints_a_warning_once(starke, monkeypatch):
    monkeypatch.setattr("starke_symbolic.space", lambda **_: within(60, warning_twice))
    run = starke("space", "--dimension", 2, "--degree", 2, "--time-limit", 60)
    assert run.stderr == "Note: read one way\n"


def outgrowing(error):
    yield "so far"
    raise error("the next answer is too large")


@pytest.mark.parametrize("time_limit", [None, 60])
@pytest.mark.parametrize("error", [LimitError, MemoryError])
def test_a_limit_on_size_keeps_the_answer_so_far(time_limit, error):
    assert best_answer(partial(outgrowing, error), time_limit) == ("so far", True)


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
    assert verify(tmp_path / "proof.json").lower == printed["lower"] >= 14
