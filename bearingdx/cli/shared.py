"""The options, and the handling of signals, that several commands have."""

import signal
from collections.abc import Callable
from functools import reduce
from pathlib import Path

import click

PATH = click.Path(path_type=Path)
_Command = Callable[..., None]
fs_option = click.option(
    "--fs",
    metavar="HZ",
    type=click.FloatRange(1, 1e7),
    help="The sampling rate of files that state none.",
)
channel_option = click.option(
    "--channel", metavar="C", help="A channel's name, or its position from 1."
)
scheduler_option = click.option(
    "--scheduler", metavar="ADDRESS", help="Use this Dask scheduler, not a local cluster."
)


def _together(*options: Callable[[_Command], _Command]) -> Callable[[_Command], _Command]:
    return lambda command: reduce(lambda inner, option: option(inner), reversed(options), command)


# `cron`, `every` and `timezone` for a `Timetable`, and `port`.
schedule_options = _together(
    click.option("--cron", metavar="EXPR", help="When to run, such as '0 2 * * *'."),
    click.option(
        "--every", metavar="DURATION", help="Run now and at this interval, such as 15min or 2h."
    ),
    click.option(
        "--timezone", metavar="NAME", help="Such as Europe/Berlin. By default, this machine's."
    ),
    click.option(
        "--port",
        type=click.IntRange(0, 65535),
        default=4200,
        show_default=True,
        help="For Prefect's UI, unless PREFECT_API_URL is set. If it is taken, any free one.",
    ),
)
# What to diagnose with, and how to read the files.
examiner_options = _together(
    click.option(
        "--model", metavar="DIR", type=PATH, help="A trained model, such as data/train/modal/model."
    ),
    click.option(
        "--rpm",
        metavar="R",
        type=click.FloatRange(0, 1e6),
        help="The shaft's speed, to within 4 %. In a folder, only for files that state none.",
    ),
    click.option("--bearing", metavar="NAME", help="A designation, such as 6205."),
    click.option(
        "--geometry",
        metavar="N,d,D,ANGLE",
        help="The number of elements, their diameter, the pitch diameter and the contact angle.",
    ),
    click.option(
        "--orders",
        metavar="COMPONENT=ORDER,...",
        help="Impacts per turn, such as inner=5.42,outer=3.58.",
    ),
    click.option(
        "--other",
        metavar="NAME=ORDER,...",
        multiple=True,
        callback=lambda _, __, texts: "; ".join(texts) or None,
        help="Known sources beside the bearing, in multiples of the speed, such as belt=0.37.",
    ),
    click.option(
        "--machine",
        metavar="CLASS",
        help="For the velocity's zone: medium or large, and rigid or flexible, as in medium-rigid.",
    ),
    click.option(
        "--channel",
        metavar="C",
        multiple=True,
        callback=lambda _, __, names: names[0] if len(names) == 1 else names or None,
        help="A channel's name, or its position from 1. Repeat it, or say all, for one verdict.",
    ),
    fs_option,
    click.option("--unit", help="The unit of files that state none, such as g or m/s2."),
)


def unwind_on_signals() -> None:
    """As for Ctrl-C, so that the temporary Prefect server and the workers are stopped too."""
    for number in signal.Signals:
        if number.name in ("SIGTERM", "SIGHUP") and signal.getsignal(number) is signal.SIG_DFL:
            signal.signal(number, signal.default_int_handler)
