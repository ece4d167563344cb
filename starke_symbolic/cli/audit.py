import click

import starke_symbolic
from starke_symbolic.cli import options
from starke_symbolic.cli.output import emit


@options.command("starke audit lemma-3")
@click.argument("claim", required=False)
@options.stack(options.as_json, options.time_limit())
def audit(claim: str | None, as_json: bool, time_limit: float) -> None:
    """Check the statements and printed numbers of the two papers.

    With a CLAIM, show its statement, the evidence and the mend.
    """
    result = starke_symbolic.audit(claim, time_limit=time_limit)
    emit(result, as_json=as_json)
