from functools import partial
from typing import Any

import click

import starke_symbolic
from starke_symbolic.cli import options
from starke_symbolic.cli.learner_options import learner, teacher
from starke_symbolic.cli.output import emit, note
from starke_symbolic.cli.parameters import check_condition


@options.command("starke check 'y - x' --loss hinge --examples set.csv")
@options.target
@learner()
@teacher
@options.parameter
@click.option("--examples", required=True, metavar="SET.csv", help="The set, with the label last.")
@click.option(
    "--tolerance",
    metavar="T",
    help="How far the output may be from the target, relative to its norm; 0 for exactly.  "
    "[default: what the rounding of cells with 15 digits or more explains]",
)
@options.certificate
@options.stack(options.as_json, options.digits, options.time_limit(), options.seed)
def check(certificate: str | None, as_json: bool, **arguments: Any) -> None:
    """Decide whether your own set teaches a target.

    It also says whether the set is minimal, or else what it teaches. TARGET is as for teach. It and
    the set may hold radicals, such as (1+sqrt(2))/2. The exit status is 1 if the answer is no.
    """
    if arguments["parameter"] is not None:
        check_condition(arguments)
        return
    result = starke_symbolic.check(**arguments)
    if certificate is not None and result.certificate is None:
        from starke_symbolic.api.check import NO_CERTIFICATE

        note(f"Note: {certificate} is not written: {NO_CERTIFICATE}.")
        certificate = None
    files = {certificate: partial(getattr, result, "certificate")}
    emit(result, as_json=as_json, digits=arguments["digits"], files=files)
    if not result.teaches:
        raise SystemExit(1)
