"""An envelope spectrum with its peaks labelled, and a row of marks for each source."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from bearingdx.bearing.geometry import COMPONENTS
from bearingdx.diagnosis.evidence import DEEP
from bearingdx.diagnosis.result import ComponentEvidence, Diagnosis
from bearingdx.reporting.colours import COLOURS
from bearingdx.reporting.drawing import as_svg, plain_text, thin
from bearingdx.signal import Array
from bearingdx.signal.lines import peaks

_SHOWN_HARMONICS = 4.2
_MOST_OTHERS = 3
_INCHES = {"wide": 9.0, "narrow": 4.2}
_GREY = "#55616e"


def shown_bands(diagnosis: Diagnosis) -> list[tuple[str, tuple[int, int]]]:
    """The view and band of each fault, or else of the deepest comb; then of the deepest rhythm.

    That may be what stands out to the eye, though it is no component's.
    """
    if not diagnosis.spectra:
        return []
    own = {k: each for k, each in diagnosis.evidence.items() if each.channel == diagnosis.channel}
    named = [own[each] for each in diagnosis.faults if each in own]
    leaders = named or sorted(own.values(), key=lambda each: -each.depth)[:1]
    bands = [(each.view, each.band_hz) for each in leaders]
    if not named:
        others = (each for each in diagnosis.other if each.channel == diagnosis.channel)
        bands += [(each.view, each.band_hz) for each in others if each.view and each.band_hz][:1]
    view, low, high = diagnosis.spectra.bands[0]
    return list(dict.fromkeys(bands)) or [(view, (round(low), round(high)))]


def envelope_figures(diagnosis: Diagnosis, view: str, band_hz: tuple[int, int]) -> dict[str, bytes]:
    """It is drawn twice: ``wide`` for a desk or paper, and ``narrow`` for a phone."""
    return {key: envelope_figure(diagnosis, view, band_hz, size) for key, size in _INCHES.items()}


@as_svg
def envelope_figure(
    diagnosis: Diagnosis, view: str, band_hz: tuple[int, int], inches: float
) -> Figure:
    spectra, shaft_hz = diagnosis.spectra, diagnosis.rpm / 60
    assert spectra
    rows = _rows(diagnosis)
    below = 0.5 + 0.17 * len(rows)
    figure = Figure((inches, below + 2.5))
    left, width, height = 0.95 / inches, 1 - 1.05 / inches, below + 2.5
    axes = figure.add_axes((left, below / height, width, 2.05 / height))
    marks = figure.add_axes((left, 0.45 / height, width, (below - 0.5) / height), sharex=axes)

    names = [(name, (round(low), round(high))) for name, low, high in spectra.bands]
    hertz = spectra.orders * spectra.shaft_hz
    top = min(hertz[-1], _SHOWN_HARMONICS * max(2.5 * shaft_hz, *(hz for _, hz, _, _ in rows)))
    depths = np.sqrt(spectra.envelopes[names.index((view, band_hz)), hertz <= top])
    hertz = hertz[: depths.size]
    places, (heights,) = thin(hertz, depths[None])
    axes.plot(places, heights, color="black", linewidth=0.6)
    axes.axhline(DEEP, color=COLOURS[1], linewidth=0.8, linestyle="--")
    label_peaks(axes, hertz, depths, shaft_hz, most=round(inches), least_top=1.3 * DEEP)
    axes.set(xlim=(0, top), ylabel="Depth of modulation")
    axes.tick_params(bottom=False, labelbottom=False)
    orders_above(axes, shaft_hz)

    for place, (_, hz, colour, counts) in enumerate(rows):
        teeth = np.arange(hz, top, hz)[: 8 if hz < shaft_hz / 1.5 else None]
        face = colour if counts else "white"
        marks.plot(teeth, np.full(teeth.size, place), "^", color=colour, mfc=face, ms=5, mew=0.8)
    marks.set_yticks(range(len(rows)), [name for name, *_ in rows])
    marks.set(ylim=(len(rows) - 0.4, -0.6), xlabel="Frequency (Hz)")
    marks.tick_params(left=False)
    marks.spines["left"].set_visible(False)
    marks.grid(axis="y", color="#d9dee4", linewidth=0.5)
    return figure


def _rows(diagnosis: Diagnosis) -> list[tuple[str, float, str, bool]]:
    """Each source's name, rate and colour, and whether its comb is deep."""

    def rate(own: ComponentEvidence) -> float:
        return own.found_hz if own.depth >= DEEP / 2 else own.expected_hz

    colours = dict(zip(COMPONENTS, COLOURS, strict=False))
    rows = [
        (k, rate(own), colours[k], k in diagnosis.faults) for k, own in diagnosis.evidence.items()
    ]
    deep = [each for each in diagnosis.other if each.depth]
    others = [each for each in deep if abs(each.order - 1) > 0.01]
    rows.append(("shaft", diagnosis.rpm / 60, _GREY, len(others) < len(deep)))
    return rows + [
        (plain_text(each.kind[:11]), each.hz, _GREY, True) for each in others[:_MOST_OTHERS]
    ]


def label_peaks(
    axes: Axes, hertz: Array, heights: Array, shaft_hz: float, *, most: int, least_top: float = 0
) -> None:
    """The highest peaks that leave each other room, in Hz and in orders."""
    top = heights.max(initial=0)
    axes.set_ylim(0, max(1.3 * top, least_top) or 1)
    found = peaks(heights, max(top / 8, 4 * np.median(heights)) if heights.size else 0)
    found = found[hertz[found] > shaft_hz / 10]  # Lower lies only the level's slow wander.
    room, labelled = hertz.max(initial=0) / (1.6 * most), list[float]()
    for place in found[np.argsort(-heights[found])]:
        if len(labelled) < most and all(abs(hertz[place] - each) > room for each in labelled):
            labelled.append(hertz[place])
            text = f"{hertz[place]:.4g} Hz" + (
                f"\n{hertz[place] / shaft_hz:.2f}x" if shaft_hz else ""
            )
            side = "left" if hertz[place] < room / 2 else "center"
            axes.text(hertz[place], heights[place] + top / 40, text, ha=side, va="bottom", size=7.5)


def orders_above(axes: Axes, shaft_hz: float) -> None:
    low, high = axes.get_xlim()
    above = axes.twiny()
    above.set(
        xlim=(low / shaft_hz, high / shaft_hz), xlabel="Order (multiples of the shaft's speed)"
    )
    above.spines["top"].set_visible(True)
