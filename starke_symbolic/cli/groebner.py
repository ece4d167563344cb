from typing import Any

import click

import starke_symbolic
from starke_symbolic.cli import options
from starke_symbolic.cli.output import emit


@options.command("starke groebner 'x^3 - 3*x*y^2' --terms 2")
@options.target
@click.option(
    "--terms", type=int, metavar="M", help="The m to try.  [default: the least that works]"
)
@options.stack(options.power_degree, options.as_json, options.time_limit(60))
def groebner(as_json: bool, **arguments: Any) -> None:
    """Compute the Gröbner basis of the paper's system (6).

    The least m whose basis is not {1} is the complex rank, a lower bound on the teaching dimension.
    """
    result = starke_symbolic.groebner(**arguments)
    emit(result, as_json=as_json)
