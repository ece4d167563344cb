from functools import partial
from typing import Any

import click

import starke_symbolic
from starke_symbolic.cli import options
from starke_symbolic.cli.output import emit


@options.command("starke perceptron --target 1,2 --start 3,0")
@click.option("--target", required=True, metavar="W", help="The weights to teach, such as 1,2.")
@click.option("--start", metavar="W", help="The learner's first weights, if they are known.")
@click.option(
    "--goal",
    default="direction",
    show_default=True,
    metavar="KIND",
    help="direction, or vector for the target itself.",
)
@click.option("--start-norm", metavar="B", help="A bound on the norm of an unknown start.")
@click.option("--epsilon", metavar="E", help="From an unknown start, reach a cosine of 1 − E.")
@click.option("--rate", default="1", show_default=True, metavar="R", help="The learning rate.")
@options.stack(options.certificate, options.as_json, options.digits, options.time_limit())
def perceptron(certificate: str | None, as_json: bool, digits: int, **arguments: Any) -> None:
    """Teach an online perceptron with the fewest examples."""
    result = starke_symbolic.teach_perceptron(**arguments)
    files = {certificate: partial(getattr, result, "certificate")}
    emit(result, as_json=as_json, digits=digits, files=files)
