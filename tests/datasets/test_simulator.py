from pathlib import Path

import numpy as np
import pytest
from scipy.signal import periodogram
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import LeaveOneGroupOut, cross_val_score

from bearingdx.datasets.options import DemoOptions
from bearingdx.datasets.simulator import FS, GEOMETRY, SimulatedBearing
from bearingdx.features.time_domain import TimeDomain
from bearingdx.signal.indicators import envelope


def prominence(signal, order, rpm=1800):
    """The envelope spectrum's highest line near an order, over the floor around it."""
    hertz, power = periodogram(envelope(signal), FS, window="hann")
    distance = np.abs(hertz - order * rpm / 60)
    return power[distance < 0.3 + 0.015 * hertz].max() / np.median(power[distance < 25])


def record(faults):
    rng = np.random.default_rng(3)
    bearing = SimulatedBearing.draw(faults, 1.0, rng)
    return bearing.record(1800, 8, rng), GEOMETRY.orders(slip=bearing.slip)


@pytest.mark.parametrize(
    "faults", [[], ["inner"], ["outer"], ["ball"], ["cage"], ["inner", "outer"]], ids=str
)
def test_each_fault_shows_at_its_order_and_only_its_own(faults):
    signal, orders = record(faults)
    for part in faults:
        assert prominence(signal, orders[part]) > 50
    if not {"cage", "ball"} & set(faults):  # These two also raise lines all along the spectrum.
        assert all(prominence(signal, orders[part]) < 20 for part in orders if part not in faults)


def test_the_load_zone_puts_sidebands_on_inner_but_not_on_outer_faults():
    (inner, orders), (outer, _) = record(["inner"]), record(["outer"])
    assert prominence(inner, orders["inner"] + 1) > 50
    assert prominence(outer, orders["outer"] + 1) < 20


def test_a_recording_depends_on_the_seed_but_not_on_which_others_are_asked_for():
    def signals(seed, **options):
        dataset = DemoOptions(seconds=0.1, **options).make(Path())
        found = {
            recording.name: recording.signal.tolist() for recording in dataset.recordings(seed)
        }
        assert len(found) == len(dataset)
        return found

    few, many = signals(0, bearings=1, rpm=[1800]), signals(0, bearings=2)
    assert all(many[name] == signal for name, signal in few.items())
    assert all(signals(1, bearings=1, rpm=[1800])[name] != signal for name, signal in few.items())


def test_the_demo_is_hard_enough_for_methods_to_differ():
    recordings = list(DemoOptions().make(Path()).recordings(0))
    labels, numbers = [r.label for r in recordings], [r.bearing_id[-1] for r in recordings]
    statistics = np.transpose(
        list(TimeDomain().measure(np.array([r.signal for r in recordings])).values())
    )
    lines = [
        [prominence(r.signal, order, r.rpm) for order in GEOMETRY.orders().values()]
        for r in recordings
    ]
    forest = RandomForestClassifier(50, random_state=0)
    plain, informed = (
        cross_val_score(forest, rows, labels, groups=numbers, cv=LeaveOneGroupOut()).mean()
        for rows in (statistics, lines)
    )
    assert 1 / 6 + 0.1 < plain < informed - 0.1
