import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bearingdx import InputError
from bearingdx.segmentation.band import Band
from bearingdx.segmentation.options import SegmentOptions
from bearingdx.segmentation.split import Split
from bearingdx.segmentation.windows import plan_windows

BAND = Band(12_000, 4000)


def plan(samples, fs=12_000, role="train+validation+test", **options):
    recordings = pd.DataFrame(
        {"recording": ["r"], "label": "a", "samples": samples, "fs": fs}
    ).assign(rpm=None, orders=None)
    split = Split(kind="time", seed=0, roles={"r": role})
    return plan_windows(recordings, split, BAND, SegmentOptions(**options))


@pytest.mark.parametrize(("samples", "fs"), [(121_265, 12_000), (243_938, 48_000)])
def test_cwru_files_give_120_windows_even_the_short_healthy_one(samples, fs):
    assert plan(samples, fs).subset.value_counts().to_dict() == {
        "train": 72,
        "validation": 24,
        "test": 24,
    }


@given(
    st.integers(0, 20_000),
    st.integers(64, 900),
    st.sampled_from([0, 0.5, 0.9]),
    st.integers(1, 5),
    st.sampled_from(["train+validation+test", "train+validation"]),
)
def test_no_raw_sample_reaches_two_parts(samples, window, overlap, block, role):
    table = plan(samples, role=role, window=window, max_overlap=overlap, test_block=block)
    reach = BAND.reach(12_000)
    touched = np.zeros((3, samples), bool)
    for row, (_, starts) in enumerate(table.groupby("subset").start):
        assert starts.max() + window <= samples
        assert (np.diff(starts) >= window * (1 - overlap) - 1e-6).all()
        for start in starts:
            touched[row, max(0, start - reach) : start + window + reach] = True
    assert touched.sum(axis=0).max(initial=0) <= 1


def test_the_test_block_rotates_through_the_fifths():
    for block in range(1, 6):
        starts = plan(100_000, test_block=block).query("subset == 'test'").start
        assert set(starts // 20_000) == set((starts + 2047) // 20_000) == {block - 1}


def test_too_many_windows_are_refused_before_any_is_cut():
    with pytest.raises(InputError, match="lower segment"):
        plan(10**10, window=2**20, windows_per_recording=10**6)
