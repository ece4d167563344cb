"""One line of standard error that says what a slow search is doing."""

import multiprocessing
import shutil
import sys
import threading
import time
from contextlib import suppress

_QUIET_SECONDS = 1
_SECONDS_APART, _SECONDS_APART_IN_A_LOG = 0.1, 10


def is_watched() -> bool:
    """Whether a terminal or a notebook shows standard error. Workers would fight over its line."""
    if multiprocessing.parent_process() or threading.current_thread() != threading.main_thread():
        return False
    with suppress(AttributeError, ValueError):
        return sys.stderr.isatty() or type(sys.stderr).__module__.startswith("ipykernel")
    return False


class ProgressLine:
    """It is written over while someone watches. In a log, it is repeated now and then."""

    def __init__(self) -> None:
        self._is_watched = is_watched()
        self._started = time.monotonic()
        self._due = self._started + _QUIET_SECONDS
        self._width = 0

    def show(self, activity: str) -> None:
        now = time.monotonic()
        if now < self._due:
            return
        line = f"{activity} ({now - self._started:.0f} s)"
        if self._is_watched:
            self._write_over(line[: shutil.get_terminal_size().columns - 1])
            self._due = now + _SECONDS_APART
        else:
            _write(line + "\n")
            self._due = now + _SECONDS_APART_IN_A_LOG

    def close(self) -> None:
        if self._width:
            self._write_over("")

    def _write_over(self, line: str) -> None:
        # A notebook knows no escape code but the carriage return.
        _write(f"\r{line.ljust(self._width)}\r")
        self._width = len(line)


def _write(text: str) -> None:
    """A terminal that has gone away must not end the search."""
    with suppress(OSError):
        print(text, end="", file=sys.stderr, flush=True)
