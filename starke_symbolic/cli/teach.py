from functools import partial
from typing import Any

import click

import starke_symbolic
from starke_symbolic.cli import options
from starke_symbolic.cli.learner_options import learner
from starke_symbolic.cli.output import emit, progress


@options.command("starke teach 'x^3 - 3*x*y^2' --loss hinge --output set.csv")
@options.target
@learner
@click.option("--output", metavar="SET.csv", help="Save the set.")
@click.option("--exact", is_flag=True, help="Save fractions and radicals, not decimals.")
@click.option("--distinct", is_flag=True, help="List a repeated example once, with its copies.")
@options.stack(options.certificate, options.as_json, options.digits)
@options.stack(options.time_limit(), options.seed)
def teach(
    output: str | None,
    exact: bool,
    distinct: bool,
    certificate: str | None,
    as_json: bool,
    digits: int,
    **arguments: Any,
) -> None:
    """Find the smallest teaching set, with proof.

    TARGET is a polynomial, or a file: a polynomial (.txt), or points and weights (.csv).
    """
    with progress():
        result = starke_symbolic.teach(**arguments)
    files = {
        output: partial(result.to_csv, digits, exact=exact, distinct=distinct),
        certificate: partial(getattr, result, "certificate"),
    }
    emit(result, as_json=as_json, digits=digits, files=files, distinct=distinct)
