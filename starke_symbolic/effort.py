"""Running a search under a time limit, and hearing how it is getting on.

A search is a generator of ever better answers. Neither FLINT nor BLAS can be interrupted from
Python, so a search with a time limit runs in a child process that can be killed.
"""

import ctypes
import math
import multiprocessing
import os
import signal
import sys
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial
from numbers import Real
from typing import Any, TypeVar

from starke_symbolic.errors import InputError, LimitError, StarkeError, UndecidedError

Answer = TypeVar("Answer")
Listener = Callable[[str], None]

_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)
_POLL_SECONDS = 0.1
_ORPHAN_SECONDS = 5
_PR_SET_PDEATHSIG = 1


class _TimeUp(BaseException):
    """Not an Exception, so that no handler inside a search swallows it."""


def report(activity: str) -> None:
    """Say what the search is doing. Call it in every long loop."""
    listener = _listener.get()
    if listener is not None:
        listener(activity)


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def best_answer(
    search: Callable[[], Iterator[Answer]], time_limit: float | None
) -> tuple[Answer, bool]:
    """The search's last answer, and whether Ctrl-C or a limit on time or size cut it short."""
    if time_limit is not None and not (isinstance(time_limit, Real) and time_limit > 0):
        raise InputError(f"the time limit must be a positive number of seconds, not {time_limit!r}")
    if time_limit is None or math.isinf(time_limit):
        answers = search()
    elif multiprocessing.current_process().daemon:
        answers = _in_this_process(search, time.monotonic() + time_limit)
    else:
        answers = _in_child_process(search, time_limit)
    latest: list[Answer] = []
    try:
        for answer in answers:
            latest = [answer]
    except _TimeUp:
        if not latest:
            raise UndecidedError(f"undecided within the time limit of {time_limit:g} s") from None
        return latest[0], True
    except (KeyboardInterrupt, LimitError, UndecidedError):
        if not latest:
            raise
        return latest[0], True
    return latest[0], False


def within(time_limit: float | None, compute: Callable[[], Answer]) -> Answer:
    """The value of a computation that has no partial answers."""
    return best_answer(partial(_once, compute), time_limit)[0]


def _once(compute: Callable[[], Answer]) -> Iterator[Answer]:
    yield compute()


def _in_this_process(search: Callable[[], Iterator[Answer]], deadline: float) -> Iterator[Answer]:
    """A daemon, such as a Dask worker, may have no children: it stops at the next report."""

    def watch_the_clock(_activity: str) -> None:
        if time.monotonic() > deadline:
            raise _TimeUp

    with listening(watch_the_clock):
        yield from search()


def _in_child_process(search: Callable[[], Iterator[Answer]], seconds: float) -> Iterator[Answer]:
    deadline = time.monotonic() + seconds
    context: Any = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
    receiver, sender = context.Pipe(duplex=False)
    child = context.Process(target=_serve, args=(search, sender, seconds, os.getpid()), daemon=True)
    child.start()
    sender.close()
    activity = "working"
    try:
        while time.monotonic() < deadline:
            report(activity)
            if not receiver.poll(_POLL_SECONDS):
                continue
            kind, payload = receiver.recv()
            if kind == "done":
                return
            if kind == "error":
                raise payload
            if kind == "answer":
                yield payload
            else:
                activity = payload
        raise _TimeUp
    except EOFError:
        raise UndecidedError("the computation died, most likely for want of memory") from None
    finally:
        child.kill()
        child.join()
        receiver.close()


def _serve(search: Callable[[], Iterator[Any]], sender: Any, seconds: float, parent: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # If the parent is killed first, a signal ends this process, even inside a C call.
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
        if os.getppid() != parent:
            return
    elif sys.platform != "win32":
        signal.signal(signal.SIGALRM, signal.SIG_DFL)
        signal.alarm(min(math.ceil(seconds) + _ORPHAN_SECONDS, 2**30))
    try:
        with listening(lambda activity: sender.send(("activity", activity))):
            for answer in search():
                sender.send(("answer", answer))
        sender.send(("done", None))
    except BrokenPipeError:
        return
    except MemoryError:
        sender.send(("error", UndecidedError("the computation ran out of memory")))
    except Exception as error:
        if not isinstance(error, StarkeError):
            error.add_note(traceback.format_exc())
        sender.send(("error", error))
