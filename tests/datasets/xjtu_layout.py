"""Generated files in the XJTU-SY publisher's layout."""

import numpy as np

from bearingdx.datasets.options import XjtuSyOptions
from bearingdx.datasets.xjtu_sy import FS, SAMPLES, catalogue

HEADER = "Horizontal_vibration_signals,Vertical_vibration_signals"
STATES = XjtuSyOptions().states


def tone_hz(state):
    return 511.3 * (STATES.index(state) + 1)


def lookalike_channels(bearing, minute):
    """Noise with a tone that tells the state, of shape ``(SAMPLES, 2)``.

    A fault also strikes. A selection of impulsive modes would leave a steady tone out.
    """
    state = "healthy" if minute < bearing.earliest_onset else bearing.fault
    rng = np.random.default_rng([catalogue().index(bearing), minute])
    phase = 2 * np.pi * (tone_hz(state) * np.arange(SAMPLES)[:, None] / FS + rng.random(2))
    tone = 0.3 * 1.4 ** STATES.index(state) * np.sin(phase)
    strikes = 3 * (state != "healthy") * (np.arange(SAMPLES)[:, None] % 237 == 0)
    return (tone + strikes + rng.normal(0, 0.2, tone.shape)).round(3)


def snapshot_text(channels):
    return f"{HEADER}\n" + ("%.3f,%.3f\n" * len(channels)) % tuple(channels.ravel().tolist())


def write_xjtu_lookalike(folder, bearings=None, first=1, last=3):
    """Write the ``first`` and ``last`` minutes of the named bearings, by default all fifteen.

    A file has the published length, which the reader insists on, and takes 0.4 MB.
    """
    for bearing in catalogue():
        if bearings is None or bearing.name in bearings:
            run = folder / bearing.condition / bearing.name
            run.mkdir(parents=True, exist_ok=True)
            life = range(1, bearing.lifetime + 1)
            for minute in {*life[:first], *life[::-1][:last]}:
                text = snapshot_text(lookalike_channels(bearing, minute))
                (run / f"{minute}.csv").write_text(text)
    return folder
