from pathlib import Path

import pytest

from bearingdx.datasets.options import DemoOptions


def signals(**options):
    dataset = DemoOptions(bearings=1, rpm=[1800], seconds=0.1, **options).make(Path())
    found = {recording.label: recording.signal.tolist() for recording in dataset.recordings(0)}
    assert len(found) == len(dataset)
    return found


def test_a_state_has_one_label_and_one_signal_however_it_is_asked_for():
    usual = signals()
    chosen = signals(states=["Outer + INNER", "cage+ball+outer+inner", "Healthy"])
    assert list(usual) == ["healthy", "inner", "outer", "ball", "cage", "inner+outer"]
    assert list(chosen) == ["inner+outer", "inner+outer+ball+cage", "healthy"]
    assert all(chosen[state] == usual[state] for state in ("healthy", "inner+outer"))


@pytest.mark.parametrize(
    ("states", "message"),
    [
        (["inner"], "at least two states"),
        (["inner+outer", "outer+inner"], "not repeat a value"),
        *[
            (["ball", state], "must be healthy, or any of inner, outer, ball, cage joined by")
            for state in ("roller", "healthy+inner", "inner+inner", "inner+", "", None)
        ],
    ],
)
def test_bad_states_are_refused(states, message):
    with pytest.raises(ValueError, match=message):
        DemoOptions(states=states)
