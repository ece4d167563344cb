import json
from functools import partial
from pathlib import Path
from typing import Any

import click

import starke_symbolic
from starke_symbolic.cli import options
from starke_symbolic.cli.output import deliver, note


@options.command("starke verify proof.json --proof latex")
@click.argument("certificate", metavar="PROOF.json")
@click.option(
    "--proof",
    type=click.Choice(["text", "latex", "standalone", "lean"]),
    help="Print the proof: as text, as LaTeX to paste, as a whole LaTeX document, or as Lean.",
)
@options.stack(options.as_json, options.digits, options.time_limit())
def verify(
    certificate: str, proof: str | None, as_json: bool, digits: int, time_limit: float
) -> None:
    """Check a certificate, and print the claim that it proves."""
    file = certificate if certificate == "-" else Path(certificate)
    try:
        result = starke_symbolic.verify(file, time_limit=time_limit)
    except starke_symbolic.CertificateError as error:
        verdict: dict[str, Any] = {"verified": False, "reason": str(error)}
        click.echo(json.dumps(verdict) if as_json else f"Rejected: {error}")
        raise SystemExit(1) from None
    verdict = {"verified": True} | result._verdict() | {"extensions": list(result.extensions)}
    show = partial(_text, result, verdict, proof, digits, as_json)
    deliver(show, verdict.copy, {}, as_json=as_json)


def _text(
    result: Any, verdict: dict[str, Any], proof: str | None, digits: int, as_json: bool
) -> str:
    if proof == "text":
        verdict = verdict | {"proof": result.proof_text(digits)}
    elif proof == "lean":
        from starke_symbolic.render.lean.export import export

        found = export(result._theorem)
        verdict = verdict | {"proof": found.text(), "missing": list(found.missing)}
        if found.missing and not as_json:
            note(f"Note: {found.summary()}")
    elif proof is not None:
        verdict = verdict | {"proof": result.proof_latex(digits, standalone=proof == "standalone")}
    if as_json:
        return json.dumps(verdict)
    if proof is not None:
        return str(verdict["proof"])
    if result.extensions:
        return f"Verified: {result.claim}\nExtensions used: {', '.join(result.extensions)}."
    return f"Verified: {result.claim}"
