"""The command line. Each command imports what it needs, so that ``--help`` answers at once."""

import atexit
import gc
import sys
import warnings
from collections import Counter
from typing import Any

import click

from bearingdx.cli.pipeline import init, run, serve, stage, status, study
from bearingdx.cli.recordings import diagnose, inspect, monitor
from bearingdx.errors import InputError


class _Commands(click.Group):
    def resolve_command(self, ctx: click.Context, args: list[str]) -> Any:
        name, command, rest = super().resolve_command(ctx, args)
        if command and not ctx.resilient_parsing:
            _refuse_repeats(click.Context(command, ctx, name, resilient_parsing=True), rest)
        return name, command, rest

    def invoke(self, ctx: click.Context) -> Any:
        try:
            with warnings.catch_warnings():
                warnings.showwarning = lambda text, *_, **__: click.echo(
                    f"Warning: {text}", err=True
                )
                return super().invoke(ctx)
        except BrokenPipeError:
            raise  # Click ends quietly on this one.
        except (InputError, OSError) as error:
            click.echo(f"Error: {error}", err=True)
            ctx.exit(2 if isinstance(error, InputError) else 1)


def _refuse_repeats(ctx: click.Context, args: list[str]) -> None:
    """Click would let the last value win, without a word."""
    _, _, given = ctx.command.make_parser(ctx).parse_args(list(args))
    for option, count in Counter(given).items():
        if (
            count > 1
            and isinstance(option, click.Option)
            and not (option.multiple or option.is_flag)
        ):
            raise click.UsageError(f"{option.opts[0]} is given {count} times; give it once", ctx)


@click.group(
    cls=_Commands,
    commands=[init, run, serve, status, stage, study, inspect, diagnose, monitor],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="bearingdx", prog_name="bearingdx")
def main() -> None:
    """Diagnose rolling-bearing faults from vibration.

    \b
    Example:
      bearingdx init ws && cd ws && bearingdx run
    """
    # Collecting the libraries' objects, during their import and at exit, takes a quarter of a run
    # that has little to do.
    gc.set_threshold(20_000)
    atexit.register(_skip_the_last_collection)


def _skip_the_last_collection() -> None:
    # Triton, which torch loads for training, would list its uncollected objects as leaks.
    if "triton" not in sys.modules:
        gc.freeze()
