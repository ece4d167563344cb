"""What every subcommand shares: help in groups, and refusing early what would go wrong later."""

import os
from typing import Any

import click

from starke_symbolic.errors import InputError
from starke_symbolic.parsing.files.whole import destination
from starke_symbolic.parsing.penalties import advice

_OUTPUTS = ("--output", "--certificate", "--plot")
# The first heading also takes every option that no other lists.
_HEADINGS = {
    "The question": "",
    "The kernel": "kernel degree gamma coef0 sigma norm",
    "The learner": "loss loss-width regularizer labels bias start start-norm rate",
    "The teacher": "goal radius max-label pool bounds on-rows",
    "Output": "output exact distinct plot certificate proof json digits",
    "Running": "method draws time-limit seed help",
}


class Subcommand(click.Command):
    """Only -h has one dash, so that a target such as -x^2 is an argument."""

    ignore_unknown_options = True
    allow_extra_args = True

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        groups: dict[str, list[tuple[str, str]]] = {heading: [] for heading in _HEADINGS}
        for parameter in self.get_params(ctx):
            if isinstance(parameter, click.Option) and (record := parameter.get_help_record(ctx)):
                flag = parameter.opts[0].lstrip("-")
                listed = (heading for heading, flags in _HEADINGS.items() if flag in flags.split())
                groups[next(listed, "The question")].append(record)
        for heading, records in groups.items():
            if records:
                with formatter.section(heading):
                    formatter.write_dl(records)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        known = [name for parameter in self.get_params(ctx) for name in parameter.opts]
        end = args.index("--") if "--" in args else len(args)
        for word, following in zip(args[:end], [*args[1:], "0.1"], strict=False):
            name, _, value = word.partition("=")
            if name.startswith("--") and name not in known:
                if "--regularizer" in known and (hint := advice(name, value or following)):
                    raise InputError(f"there is no option {name}. {hint}")
                raise click.NoSuchOption(name, possibilities=known, ctx=ctx)
        return super().parse_args(ctx, ["--help"] if "-h" in args[:end] else args)

    def invoke(self, ctx: click.Context) -> Any:
        if ctx.args:
            raise click.UsageError(
                f"unexpected extra arguments ({' '.join(ctx.args)}). A polynomial needs quotes, "
                "as in 'x + y', and an option two dashes.",
                ctx,
            )
        self._protect_files(ctx)
        return super().invoke(ctx)

    def _protect_files(self, ctx: click.Context) -> None:
        """Any text but an output's name counts as an input's, so no option can be overlooked."""
        taken: dict[str | int, str] = {1: "standard output", 2: "standard error"}
        outputs = {}
        for parameter in self.params:
            name, value = parameter.opts[0], ctx.params.get(parameter.name or "")
            role = name if name.startswith("-") else f"the {name}"
            for text in value if isinstance(value, tuple) else [value]:
                if isinstance(text, str) and name in _OUTPUTS:
                    outputs[role] = text
                elif isinstance(text, str) and (text == "-" or os.path.exists(text)):
                    taken[0 if text == "-" else text] = role
        for role, path in outputs.items():
            _require_free(path, taken)
            taken[path] = role


def _require_free(path: str, taken: dict[str | int, str]) -> None:
    for other, role in taken.items():
        if _is_same_file(path, other):
            raise InputError(f"cannot write {path}: {role} is the same file, and would be lost")
    destination(path)


def _is_same_file(path: str, other: str | int) -> bool:
    try:
        return os.path.samefile(path, other)
    except OSError:
        return isinstance(other, str) and os.path.realpath(path) == os.path.realpath(other)
