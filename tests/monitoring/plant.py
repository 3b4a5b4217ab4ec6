"""Generated machines whose level, speed and fault are set exactly, recorded hour by hour."""

import os
from datetime import UTC, datetime, timedelta

import numpy as np

from bearingdx.monitoring.outbox import Outbox
from tests.machines import machine

FS = 16_000
LEVELS = f"fs: {FS}\nunit: g\n"
BEARING = f"{LEVELS}rpm: 1480\ngeometry: 12, 8, 52\n"
START = datetime(2024, 3, 1, tzinfo=UTC)


def fan(velocity, seed, rpm=1480):
    """An unbalance of so many mm/s, in g, over a sensor's noise."""
    hertz, time = rpm / 60, np.arange(FS) / FS
    shake = velocity * 2**0.5 * 2 * np.pi * hertz / 9806.65 * np.sin(2 * np.pi * hertz * time)
    return shake + np.random.default_rng(seed).normal(0, 0.002, FS)


def pump(seed, **sizes):
    """A sound machine in g, with impacts of the given size for each named component."""
    sound = machine(seed=seed, seconds=2, shaft=0.2).signal
    impacts = (
        size * (machine(part, seed=seed, seconds=2, shaft=0.2).signal - sound)
        for part, size in sizes.items()
    )
    return 0.06 * (sound + sum(impacts))


def log(folder, signals, first=0, start=START):
    """Save them an hour apart, from hour ``first``."""
    folder.mkdir(parents=True, exist_ok=True)
    for hour, signal in enumerate(signals, first):
        np.save(folder / f"{start + timedelta(hours=hour):%Y-%m-%d_%H-%M}.npy", signal)


def date(path, time):
    os.utime(path, (time.timestamp(),) * 2)


def states(site, **options):
    return {each.name: each.state for each in site.round(**options).conditions}


def notices(site, *keys):
    return [tuple(getattr(each, key) for key in keys) for each in Outbox(site.out).notices]
