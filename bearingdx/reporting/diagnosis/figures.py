"""The waveform and spectra by which an analyst can check a verdict.

Each figure is small enough to be read whole on a phone.
"""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from bearingdx.diagnosis.result import Diagnosis
from bearingdx.reporting.colours import COLOURS
from bearingdx.reporting.diagnosis.envelope import label_peaks, orders_above
from bearingdx.reporting.drawing import as_svg, plain_text, thin
from bearingdx.signal.levels import mean_squares, velocity_spectrum
from bearingdx.signal.recording import Recording
from bearingdx.signal.units import is_motion

_SEGMENT = 1024
# Three turns show an inner race's impacts wax and wane. The seconds serve without a speed.
_TURNS, _SECONDS = 3, 0.1
_VELOCITY_ORDERS = 20


@as_svg
def waveform_figure(recording: Recording) -> Figure:
    """The whole recording, with the stretch of ``impacts_figure`` shaded."""
    figure, axes = _panel()
    places, samples = thin(np.arange(recording.signal.size), recording.signal[None], points=800)
    axes.plot(places / recording.fs, samples[0], color="black", linewidth=0.5)
    stretch = _stretch(recording)
    axes.axvspan(
        *np.divide([stretch.start, stretch.stop], recording.fs), color=COLOURS[4], alpha=0.5
    )
    axes.set(xlabel="Time (s)", ylabel=_vibration(recording), xmargin=0)
    return figure


@as_svg
def impacts_figure(recording: Recording, diagnosis: Diagnosis | None) -> Figure:
    """A few turns, with ticks as far apart as the leading fault's impacts would be."""
    figure, axes = _panel()
    stretch = _stretch(recording)
    signal = recording.signal[stretch]
    times, samples = thin(1000 * np.arange(signal.size) / recording.fs, signal[None])
    axes.plot(times, samples[0], color="black", linewidth=0.5)
    if diagnosis and diagnosis.faults:
        component = diagnosis.faults[0]
        gap = 1000 / diagnosis.evidence[component].found_hz
        highest = 1000 * np.abs(signal - signal.mean()).argmax() / recording.fs
        ticks = np.arange(highest % gap, times[-1], gap)
        edge = axes.get_xaxis_transform()
        axes.plot(
            ticks,
            np.full(ticks.size, 1.03),
            "v",
            color=COLOURS[1],
            ms=4,
            transform=edge,
            clip_on=False,
        )
        axes.set_title(f"{component}: every {gap:.3g} ms", color=COLOURS[1], fontsize=9, pad=10)
    axes.set(xlabel="Time (ms)", ylabel=_vibration(recording), xmargin=0)
    return figure


@as_svg
def spectrum_figure(recording: Recording, band_hz: tuple[int, int] | None) -> Figure:
    figure, axes = _panel()
    hertz, squares = mean_squares(recording, _SEGMENT, most=256)
    decibels = 10 * np.log10(np.maximum(squares / (squares.max() or 1), 1e-12))
    axes.plot(hertz / 1000, decibels, color="black", linewidth=0.7)
    if band_hz:
        axes.axvspan(*np.divide(band_hz, 1000), color=COLOURS[5], alpha=0.3, linewidth=0)
    axes.set(xlabel="Frequency (kHz)", ylabel="Power (dB)", xmargin=0)
    return figure


@as_svg
def velocity_figure(recording: Recording, rpm: float | None) -> Figure:
    figure, axes = _panel()
    hertz, squares = velocity_spectrum(recording)
    shaft_hz = (rpm or 0) / 60
    # Below that, the sensor's own noise swamps the velocity.
    shown = (hertz >= (shaft_hz / 3 or 5)) & (hertz <= (_VELOCITY_ORDERS * shaft_hz or np.inf))
    # A Hann window spreads a line's power over one and a half bins.
    hertz, heights = hertz[shown], np.sqrt(1.5 * squares[shown])
    if not (scaled := is_motion(recording.unit)):
        heights /= heights.max(initial=0) or 1
    axes.plot(hertz, heights, color="black", linewidth=0.7)
    label_peaks(axes, hertz, heights, shaft_hz, most=4)
    axes.set(xlabel="Frequency (Hz)", ylabel="RMS (mm/s)" if scaled else "Share of the highest")
    axes.set_xlim(0, hertz.max(initial=1))
    if shaft_hz:
        orders_above(axes, shaft_hz)
    return figure


def _panel() -> tuple[Figure, Axes]:
    figure = Figure((4.2, 2.6))
    return figure, figure.add_axes((0.17, 0.17, 0.8, 0.66))


def _vibration(recording: Recording) -> str:
    return f"Vibration ({plain_text(recording.unit)})" if recording.unit else "Vibration"


def _stretch(recording: Recording) -> slice:
    """Around a high peak. The very highest may be a glitch."""
    signal = recording.signal
    seconds = _TURNS * 60 / recording.rpm if recording.rpm else _SECONDS
    size = int(np.clip(seconds * recording.fs, 1, signal.size))
    ranges = np.ptp(signal[: signal.size // size * size].reshape(-1, size), axis=1)
    start = size * int(np.argsort(ranges)[len(ranges) * 3 // 4])
    return slice(start, start + size)
