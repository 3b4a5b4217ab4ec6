"""The report's figures, as SVG that is the same from run to run.

Labels and other users' text stay in the HTML around a figure, where the browser has the fonts.
"""

import io
from collections.abc import Callable, Mapping, Sequence
from functools import wraps
from itertools import cycle
from typing import Any, ParamSpec

import matplotlib.style
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from numpy.typing import NDArray

from bearingdx.reporting.results import MethodResults

P = ParamSpec("P")

# Okabe and Ito's colours, which colour-blind readers can tell apart.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000")
_STYLE = {
    "axes.spines.right": False,
    "axes.spines.top": False,
    "font.size": 9,
    "legend.frameon": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "bearingdx",
}
# A curve of more points than this is drawn as the lowest and highest of each stretch.
_POINTS = 512


def _svg(draw: Callable[P, Figure]) -> Callable[P, bytes]:
    @wraps(draw)
    def render(*args: P.args, **kwargs: P.kwargs) -> bytes:
        buffer = io.BytesIO()
        with matplotlib.style.context(["default", _STYLE]):
            draw(*args, **kwargs).savefig(buffer, format="svg", metadata=_NO_METADATA)
        return buffer.getvalue()

    return render


_NO_METADATA = dict.fromkeys(("Creator", "Date", "Format", "Type"))


def _chart(x: str, y: str) -> tuple[Figure, Axes]:
    figure = Figure((5.2, 3.0))
    axes = figure.add_axes((0.13, 0.16, 0.84, 0.72), xlabel=x, ylabel=y)
    return figure, axes


@_svg
def noise_figure(methods: Mapping[str, MethodResults], classes: int) -> Figure:
    figure, axes = _chart("Signal-to-noise ratio (dB)", "Accuracy (%)")
    for (name, method), colour, marker in zip(methods.items(), cycle(_COLOURS), cycle("osD^v")):
        rows = sorted(
            (float(snr_db), scores["accuracy"], *scores["accuracy_interval"])
            for snr_db, scores in method.scores["noise"].items()
        )
        snr_db, accuracy, low, high = np.transpose(np.multiply(rows, (1, 100, 100, 100)))
        spread = (accuracy - low, high - accuracy)
        axes.errorbar(snr_db, accuracy, spread, color=colour, marker=marker, capsize=3, label=name)
        axes.axhline(
            100 * method.scores["clean"]["accuracy"], color=colour, linestyle="--", linewidth=1
        )
    axes.axhline(100 / classes, color="grey", linestyle=":", label="chance")
    axes.set_ylim(0, 102)
    axes.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=3, borderaxespad=0)
    return figure


@_svg
def training_figure(history: Sequence[Mapping[str, float]]) -> Figure:
    figure, axes = _chart("Epoch", "Loss")
    for key, colour in zip(("train_loss", "validation_loss"), _COLOURS, strict=False):
        losses = [epoch[key] for epoch in history]
        axes.plot(range(1, len(losses) + 1), losses, color=colour, label=key.removesuffix("_loss"))
    axes.axvline(losses.index(min(losses)) + 1, color="grey", linestyle=":", label="epoch kept")
    axes.legend()
    return figure


@_svg
def class_figure(example: NDArray[Any], fitness: Sequence[float], fs: float) -> Figure:
    """A window and its modes, their spectra, and the search that found the setting."""
    figure = Figure((9.0, 3.2))
    waves, spectra, search = (
        figure.add_axes((left, 0.15, width, 0.77))
        for left, width in ((0.075, 0.37), (0.465, 0.25), (0.82, 0.17))
    )
    samples = example.shape[1]
    centred = example - example.mean(axis=1, keepdims=True, dtype=np.float64)
    amplitudes = np.abs(np.fft.rfft(centred * np.hanning(samples)))
    _stack(waves, 1000 * np.arange(samples) / fs, centred)
    _stack(spectra, np.fft.rfftfreq(samples, 1000 / fs), amplitudes)
    waves.set(xlabel="Time (ms)", title="Waveforms")
    names = ["window", *(f"mode {k}" for k in range(1, len(example)))]
    waves.set_yticks(-np.arange(len(example)), names)
    spectra.set(xlabel="Frequency (kHz)", title="Spectra", yticks=[])

    search.plot(range(1, len(fitness) + 1), fitness, color=_COLOURS[1], drawstyle="steps-post")
    search.set(xlabel="Iteration", ylabel="Best fitness", title="Search")
    search.xaxis.set_major_locator(MaxNLocator(4, integer=True))
    search.yaxis.set_major_locator(MaxNLocator(4))
    search.ticklabel_format(useOffset=False)
    return figure


def _stack(axes: Axes, x: NDArray[Any], curves: NDArray[Any]) -> None:
    """Draw one curve under another, each scaled to its own peak."""
    curves = curves / np.maximum(np.ptp(curves, axis=1, keepdims=True), 1e-300) * 0.9
    if x.size > _POINTS:
        edges = np.linspace(0, x.size, _POINTS // 2, endpoint=False).astype(int)
        extremes = [pick.reduceat(curves, edges, axis=1) for pick in (np.minimum, np.maximum)]
        x, curves = x[edges].repeat(2), np.stack(extremes, axis=-1).reshape(len(curves), -1)
    for row, curve in enumerate(curves):
        colour = _COLOURS[0] if row else "black"
        axes.plot(x, curve - (curve.min() + curve.max()) / 2 - row, color=colour, linewidth=0.6)
    axes.set(xlim=(0, x[-1]), ylim=(0.4 - len(curves), 0.6))
    axes.spines["left"].set_visible(False)
    axes.tick_params(axis="y", length=0)
