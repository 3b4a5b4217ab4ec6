import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bearingdx.bearing.geometry import COMPONENTS
from bearingdx.decomposition.bank import make_bank
from bearingdx.features.augmentation import Kind, augment, kinds_of
from bearingdx.features.extractor import Extractor
from bearingdx.features.options import AugmentOptions
from bearingdx.modal.order_margins import EVIDENCE
from bearingdx.params.file import draft_params
from bearingdx.signal.rates import rates_of
from tests.machines import ORDERS, machine

METHOD = draft_params("demo", None)[1].method["modal"]
EXTRACT = Extractor(make_bank([(8, 2000)]), METHOD.vmd, METHOD.decompose, METHOD.features)
WINDOWS = np.float32([machine(p, seconds=1, seed=s).signal for s, p in enumerate(COMPONENTS[:3])])
RATES = np.tile(rates_of(1480, ORDERS, 16_000), (3, 1))


@pytest.mark.parametrize("gain", [2.0**-60, 2.0**50])
def test_gain_and_offset_change_nothing(gain):
    np.testing.assert_array_equal(EXTRACT(gain * WINDOWS, RATES), EXTRACT(WINDOWS, RATES))
    np.testing.assert_allclose(EXTRACT(WINDOWS + 9, RATES), EXTRACT(WINDOWS, RATES), atol=0.01)


@settings(max_examples=12)
@given(st.integers(64, 5000))
def test_a_batch_of_any_length_equals_its_windows_alone(n):
    windows, rates = WINDOWS[:, :n].copy(), RATES * [[1], [np.nan], [30]]
    batch = EXTRACT(windows, rates)
    assert np.isfinite(batch).all()
    assert len(np.unique(batch, axis=0)) == 3
    for row in range(3):
        np.testing.assert_allclose(
            EXTRACT(windows[row, None], rates[row, None])[0], batch[row], atol=1e-4
        )


def test_silence_is_finite():
    assert np.isfinite(EXTRACT(np.zeros_like(WINDOWS), RATES)).all()


def test_the_faulty_part_leads_and_without_rates_none_does():
    leads = EXTRACT.columns(WINDOWS, RATES)["k8_a2000_orders"]
    own = leads[:, [columns[0] for columns in EVIDENCE[:3]]]
    np.testing.assert_array_equal(own > 0, np.eye(3, dtype=bool))
    assert not EXTRACT.columns(WINDOWS)["k8_a2000_orders"].any()


def test_a_tone_lies_in_its_band():
    tone = np.sin(2 * np.pi * 0.125 * np.arange(2048))[None]
    assert EXTRACT.columns(tone)["k8_a2000_spectrum"].argmax() in (63, 64)


def test_copies_depend_on_their_own_seed_and_their_rates_follow_their_speed():
    options = AugmentOptions(varied=6, noisy=1, snr_db=(30, 30))
    tones = np.sin(2 * np.pi * np.outer([0.1, 0.2], np.arange(4096))).astype(np.float32)
    rates = np.array([[0.1] * 5, [0.2] * 5])
    copies, speeds = augment(tones, rates, [1, 2], options)
    kinds = np.tile(kinds_of(options), 2)
    np.testing.assert_array_equal(copies[kinds == Kind.ORIGINAL], tones)
    np.testing.assert_array_equal(augment(tones[1:], rates[1:], [2], options)[0], copies[9:])
    peaks = np.abs(np.fft.rfft(copies)).argmax(axis=1) / 4096
    heard = kinds != Kind.DROWNED
    np.testing.assert_allclose(peaks[heard], speeds[heard, 0], atol=4e-4)
    assert 0.004 < np.ptp(speeds[:9]) < 0.011
    noise = copies[kinds == Kind.NOISY] - tones
    assert noise.var() == pytest.approx(0.5e-3, rel=0.1)
