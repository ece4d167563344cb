import json
from pathlib import Path

import click

import starke_symbolic
from starke_symbolic.cli import options
from starke_symbolic.cli.output import progress


@options.command("starke verify proof.json")
@click.argument("certificate", metavar="PROOF.json")
@options.stack(options.as_json, options.time_limit())
def verify(certificate: str, as_json: bool, time_limit: float) -> None:
    """Check a certificate, and print the claim that it proves."""
    try:
        with progress():
            result = starke_symbolic.verify(Path(certificate), time_limit=time_limit)
    except starke_symbolic.CertificateError as error:
        verdict = {"verified": False, "reason": str(error)}
        click.echo(json.dumps(verdict) if as_json else f"Rejected: {error}")
        raise SystemExit(1) from None
    bounds = {
        key: getattr(result, key) for key in ("status", "lower", "upper") if hasattr(result, key)
    }
    verdict = {"verified": True, "claim": result.claim, **bounds}
    click.echo(json.dumps(verdict) if as_json else f"Verified: {result.claim}")
