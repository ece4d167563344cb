"""`teach` and `check`, when --parameter is given."""

from functools import partial
from typing import Any

import click

import starke_symbolic
from starke_symbolic.cli.output import emit, picture_of


def teach_cases(arguments: dict[str, Any]) -> None:
    """The arguments are those of the function. The options for output are the context's."""
    from starke_symbolic.api.parameters import require_without
    from starke_symbolic.render.figures import picture_format

    given = click.get_current_context().params
    require_without({"compare": given["compare"]})
    if given["plot"] is not None:
        picture_format(given["plot"])
    result: Any = starke_symbolic.teach(**arguments)
    if given["output"] is not None and not hasattr(result, "to_csv"):
        raise starke_symbolic.InputError(
            "--parameter in the target does not go with --output; teach one member for its set"
        )
    files = {
        given["output"]: getattr(result, "to_csv", str),
        given["certificate"]: partial(getattr, result, "certificate"),
        given["plot"]: partial(picture_of, result, given["plot"]),
    }
    emit(result, as_json=given["as_json"], digits=given["digits"], files=files)


def check_condition(arguments: dict[str, Any]) -> None:
    from starke_symbolic.api.parameters import require_without

    given = click.get_current_context().params
    require_without({"certificate": given["certificate"]})
    result: Any = starke_symbolic.check(**arguments)
    emit(result, as_json=given["as_json"], digits=given["digits"])
    if result.teaches is False:
        raise SystemExit(1)
