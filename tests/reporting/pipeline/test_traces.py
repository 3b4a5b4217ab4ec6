import re

import numpy as np
import pytest

from bearingdx.reporting.pipeline.traces import ROW, mode_stacks


def peak_of(path, width):
    """Where the drawn curve is highest, in per cent of the width."""
    heights = np.cumsum([int(number) for number in re.findall(r"-?\d+", path)][1::2])
    assert np.ptp(heights) < ROW
    return 100 * heights.argmin() / width


def test_a_click_and_a_tone_are_drawn_at_the_ticks_of_their_time_and_frequency():
    time = np.arange(2048) / 12_000
    waves, spectra = mode_stacks(np.array([time == 0.1, np.sin(2 * np.pi * 2000 * time)]), 12_000)
    assert peak_of(waves.paths[0], waves.width) == pytest.approx(waves.ticks["100"], abs=0.5)
    assert peak_of(spectra.paths[1], spectra.width) == pytest.approx(spectra.ticks["2"], abs=1)


def test_the_curves_of_30_classes_and_four_methods_take_a_few_megabytes_at_any_window():
    example = np.random.default_rng(0).normal(size=(13, 16_384))
    size = sum(len(path) for stack in mode_stacks(example, 12_000) for path in stack.paths)
    assert 30 * 4 * size < 5e6
