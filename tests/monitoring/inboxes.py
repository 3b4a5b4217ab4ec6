"""Simulated recordings in an inbox, and a round of it without Prefect."""

from functools import cache

import numpy as np

from bearingdx.datasets.simulator import FS, SimulatedBearing
from bearingdx.monitoring.history import read_history
from bearingdx.monitoring.monitor import Monitor
from bearingdx.monitoring.rounds import make_round
from bearingdx.reporting.fleet.page import report_fleet

SETTINGS = f"rpm: 1800\nbearing: 6205\nfs: {FS}\nunit: g\n"


@cache
def signal_of(state, seed):
    rng = np.random.default_rng(seed)
    if state == "stopped":
        return rng.integers(2, size=FS) / 1000  # Only the last bit flickers.
    # A plain fault is never graded severe, so it takes three in a row to raise an alarm.
    faults = [each for each in state.split() if each not in ("healthy", "severe")]
    bearing = SimulatedBearing.draw(faults, 2.5 if "severe" in state else 0.3, rng)
    return bearing.record(1800, 1, rng)


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def record(path, state, seed):
    path.parent.mkdir(parents=True, exist_ok=True)
    np.save(path, signal_of(state, seed))
    return path


class Site:
    def __init__(self, folder, settings=SETTINGS):
        self.inbox, self.out = folder / "inbox", folder / "out"
        write(self.inbox / "asset.yaml", f"settle_seconds: 0\n{settings}")

    def days(self, asset, states, first=1):
        for day, state in enumerate(states, first):
            record(self.inbox / asset / f"2024-03-{day:02}_12-00.npy", state, day)

    def round(self, *, redo=False, **given):
        fleet = make_round(Monitor.plan(self.inbox, self.out, given, "UTC"), redo=redo)
        report_fleet(fleet)
        return fleet

    @property
    def rows(self):
        return read_history(self.out / "history")
