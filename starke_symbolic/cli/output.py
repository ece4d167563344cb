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


def asked(option: str) -> Any:
    """The value of one of the command's options, or None if it has no such option."""
    return click.get_current_context().params.get(option)


def emit(result: Result, *, has_certificate: bool = True) -> None:
    """Print the result, and write the files that were asked for."""
    digits, distinct = asked("digits") or 17, bool(asked("distinct"))
    is_terminal = sys.stdout and sys.stdout.isatty()
    width = min(shutil.get_terminal_size((100, 0)).columns, 100) if is_terminal else 100
    show = partial(result.to_text, digits, width)
    if asked("json"):
        show = partial(_json_text, result, digits, distinct)
    files: dict[str, Maker] = {}
    if asked("output") is not None:
        files[asked("output")] = _csv_maker(result, distinct)
    if asked("certificate") is not None and has_certificate:
        files[asked("certificate")] = partial(getattr, result, "certificate")
    if asked("plot") is not None:
        files[asked("plot")] = partial(_picture, result, asked("plot"))
    deliver(show, result._verdict, files)


def _csv_maker(result: Any, distinct: bool) -> Maker:
    from starke_symbolic.results.training_sets import HasExamples

    if not isinstance(result, HasExamples):
        return partial(result.to_csv)
    source = click.get_current_context().get_parameter_source("digits")
    digits = None if source is click.core.ParameterSource.DEFAULT else asked("digits")
    return partial(result._checked_csv, digits, exact=bool(asked("exact")), distinct=distinct)


def deliver(show: Maker, verdict: Callable[[], dict[str, Any]], files: Mapping[str, Maker]) -> None:
    """Whatever fails, the verdict is printed, and an old file is replaced only if nothing does."""
    proof, as_json = asked("certificate"), asked("json")
    # The certificate is quick to write and holds all the rest, so it comes first.
    makers = (
        {path: make for path, make in files.items() if path == proof} | {None: show} | {**files}
    )
    seconds = max(_seconds_left(click.get_current_context()), _LEAST_SECONDS_TO_WRITE)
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
            missing = [path for path in files if path not in made]
            if missing:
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


def _picture(result: Any, path: Any) -> bytes:
    from starke_symbolic.render.figures import picture

    return picture(result.plot(), path)


def _json_text(result: Result, digits: int, distinct: bool) -> str:
    return json.dumps(result.to_json(digits, distinct=distinct))


def _made(makers: Mapping[Any, Maker]) -> Iterator[tuple[Any, str | bytes]]:
    return ((key, make()) for key, make in makers.items())
