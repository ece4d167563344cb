"""A time limit for extra work, which starts no process because the caller set no limit."""

import time
from collections.abc import Callable, Iterator

from starke_symbolic.effort import Answer, TimeUp, best_answer, listening


def best_in_this_process(
    search: Callable[[], Iterator[Answer]], seconds: float
) -> tuple[Answer, bool]:
    """As `best_answer`, but the search ends only when it next reports what it is doing."""
    deadline = time.monotonic() + seconds

    def watch(_activity: str) -> None:
        if time.monotonic() > deadline:
            raise TimeUp

    with listening(watch):
        return best_answer(search, None)
