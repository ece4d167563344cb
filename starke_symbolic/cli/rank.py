from functools import partial
from typing import Any

import click

import starke_symbolic
from starke_symbolic.cli import options
from starke_symbolic.cli.output import emit, picture_of


@options.command("starke rank 'x*y*z' --field complex --certificate proof.json")
@options.target
@click.option(
    "--field",
    type=click.Choice(["real", "complex"]),
    default="real",
    show_default=True,
    help="Where the points and weights lie.",
)
@options.parameter
@click.option(
    "--plot", metavar="FILE", help="With --parameter, save a picture: .png, .svg or .pdf."
)
@options.stack(options.power_degree, options.certificate, options.as_json, options.digits)
@options.stack(options.time_limit(), options.seed)
def rank(
    plot: str | None, certificate: str | None, as_json: bool, digits: int, **arguments: Any
) -> None:
    """Find the Waring rank of a form, with proof.

    That is the fewest powers of linear forms whose weighted sum is the target.

    TARGET is a homogeneous polynomial, or a file: one of those (.txt), or points (.csv).
    """
    if plot is not None:
        from starke_symbolic.render.figures import picture_format

        if arguments["parameter"] is None:
            raise starke_symbolic.InputError("--plot draws a family's rank, and needs --parameter")
        picture_format(plot)
    result = starke_symbolic.waring_rank(**arguments)
    files = {
        certificate: partial(getattr, result, "certificate"),
        plot: partial(picture_of, result, plot),
    }
    emit(result, as_json=as_json, digits=digits, files=files)
