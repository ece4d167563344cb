"""Printing a result, and saving its files."""

from __future__ import annotations

import io
import json
import os
import shutil
import sys
import time
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from typing import TYPE_CHECKING, Any

import click

from starke_symbolic.effort import showing_progress
from starke_symbolic.errors import UndecidedError
from starke_symbolic.parsing.files.whole import replacing, write_files
from starke_symbolic.time_limits import TimeUp, answers

if TYPE_CHECKING:
    from collections.abc import Callable

    from starke_symbolic.results.base import Result

    Maker = Callable[[], str | bytes]

_LEAST_SECONDS_TO_WRITE = 20
_STARTED = "starke.started"


def start_clock(context: click.Context) -> None:
    context.meta[_STARTED] = time.monotonic()


def _seconds_left(context: click.Context) -> float:
    return float(context.params["time_limit"] + context.meta[_STARTED] - time.monotonic())


def note(text: str) -> None:
    """A line on standard error. Failing to write it costs no result, and no exit status."""
    try:
        click.echo(text, err=True)
    except OSError:
        sys.stderr = io.StringIO()


def emit(
    result: Result,
    *,
    as_json: bool,
    digits: int = 17,
    files: Mapping[str | None, Maker] | None = None,
    **json_options: Any,
) -> None:
    """Print the result, and write the files that were asked for.

    `files` maps a path, or None if its option was not given, to what makes its content.
    """
    is_terminal = sys.stdout and sys.stdout.isatty()
    width = min(shutil.get_terminal_size((100, 0)).columns, 100) if is_terminal else 100
    show = (
        partial(_json_text, result, digits, json_options)
        if as_json
        else partial(result.to_text, digits, width)
    )
    wanted = {path: make for path, make in (files or {}).items() if path is not None}
    deliver(show, result._verdict, wanted, as_json=as_json)


def deliver(
    show: Maker, verdict: Callable[[], dict[str, Any]], files: Mapping[str, Maker], *, as_json: bool
) -> None:
    """Whatever fails, the verdict is printed, and an old file is replaced only if nothing does."""
    context = click.get_current_context()
    proof = context.params.get("certificate")
    # The certificate is quick to write and holds all the rest, so it comes first.
    makers = (
        {path: make for path, make in files.items() if path == proof} | {None: show} | {**files}
    )
    seconds = max(_seconds_left(context), _LEAST_SECONDS_TO_WRITE)
    made: dict[Any, str | bytes] = {}
    hint = ""
    with _telling_on_failure(verdict), showing_progress(), suppress(KeyboardInterrupt):
        try:
            # Many digits of a large set take time too, so writing them out has a limit.
            made.update(answers(partial(_made, makers), seconds))
        except TimeUp:
            hint = " Try fewer --digits, or a longer --time-limit."
    if None not in made:
        note(f"Note: writing was cut short, so only the verdict is printed.{hint}")
        made[None] = json.dumps(verdict() | {"abridged": True}) if as_json else _lines(verdict())
    text = made.pop(None)
    with ExitStack() as stack:
        try:
            if missing := [path for path in files if path not in made]:
                write_files({p: made[p] for p in made if p == proof and not os.path.exists(p)})
                raise UndecidedError(f"writing was cut short, so {missing[0]} was not saved")
            stack.enter_context(replacing(made))
        finally:
            try:
                with _telling_on_failure(verdict):
                    click.echo(text)
            except BrokenPipeError:
                # A reader such as `head` has seen enough, and the files are still wanted.
                stack.close()
                raise


@contextmanager
def _telling_on_failure(verdict: Callable[[], dict[str, Any]]) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        if not isinstance(error, BrokenPipeError):
            note(_lines(verdict()))
        raise


def _lines(verdict: dict[str, Any]) -> str:
    return verdict.get("claim") or "\n".join(f"{name}: {fact}" for name, fact in verdict.items())


def picture_of(result: Any, path: Any) -> bytes:
    from starke_symbolic.render.figures import picture

    return picture(result.plot(), path)


def _json_text(result: Result, digits: int, options: dict[str, Any]) -> str:
    return json.dumps(result.to_json(digits, **options))


def _made(makers: Mapping[Any, Maker]) -> Iterator[tuple[Any, str | bytes]]:
    return ((key, make()) for key, make in makers.items())
