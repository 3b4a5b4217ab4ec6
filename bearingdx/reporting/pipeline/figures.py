"""The charts of the pipeline's report.

Labels and other users' text stay in the HTML around a figure, where the browser has the fonts and
can break lines. They are narrow enough to be read on a phone.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patheffects import withStroke
from matplotlib.ticker import MaxNLocator

from bearingdx.reporting.colours import COLOURS
from bearingdx.reporting.drawing import as_svg
from bearingdx.reporting.pipeline.results import MethodResults

# Five shapes and seven colours have no common factor, so 35 marks differ.
_SHAPES = (("o", "●"), ("s", "■"), ("^", "▲"), ("D", "◆"), ("v", "▼"))


class Mark(NamedTuple):
    colour: str
    marker: str
    glyph: str
    """The same shape, for a legend in HTML."""


def mark(place: int) -> Mark:
    return Mark(COLOURS[place % len(COLOURS)], *_SHAPES[place % len(_SHAPES)])


def _chart(x: str, y: str) -> tuple[Figure, Axes]:
    figure = Figure((4.2, 2.7))
    axes = figure.add_axes((0.16, 0.17, 0.81, 0.79), xlabel=x, ylabel=y)
    axes.xaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10], integer=True))
    axes.yaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    axes.ticklabel_format(useOffset=False)
    return figure, axes


@as_svg
def noise_figure(methods: Iterable[MethodResults], classes: int) -> Figure:
    figure, axes = _chart("Signal-to-noise ratio (dB)", "Accuracy (%)")
    for place, method in enumerate(methods):
        rows = [(s["accuracy"], *s["accuracy_interval"]) for s in method.noisy.values()]
        accuracy, low, high = 100 * np.transpose(rows)
        colour, marker, _ = mark(place)
        spread = (accuracy - low, high - accuracy)
        axes.errorbar(list(method.noisy), accuracy, spread, color=colour, marker=marker, capsize=3)
    axes.axhline(100 / classes, color="grey", linestyle=":")
    axes.set(ylim=(0, 104), yticks=range(0, 101, 20))
    return figure


@as_svg
def training_figure(history: Sequence[Mapping[str, float]]) -> Figure:
    figure, axes = _chart("Epoch", "Loss (cross-entropy)")
    for key, line, colour in zip(("train", "validation"), ("-", "--"), COLOURS, strict=False):
        losses = [epoch[f"{key}_loss"] for epoch in history]
        axes.plot(range(1, len(losses) + 1), losses, line, color=colour, label=key)
    axes.axvline(losses.index(min(losses)) + 1, color="grey", linestyle=":", label="epoch kept")
    axes.set_position((0.16, 0.17, 0.81, 0.72))
    axes.legend(loc="lower right", bbox_to_anchor=(1, 1), ncols=3, borderaxespad=0, columnspacing=1)
    return figure


@as_svg
def search_figure(fitness: Sequence[float | None], measure: str) -> Figure:
    figure, axes = _chart("Iteration", measure)
    values = np.array(fitness, float)
    axes.plot(range(1, len(values) + 1), values, ".-", color=COLOURS[1], drawstyle="steps-post")
    return figure


@as_svg
def map_figure(method: MethodResults) -> Figure:
    """Each class has its mark, and its number beside its most central window."""
    figure = Figure((4.2, 3.8))
    axes = figure.add_axes((0.06, 0.06, 0.92, 0.92), xticks=[], yticks=[])
    axes.set(xlabel="t-SNE 1 (no unit)", ylabel="t-SNE 2 (no unit)")
    axes.margins(0.08)
    points, windows = np.array(method.map["points"]), method.clean.iloc[method.map["rows"]]
    halo = [withStroke(linewidth=2.5, foreground="white")]
    for place, label in enumerate(method.scores["clean"]["classes"]):
        if (own := points[(windows.label == label).to_numpy()]).size:
            colour, marker, _ = mark(place)
            axes.plot(*own.T, marker, color=colour, markersize=3.5, markeredgewidth=0)
            centre = own[np.abs(own - np.median(own, axis=0)).sum(axis=1).argmin()]
            axes.annotate(
                str(place + 1), centre, (6, 5), textcoords="offset points", path_effects=halo
            )
    wrong = points[(windows.label != windows.predicted).to_numpy()]
    axes.plot(*wrong.T, "o", color="black", fillstyle="none", markersize=7, markeredgewidth=0.5)
    return figure
