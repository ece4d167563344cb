"""The starke command, and its exit statuses."""

import io
import sys
from importlib import import_module
from importlib.util import find_spec
from typing import Any

import click

from starke_symbolic import __version__
from starke_symbolic.cli.output import start_clock
from starke_symbolic.errors import InputError, StarkeError, UndecidedError

_BAD_INPUT, _UNDECIDED = 2, 3
_COMMANDS = (
    "teach",
    "rank",
    "verify",
    "check",
    "approximate",
    "perceptron",
    "space",
    "groebner",
    "audit",
)


class _Starke(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        start_clock(ctx)
        try:
            return super().invoke(ctx)
        except InputError as error:
            message, status = str(error), _BAD_INPUT
        except UndecidedError as error:
            message, status = str(error), _UNDECIDED
        except StarkeError as error:
            message, status = f"the checker refused the search's result: {error}", _UNDECIDED
        except KeyboardInterrupt:
            message, status = "interrupted before there was any answer", _UNDECIDED
        click.echo(f"Error: {message}", err=True)
        raise SystemExit(status)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [name for name in _COMMANDS if find_spec(f"{__package__}.{name}")]

    def get_command(self, ctx: click.Context, cmd_name: str) -> Any:
        if cmd_name not in self.list_commands(ctx):
            return None
        return getattr(import_module(f"{__package__}.{cmd_name}"), cmd_name)


@click.group(
    cls=_Starke,
    epilog="\b\nExample:\n  starke teach 'x^3 - 3*x*y^2'\n\n"
    "Exit status: 0 an answer, 1 a check says no, 2 bad input, 3 undecided in time.",
)
@click.version_option(__version__, message="starke %(version)s")
def starke() -> None:
    """Smallest teaching sets for kernel learners, and Waring ranks, with checked proofs."""


def main() -> None:
    # The output is mathematics, and needs more than a legacy code page holds.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    starke(prog_name="starke")
