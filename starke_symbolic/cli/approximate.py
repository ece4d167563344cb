from functools import partial
from typing import Any

import click

import starke_symbolic
from starke_symbolic.cli import options
from starke_symbolic.cli.learner_options import learner
from starke_symbolic.cli.output import emit, picture_of
from starke_symbolic.errors import UndecidedError


@options.command("starke approximate data.csv --size 20 --output set.csv")
@click.argument("data", required=False)
@click.option("--size", type=int, metavar="M", help="At most so many examples, copies counted.")
@click.option("--epsilon", metavar="E", help="At most this excess risk, or distance to a target.")
@click.option(
    "--target", metavar="TARGET", help="Approximate this; DATA then steers and scores the set."
)
@click.option("--variables", metavar="x,y", help="The variables, in order.")
@learner(kernel="gaussian for data", losses="square or hinge")
@click.option(
    "--method",
    type=click.Choice(["greedy", "nystrom"]),
    default="greedy",
    show_default=True,
    help="Choose centres and move them, or draw rows at random.",
)
@click.option("--bounds", metavar="LOW,HIGH", help="Keep each feature within these, or the 'data'.")
@click.option("--on-rows", is_flag=True, help="Keep the centres on rows of the data.")
@click.option(
    "--draws", type=int, default=30, show_default=True, metavar="K", help="Nyström's best of K."
)
@click.option("--output", metavar="SET.csv", help="Save the set.")
@click.option("--distinct", is_flag=True, help="List a repeated example once, with its copies.")
@click.option("--plot", metavar="FILE", help="Save a picture: .png, .svg or .pdf.")
@options.stack(options.certificate, options.as_json, options.digits)
@options.stack(options.time_limit(), options.seed)
def approximate(
    output: str | None,
    distinct: bool,
    plot: str | None,
    certificate: str | None,
    as_json: bool,
    digits: int,
    **arguments: Any,
) -> None:
    """Find a small set that teaches nearly the same hypothesis.

    DATA is a CSV file with the label last, or LIBSVM text; its kernel is gaussian by default. A
    polynomial, a LIBSVM model or a JSON target may stand in its place.
    """
    from starke_symbolic.render.figures import picture_format

    if plot is not None:
        picture_format(plot)
    result = starke_symbolic.approximate(**arguments)
    files = {
        output: partial(result.to_csv, digits, distinct=distinct),
        certificate if result.proved else None: partial(getattr, result, "certificate"),
        plot: partial(picture_of, result, plot),
    }
    emit(result, as_json=as_json, digits=digits, files=files, distinct=distinct)
    if certificate is not None and not result.proved:
        raise UndecidedError(f"{certificate} is not written, since the distance is not proved")
