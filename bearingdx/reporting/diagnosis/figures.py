"""A recording's waveform, the band that was demodulated, and its envelope spectrum."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from bearingdx.bearing.geometry import COMPONENTS
from bearingdx.diagnosis.label_free import Diagnosis
from bearingdx.reporting.drawing import COLOURS, as_svg, thin
from bearingdx.signal.envelopes import Spectra
from bearingdx.signal.lines import strengths
from bearingdx.signal.recording import Recording

_SEGMENT, _MOST_SEGMENTS = 1024, 256


@as_svg
def evidence_figure(recording: Recording, diagnosis: Diagnosis | None) -> Figure:
    spectra = diagnosis and diagnosis.spectra
    figure = Figure((9.0, 4.8 if spectra else 2.4))
    low, height = (0.6, 0.34) if spectra else (0.2, 0.68)
    wave, spectrum = (figure.add_axes((left, low, 0.4, height)) for left in (0.08, 0.58))
    signal, fs = recording.signal, recording.fs
    places, samples = thin(np.arange(signal.size), signal[None])
    wave.plot(places / fs, samples[0], color="black", linewidth=0.5)
    unit = (recording.unit or "the file's unit").replace("$", r"\$")
    wave.set(xlabel="Time (s)", ylabel=f"Vibration ({unit})", title="Waveform")

    size = min(_SEGMENT, signal.size)
    segments = signal[: signal.size // size * size].reshape(-1, size)
    segments = segments[:: len(segments) // _MOST_SEGMENTS + 1].astype(np.float64)
    segments -= segments.mean(axis=1, keepdims=True)
    power = (np.abs(np.fft.rfft(segments * np.hanning(size))) ** 2).mean(axis=0)
    decibels = 10 * np.log10(np.maximum(power / (power.max() or 1), 1e-12))
    spectrum.plot(np.fft.rfftfreq(size, 1000 / fs), decibels, color="black", linewidth=0.7)
    spectrum.set(xlabel="Frequency (kHz)", ylabel="Power (dB)", title="Spectrum")
    if diagnosis and spectra:
        _draw_envelope(figure.add_axes((0.08, 0.1, 0.9, 0.32)), spectrum, diagnosis, spectra)
    return figure


def _draw_envelope(axes: Axes, spectrum: Axes, diagnosis: Diagnosis, spectra: Spectra) -> None:
    """Of the band in which the leading component shows best."""
    evidence = diagnosis.evidence
    leader = evidence[next(iter(diagnosis.faults), max(evidence, key=lambda p: evidence[p].score))]
    names = [(view, round(low), round(high)) for view, low, high in spectra.bands]
    lines = strengths(spectra.envelopes[names.index((leader.view, *leader.band_hz))], spectra)
    low, high = np.divide(leader.band_hz, 1000)
    spectrum.axvspan(low, high, color=COLOURS[5], alpha=0.3, linewidth=0)
    spectrum.set_title("Spectrum, and the band demodulated")

    shaft_hz = diagnosis.rpm / 60
    orders, heights = thin(spectra.orders * spectra.shaft_hz / shaft_hz, np.maximum(lines, 0)[None])
    axes.plot(orders, heights[0], color="black", linewidth=0.6, zorder=3)
    for component, colour, marker in zip(COMPONENTS, COLOURS, "osD^", strict=False):
        if own := evidence.get(component):
            named = component in diagnosis.faults
            order = (own.found_hz if named else own.expected_hz) / shaft_hz
            marks = order * np.arange(1, len(own.harmonics) + 1)
            edge = axes.get_xaxis_transform()
            axes.vlines(marks, 0, 1, colour, "-" if named else ":", transform=edge, alpha=0.5)
            top = np.full(marks.size, 0.96)
            axes.plot(
                marks, top, marker, color=colour, markersize=5, transform=edge, label=component
            )
    axes.set(xlim=(0, orders[-1]), ylim=(0, max(20, 1.1 * heights.max())))
    axes.set(xlabel="Order (multiples of the shaft's speed)", ylabel="Times the noise floor")
    axes.set_title(f"Envelope spectrum, {leader.view}", loc="left")
    axes.legend(loc="lower right", bbox_to_anchor=(1, 1), ncols=4, borderaxespad=0)
