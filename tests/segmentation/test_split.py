from collections import Counter
from itertools import product

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bearingdx import InputError
from bearingdx.segmentation.split import GROUP_COLUMNS, choose_split


def table(rows):
    """From (label, bearing, condition)."""
    frame = pd.DataFrame(rows, columns=["label", "bearing_id", "condition"])
    return frame.assign(recording=[f"r{index}" for index in frame.index])


def rig(bearings, conditions):
    return table(
        [
            (c, f"{c}{b}", f"load{k}")
            for c, b, k in product("abc", range(bearings), range(conditions))
        ]
    )


@pytest.mark.parametrize(
    ("recordings", "kind"),
    [
        (rig(1, 1), "time"),
        (rig(1, 2), "recording"),
        (rig(2, 1), "bearing"),
        (rig(3, 1).assign(bearing_id=None), "recording"),
    ],
)
def test_auto_is_the_strictest_that_the_data_allows(recordings, kind):
    assert choose_split(recordings, "auto", seed=0).kind == kind


@pytest.mark.parametrize("kind", ["recording", "condition", "bearing"])
def test_groups_stay_whole_in_the_shares_60_20_20(kind):
    recordings = rig(5, 5)
    roles = recordings.recording.map(choose_split(recordings, kind, seed=0).roles)
    assert roles.groupby(recordings[GROUP_COLUMNS[kind]]).nunique().max() == 1
    for _, own in roles.groupby(recordings.label):
        assert Counter(own) == {"train": 15, "validation": 5, "test": 5}


def test_the_test_comes_first_and_validation_falls_back_on_time():
    roles = choose_split(rig(2, 1), "bearing", seed=0).roles
    assert Counter(roles.values()) == {"test": 3, "train+validation": 3}


def test_finds_the_split_when_bearings_pass_through_several_classes():
    chain = table(
        [("a", "1", 0), ("a", "2", 0), ("b", "2", 0), ("b", "3", 0), ("c", "3", 0), ("c", "4", 0)]
    )
    for seed in range(5):
        roles = chain.recording.map(choose_split(chain, "bearing", seed=seed).roles)
        assert set(chain.bearing_id[roles == "test"]) in ({"1", "3"}, {"2", "4"})


def test_the_seed_decides_and_the_order_of_the_rows_does_not():
    recordings = rig(5, 2)
    first = choose_split(recordings, "auto", seed=0)
    assert first == choose_split(recordings[::-1], "auto", seed=0)
    assert first.roles != choose_split(recordings, "auto", seed=1, earlier=first).roles


def test_an_impossible_split_says_why():
    with pytest.raises(InputError, match="too few for c"):
        choose_split(rig(2, 1)[:-1], "bearing", seed=0)
    with pytest.raises(InputError, match="r0 names no condition"):
        choose_split(rig(2, 2).assign(condition=None), "condition", seed=0)


@given(
    st.sampled_from(["recording", "bearing"]),
    st.integers(2, 4),
    st.lists(st.tuples(st.sampled_from("abc"), st.integers(0, 9)), min_size=1, max_size=6),
    st.integers(0, 99),
)
def test_adding_recordings_moves_no_other(kind, bearings, arrivals, seed):
    rows = rig(bearings, 1).iloc[:, :3].to_numpy().tolist()
    split = choose_split(table(rows), kind, seed=seed)
    for label, bearing in arrivals:
        rows.append([label, f"{label}{bearing}", "new"])
        earlier, split = split, choose_split(table(rows), kind, seed=seed, earlier=split)
        assert earlier.roles.items() <= split.roles.items()
    recordings = table(rows)
    tested = recordings.recording.map(split.roles) == "test"
    assert tested.groupby(recordings[GROUP_COLUMNS[kind]]).nunique().max() == 1


def test_a_recording_that_comes_back_finds_its_role():
    recordings = rig(10, 1)
    first = choose_split(recordings, "bearing", seed=0)
    away = next(name for name, role in first.roles.items() if role == "test")
    second = choose_split(
        recordings[recordings.recording != away], "bearing", seed=0, earlier=first
    )
    assert second.roles[away] == "test"
    assert choose_split(recordings, "bearing", seed=0, earlier=second) == first


def test_losing_a_classs_test_recording_draws_the_split_again():
    recordings = rig(4, 1)
    earlier = choose_split(recordings, "recording", seed=0)
    left = recordings[
        (recordings.label != "a") | (recordings.recording.map(earlier.roles) != "test")
    ]
    roles = left.recording.map(choose_split(left, "recording", seed=0, earlier=earlier).roles)
    assert set(left.label[roles == "test"]) == set("abc")


def test_named_groups_are_the_test_part_until_they_are_no_longer_named():
    table = pd.DataFrame(
        [(f"{label}{load}", label, None, load) for label in "ab" for load in "1234"],
        columns=["recording", "label", "bearing_id", "condition"],
    )
    drawn = choose_split(table, "condition", seed=0)
    split = drawn
    for groups in (["1", "2", "3"], ["4"]):
        split = choose_split(table, "condition", seed=0, earlier=split, test_groups=groups)
        assert {name[1] for name, role in split.roles.items() if role == "test"} == set(groups)
    assert choose_split(table, "condition", seed=0, earlier=split) == drawn
    for groups, words in ((["5"], "no condition is '5'"), (list("1234"), "training without a, b")):
        with pytest.raises(InputError, match=words):
            choose_split(table, "condition", seed=0, test_groups=groups)
