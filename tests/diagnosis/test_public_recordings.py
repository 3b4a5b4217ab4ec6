"""The verdicts on each public rig."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from bearingdx import diagnose
from bearingdx.studies.known_cases import find_cases


@pytest.fixture(scope="module")
def cases(real_cwru):
    return find_cases(real_cwru.parent)


@cache
def diagnosis_of(case):
    """Without its samples and spectra, since hundreds are kept."""
    return replace(diagnose(case.read()), recording=None, spectra=None)


def diagnosed(cases, group):
    return {case: diagnosis_of(case) for case in cases if case.group.startswith(group)}


def right_first(found, wanted=lambda case: True):
    return sum(each.faults[:1] == [case.truth] for case, each in found.items() if wanted(case))


def sound_verdicts(found):
    return [each.verdict for case, each in found.items() if case.truth == "healthy"]


def test_cwru(cases):
    found = diagnosed(cases, "cwru")
    drive = {case: each.faults for case, each in found.items() if case.group == "cwru_drive"}
    assert len(drive) == 60
    assert right_first(found, lambda case: "Y" in case.grade) >= 42
    assert right_first(found, lambda case: case.group == "cwru_fan") >= 33
    assert sum(each.faults not in ([], [case.truth]) for case, each in found.items()) <= 3
    assert sound_verdicts(found) == ["healthy"] * 2


@pytest.mark.parametrize(("group", "count"), [("mfpt", 8), ("xjtu_sy", 6), ("hit_sm", 18)])
def test_each_fault_is_named_and_nothing_else(cases, group, count):
    found = diagnosed(cases, group)
    assert sum(each.faults == [case.truth] for case, each in found.items()) == count
    assert "fault" not in sound_verdicts(found)


def test_adi(cases):
    found = diagnosed(cases, "adi")
    assert right_first(found, lambda case: case.truth != "ball") >= 21
    assert max(len(each.faults) for each in found.values()) == 1
    sound = sound_verdicts(found)
    assert (len(sound), sound.count("fault") <= 1, sound.count("healthy") >= 36) == (42, True, True)
    unnamed = {c.grade for c, each in found.items() if "unbalance" not in each.action}
    assert unnamed & {"HImL", "VHIL", "BaLo"} == {"BaLo"}


def test_a_gearbox_has_no_bearing_fault_whichever_bearing_is_assumed(cases):
    verdicts = sound_verdicts(diagnosed(cases, "gearbox"))
    assert (len(verdicts), "fault" in verdicts) == (30, False)


def test_ims_is_sound_then_ever_worse_and_at_last_stopped(cases):
    found = diagnosed(cases, "ims")
    sound = sound_verdicts(found)
    assert ("fault" in sound, sound.count("healthy") >= 0.9 * len(sound)) == (False, True)
    life = {case: each for case, each in found.items() if case.group == "ims"}
    assert all(each.faults == ["outer"] for case, each in life.items() if case.truth == "outer")
    stopped = [each.verdict for case, each in life.items() if case.truth == "stopped"]
    assert stopped == ["inconclusive"] * 2
    states = [each.severity or each.verdict for each in life.values()]
    stages = ["healthy", "slight", "moderate", "severe", "inconclusive"]
    ranks = np.array([stages.index(state) for state in states])
    assert list(dict.fromkeys(states)) == stages
    # While the depth crosses a limit, its scatter of about 0.03 can put an hour on either side.
    fallen = ranks[ranks < np.maximum.accumulate(ranks)]
    assert (set(fallen) <= {1}, len(fallen) <= 3) == (True, True)


def test_nine_in_ten_sound_recordings_are_healthy(cases):
    found = diagnosed(cases, ("cwru", "xjtu_sy", "hit_sm", "adi"))
    sound = sound_verdicts(found)
    assert (len(sound), sound.count("healthy") >= 0.9 * len(sound)) == (51, True)
