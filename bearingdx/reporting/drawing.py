"""What all figures share: their style, SVG that is the same from run to run, thinned curves."""

import io
import re
import warnings
from collections.abc import Callable
from functools import wraps

import matplotlib.style
import numpy as np
from matplotlib.figure import Figure

from bearingdx.signal import Array

_STYLE = {
    "axes.spines.right": False,
    "axes.spines.top": False,
    "font.size": 9,
    "legend.frameon": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "bearingdx",
}


def as_svg[**P](draw: Callable[P, Figure]) -> Callable[P, bytes]:
    @wraps(draw)
    def render(*args: P.args, **kwargs: P.kwargs) -> bytes:
        buffer = io.BytesIO()
        with matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings():
            # Text stays text in the SVG, and the browser has more fonts than Matplotlib.
            warnings.filterwarnings("ignore", "Glyph .* missing from font")
            draw(*args, **kwargs).savefig(buffer, format="svg", metadata=_NO_METADATA)
        return re.sub(rb' d="[^"]*"', _shorten, buffer.getvalue())

    return render


_NO_METADATA = dict.fromkeys(("Creator", "Date", "Format", "Type"))


def _shorten(path: re.Match[bytes]) -> bytes:
    """Matplotlib places each corner to a millionth of a point, which doubles a curve's size."""
    return re.sub(rb"(?<=\.\d\d)\d+| (?=\n)", b"", path[0])


def amplitude_spectra(rows: Array) -> Array:
    """``(count, n)`` to ``(count, n // 2 + 1)``, from 0 to half the sampling rate."""
    centred = rows - rows.mean(axis=1, keepdims=True, dtype=np.float64)
    return np.abs(np.fft.rfft(centred * np.hanning(rows.shape[1])))


def thin(x: Array, curves: Array, *, points: int = 1600) -> tuple[Array, Array]:
    """Cut long ``(count, n)`` curves down to the lowest and highest of each stretch."""
    if x.size <= points:
        return x, curves
    edges = np.linspace(0, x.size, points // 2, endpoint=False).astype(int)
    extremes = [pick.reduceat(curves, edges, axis=1) for pick in (np.minimum, np.maximum)]
    return x[edges].repeat(2), np.stack(extremes, axis=-1).reshape(len(curves), -1)


def plain_text(text: str) -> str:
    """Matplotlib would read what stands between two dollar signs as a formula."""
    return text.replace("$", r"\$")
