"""The starke command, and its exit statuses."""

import io
import signal
import sys
from typing import Any

import click

from starke_symbolic import __version__
from starke_symbolic.cli.approximate import approximate
from starke_symbolic.cli.audit import audit
from starke_symbolic.cli.check import check
from starke_symbolic.cli.groebner import groebner
from starke_symbolic.cli.output import start_clock
from starke_symbolic.cli.perceptron import perceptron
from starke_symbolic.cli.rank import rank
from starke_symbolic.cli.space import space
from starke_symbolic.cli.teach import teach
from starke_symbolic.cli.verify import verify
from starke_symbolic.errors import InputError, StarkeError, UndecidedError

_BAD_INPUT, _UNDECIDED = 2, 3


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
        except MemoryError:
            message, status = "the computation ran out of memory", _UNDECIDED
        except OSError as error:
            # Python would try to flush the stream again as it exits, and complain.
            sys.stdout = io.StringIO()
            message, status = f"input or output failed: {error.strerror}", _BAD_INPUT
        except KeyboardInterrupt:
            message, status = "interrupted before there was any answer", _UNDECIDED
        click.echo(f"Error: {message}", err=True)
        raise SystemExit(status)

    def list_commands(self, ctx: click.Context) -> list[str]:
        """The main job first, where click would sort by name."""
        return list(self.commands)


@click.group(
    cls=_Starke,
    commands=[teach, rank, verify, check, approximate, perceptron, space, groebner, audit],
    epilog="\b\nExample:\n  starke teach 'x^3 - 3*x*y^2'\n\n"
    "Exit status: 0 an answer, 1 a check says no, 2 bad input, 3 undecided in time.",
)
@click.help_option("-h", "--help")
@click.version_option(__version__, message="starke %(version)s")
def starke() -> None:
    """Smallest teaching sets for kernel learners, and Waring ranks, with checked proofs."""


def main() -> None:
    # The output is mathematics, and needs more than a legacy code page holds.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    # A closed pipe must not end in status 1, which is a verdict.
    if sys.platform != "win32":
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    starke(prog_name="starke")
