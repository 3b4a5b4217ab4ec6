"""The studies' figures."""

import math
from collections.abc import Mapping, Sequence
from itertools import cycle, product
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from bearingdx.reporting.colours import COLOURS
from bearingdx.reporting.drawing import amplitude_spectra, as_svg, thin
from bearingdx.signal import Array

# Below this, a logarithmic axis would show only how fast an optimiser runs out of digits.
_FLOOR = 1e-16


def _panels(count: int, columns: int, height: float) -> tuple[Figure, list[Any]]:
    columns = min(count, columns)
    rows = math.ceil(count / columns)
    figure = Figure((9.0, height * rows), layout="constrained")
    return figure, [figure.add_subplot(rows, columns, place + 1) for place in range(count)]


@as_svg
def curves(
    panels: Mapping[str, Mapping[str, ArrayLike]], *, evaluations: Sequence[float] | None = None
) -> Figure:
    """Named curves by iteration, or on a logarithmic axis by ``evaluations``."""
    figure, charts = _panels(len(panels), 3, 3.6 if evaluations else 3.0)
    for axes, (title, named) in zip(charts, panels.items(), strict=True):
        styles = cycle(product(("-", "--", ":"), COLOURS))
        for (name, curve), (line, colour) in zip(named.items(), styles, strict=False):
            y = np.maximum(curve, _FLOOR) if evaluations else np.asarray(curve)
            axes.plot(evaluations or range(1, y.size + 1), y, line, color=colour, label=name)
        axes.xaxis.set_major_locator(MaxNLocator(5, integer=True))
        axes.ticklabel_format(useOffset=False)
        axes.set(title=title, xlabel="Evaluations" if evaluations else "Iteration")
        if evaluations:
            axes.set_yscale("log")
    lines, names = axes.get_legend_handles_labels()
    figure.legend(lines, names, loc="outside lower center", ncols=8)
    return figure


@as_svg
def modes(rows: Array, fs: float, names: Sequence[str] | None = None) -> Figure:
    """Stack ``rows``, by default a window and its modes, beside their spectra."""
    figure, samples = Figure((9.0, 1.2 + 0.3 * len(rows)), layout="constrained"), rows.shape[1]
    waves, spectra = figure.subplots(1, 2, width_ratios=(3, 2))
    _stack(waves, 1000 * np.arange(samples) / fs, rows)
    _stack(spectra, np.fft.rfftfreq(samples, 1000 / fs), amplitude_spectra(rows))
    names = names or ["window", *(f"mode {k}" for k in range(1, len(rows)))]
    waves.set(xlabel="Time (ms)", title="Waveforms")
    waves.set_yticks(-np.arange(len(rows)), names)
    spectra.set(xlabel="Frequency (kHz)", title="Spectra", yticks=[])
    return figure


def _stack(axes: Axes, x: Array, curves: Array) -> None:
    """Draw one curve under another, each scaled to its own peak."""
    curves = curves / np.maximum(np.ptp(curves, axis=1, keepdims=True), 1e-300) * 0.9
    x, curves = thin(x, curves, points=512)
    for row, curve in enumerate(curves):
        colour = COLOURS[0] if row else "black"
        axes.plot(x, curve - (curve.min() + curve.max()) / 2 - row, color=colour, linewidth=0.6)
    axes.set(xlim=(0, x[-1]), ylim=(0.4 - len(curves), 0.6))
    axes.spines["left"].set_visible(False)
    axes.tick_params(axis="y", length=0)


@as_svg
def maps(panels: Mapping[str, ArrayLike], labels: Sequence[str]) -> Figure:
    figure, charts = _panels(len(panels) + 1, 3, 2.8)
    for axes, (title, points) in zip(charts, panels.items(), strict=False):
        for label, colour, marker in zip(sorted(set(labels)), cycle(COLOURS), cycle("os^")):
            own = np.asarray(points)[np.equal(labels, label)]
            axes.plot(*own.T, marker, color=colour, markersize=3, label=label)
        axes.set(title=title, xticks=[], yticks=[])
    charts[-1].axis("off")
    charts[-1].legend(*axes.get_legend_handles_labels(), loc="center", ncols=2, markerscale=2)
    return figure


@as_svg
def bars(panels: Mapping[str, Array], filled: Mapping[str, Array], x: str, y: str) -> Figure:
    figure, charts = _panels(len(panels), 3, 2.2)
    for axes, (title, values) in zip(charts, panels.items(), strict=True):
        places = np.arange(len(values))
        colours = np.where(np.isin(places, filled[title]), COLOURS[0], "white")
        axes.bar(places + 1, values, color=colours, edgecolor=COLOURS[0])
        axes.set(title=title, xlabel=x, ylabel=y, xticks=places + 1, ylim=(0, 1))
    return figure


@as_svg
def confusions(panels: Mapping[str, ArrayLike], classes: Sequence[str]) -> Figure:
    figure, charts = _panels(len(panels), 2, 3.6)
    for axes, (title, matrix) in zip(charts, panels.items(), strict=True):
        counts = np.asarray(matrix)
        axes.pcolormesh(counts, cmap="Blues", vmax=2 * counts.max())
        for row, column in np.argwhere(counts):
            axes.text(column + 0.5, row + 0.5, counts[row, column], ha="center", va="center")
        centres = np.arange(len(classes)) + 0.5
        axes.set_xticks(centres, classes, rotation=90)
        axes.set_yticks(centres, classes)
        axes.set(title=title, ylim=(len(classes), 0))
    return figure
