"""Printing a result, and showing progress while waiting for it."""

from __future__ import annotations

import json
import shutil
import sys
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from collections.abc import Callable

    from starke_symbolic.api.results import Result

_QUIET_SECONDS = 1
_LEAST_SECONDS_TO_WRITE = 4
_STARTED = "starke.started"


def start_clock(context: click.Context) -> None:
    context.meta[_STARTED] = time.monotonic()


@contextmanager
def progress() -> Iterator[None]:
    """On a terminal, one line of standard error says what a slow search is doing."""
    from starke_symbolic.effort import listening

    if not (sys.stderr and sys.stderr.isatty()):
        yield
        return
    from rich.console import Console
    from rich.live import Live
    from rich.spinner import Spinner
    from rich.text import Text

    spinner, started = Spinner("dots"), time.monotonic()
    # No thread refreshes the line, because the search forks.
    live = Live(spinner, console=Console(stderr=True), auto_refresh=False, transient=True)

    def show(activity: str) -> None:
        if (elapsed := time.monotonic() - started) > _QUIET_SECONDS:
            spinner.update(text=Text(f"{activity} ({elapsed:.0f} s)"))
            live.start()
            live.refresh()

    try:
        with listening(show):
            yield
    finally:
        live.stop()


def emit(
    result: Result,
    *,
    as_json: bool,
    digits: int = 17,
    files: Mapping[str | None, Callable[[], str | bytes]] | None = None,
    **json_options: Any,
) -> None:
    """Print the result and write the files that were asked for, or fail and do neither.

    `files` maps a path, or None if its option was not given, to what makes its content.
    """
    from starke_symbolic.effort import within
    from starke_symbolic.formats.files import write_files

    context = click.get_current_context()
    spent = time.monotonic() - context.meta[_STARTED]
    left = max(context.params.get("time_limit", float("inf")) - spent, _LEAST_SECONDS_TO_WRITE)
    wanted = {path: make for path, make in (files or {}).items() if path is not None}
    is_terminal = sys.stdout and sys.stdout.isatty()
    width = min(shutil.get_terminal_size((100, 0)).columns, 100) if is_terminal else 100
    show = (
        partial(_json_text, result, digits, json_options)
        if as_json
        else partial(result.to_text, digits, width)
    )
    # Many digits of a large set take time too, so the limit also covers writing them out.
    with progress():
        text, *contents = within(left, partial(_made, [show, *wanted.values()]))
    write_files(dict(zip(wanted, contents, strict=True)))
    click.echo(text)


def picture_of(result: Any, path: Any) -> bytes:
    from starke_symbolic.api.figures import picture

    return picture(result.plot(), path)


def _json_text(result: Result, digits: int, options: dict[str, Any]) -> str:
    return json.dumps(result.to_json(digits, **options))


def _made(makers: list[Callable[[], str | bytes]]) -> list[str | bytes]:
    return [make() for make in makers]
