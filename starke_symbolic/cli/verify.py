import json
from functools import partial
from pathlib import Path
from typing import Any

import click

import starke_symbolic
from starke_symbolic.cli import options
from starke_symbolic.cli.output import progress


@options.command("starke verify proof.json --proof latex")
@click.argument("certificate", metavar="PROOF.json")
@click.option(
    "--proof",
    type=click.Choice(["text", "latex", "standalone"]),
    help="Print the proof: as text, as LaTeX to paste, or as a whole LaTeX document.",
)
@options.stack(options.as_json, options.digits, options.time_limit())
def verify(
    certificate: str, proof: str | None, as_json: bool, digits: int, time_limit: float
) -> None:
    """Check a certificate, and print the claim that it proves."""
    from starke_symbolic.effort import within

    try:
        with progress():
            verdict = within(time_limit, partial(_verdict, certificate, proof, digits))
    except starke_symbolic.CertificateError as error:
        verdict = {"verified": False, "reason": str(error)}
        click.echo(json.dumps(verdict) if as_json else f"Rejected: {error}")
        raise SystemExit(1) from None
    plain = verdict.get("proof", f"Verified: {verdict['claim']}")
    click.echo(json.dumps(verdict) if as_json else plain)


def _verdict(certificate: str, proof: str | None, digits: int) -> dict[str, Any]:
    result = starke_symbolic.verify(Path(certificate))
    verdict = {"verified": True, "claim": result.claim}
    verdict |= {k: getattr(result, k) for k in ("status", "lower", "upper") if hasattr(result, k)}
    if proof == "text":
        verdict["proof"] = result.proof_text(digits)
    elif proof is not None:
        verdict["proof"] = result.proof_latex(digits, standalone=proof == "standalone")
    return verdict
