import time
from functools import partial
from typing import Any

import click

import starke_symbolic
from starke_symbolic.cli import options
from starke_symbolic.cli.learner_options import learner, teacher
from starke_symbolic.cli.output import emit, picture_of
from starke_symbolic.cli.parameters import teach_cases


@options.command("starke teach 'x^3 - 3*x*y^2' --loss hinge --output set.csv")
@options.target
@learner()
@teacher
@options.parameter
@click.option("--output", metavar="SET.csv", help="Save the set.")
@click.option("--exact", is_flag=True, help="Save fractions and radicals, not decimals.")
@click.option("--distinct", is_flag=True, help="List a repeated example once, with its copies.")
@click.option("--plot", metavar="FILE", help="Save a picture: .png, .svg or .pdf.")
@click.option("--compare", is_flag=True, help="Show TD for each loss, regularized and not.")
@options.stack(options.certificate, options.as_json, options.digits)
@options.stack(options.time_limit(), options.seed)
def teach(
    output: str | None,
    exact: bool,
    distinct: bool,
    plot: str | None,
    compare: bool,
    certificate: str | None,
    as_json: bool,
    digits: int,
    **arguments: Any,
) -> None:
    """Find the smallest teaching set, with proof.

    A set teaches the target θ if θ is the only minimizer of Σ loss + Ω(‖θ‖²). TD, the teaching
    dimension, is the size of the smallest such set.

    TARGET is a polynomial in quotes, or a file: a polynomial (.txt), points and weights (.csv),
    either with its learner (.json), or a LIBSVM model.
    """
    if arguments["parameter"] is not None:
        teach_cases(arguments)
        return
    del arguments["parameter"]
    if compare:
        for_one_set = ("output", "exact", "distinct", "plot", "certificate", "pool")
        if given := [name for name in for_one_set if click.get_current_context().params[name]]:
            raise starke_symbolic.InputError(
                f"--compare prints a table and no set, so it does not go with --{given[0]}"
            )
        del arguments["pool"]
        table = starke_symbolic.compare(**arguments)
        emit(table, as_json=as_json, digits=digits)
        return
    if plot is not None:
        arguments["time_limit"] = _time_left_if_drawable(plot, arguments)
    result = starke_symbolic.teach(**arguments)
    source = click.get_current_context().get_parameter_source("digits")
    asked = None if source is click.core.ParameterSource.DEFAULT else digits
    files = {
        output: partial(result._checked_csv, asked, exact=exact, distinct=distinct),
        certificate: partial(getattr, result, "certificate"),
        plot: partial(picture_of, result, plot),
    }
    emit(result, as_json=as_json, digits=digits, files=files, distinct=distinct)


def _time_left_if_drawable(path: str, arguments: dict[str, Any]) -> float:
    """A picture that cannot be drawn is refused before the search, not after it."""
    from starke_symbolic.render.figures import picture_format
    from starke_symbolic.render.teach_figure import require_drawable
    from starke_symbolic.time_limits import within

    picture_format(path)
    limit, started = arguments["time_limit"], time.monotonic()
    require_drawable(
        within(limit, partial(_variables, arguments["target"], arguments["variables"]))
    )
    return float(max(limit - (time.monotonic() - started), limit / 100))


def _variables(target: str, variables: str | None) -> tuple[str, ...]:
    from starke_symbolic.tasks.targets import read_source

    return read_source(target, variables, None, expand=True, algebraic=True).target.variables
