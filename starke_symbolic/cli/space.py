import click

import starke_symbolic
from starke_symbolic.cli import options
from starke_symbolic.cli.output import emit


@options.command("starke space --dimension 3 --degree 4")
@click.option("--dimension", type=int, required=True, metavar="D", help="The number of variables.")
@click.option("--degree", type=int, required=True, metavar="P", help="p in ⟨x,z⟩^p.")
@options.stack(options.as_json, options.time_limit())
def space(dimension: int, degree: int, as_json: bool, time_limit: float) -> None:
    """Bound the teaching dimension of a whole space.

    It is the most examples that any target needs, for regularized square loss.
    """
    emit(starke_symbolic.space(dimension=dimension, degree=degree), as_json=as_json)
