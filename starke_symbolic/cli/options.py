"""Options that several commands share. Each has the name of the API's argument."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

from starke_symbolic.cli.command import Subcommand
from starke_symbolic.time_limits import read_time_limit

Command = TypeVar("Command", bound=Callable[..., Any])
Decorator = Callable[[Any], Any]


def stack(*decorators: Decorator) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


def command(example: str) -> Callable[[Callable[..., None]], click.Command]:
    return click.command(cls=Subcommand, epilog=f"\b\nExample:\n  {example}")


def time_limit(default: float = 300) -> Decorator:
    return click.option(
        "--time-limit",
        type=float,
        default=default,
        show_default=True,
        callback=lambda _context, _option, seconds: read_time_limit(seconds),
        metavar="SECONDS",
        help="Stop by then, with what is proved so far.",
    )


as_json = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
digits = click.option(
    "--digits",
    type=click.IntRange(min=1),
    default=17,
    show_default=True,
    metavar="N",
    help="Significant digits in decimals.",
)
seed = click.option(
    "--seed", type=int, default=0, show_default=True, metavar="N", help="Seed of the search."
)
certificate = click.option(
    "--certificate", metavar="PROOF.json", help="Save the proof, for `starke verify`."
)
target = stack(
    click.argument("target"),
    click.option("--variables", metavar="x,y", help="The variables, in order."),
)
parameter = click.option(
    "--parameter", metavar="c", help="Answer for every value of this name. check takes a,b,c."
)
power_degree = click.option(
    "--degree", type=int, metavar="P", help="p in ⟨x,z⟩^p, for a file of points."
)
