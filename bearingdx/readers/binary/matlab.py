"""MAT files of versions 4 to 7, through SciPy."""

import warnings
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from bearingdx.readers.binary.matlab_layout import check_layout
from bearingdx.readers.binary.variables import Place, Unread, Variable, channels_from_variables
from bearingdx.readers.channel import Channel

_NO_SIGNAL_CLASSES = {"string", "datetime", "duration", "categorical", "function_handle"}


def read_channels(path: Path) -> list[Channel]:
    from scipy.io import loadmat

    check_layout(path)
    with path.open("rb") as file, warnings.catch_warnings():
        # SciPy only warns of a variable that it could not read. Its objects all share one name.
        warnings.simplefilter("error")
        warnings.filterwarnings("ignore", 'Duplicate variable name "None"')
        content = loadmat(file)
    named = ((name, value) for name, value in content.items() if not name.startswith("__"))
    return channels_from_variables(
        path, (variable for name, value in named for variable in _walk((name,), value))
    )


def matlab_object(place: Place, kind: str) -> Iterator[Variable]:
    """Objects are stored in a form that only MATLAB reads."""
    if kind not in _NO_SIGNAL_CLASSES:
        yield place, Unread(f"is a MATLAB {kind} object; save its numbers as a plain array")


def _walk(place: Place, value: object) -> Iterator[Variable]:
    from scipy.io.matlab import MatlabFunction, MatlabOpaque

    if not isinstance(value, np.ndarray) or isinstance(value, MatlabFunction):
        return
    if isinstance(value, MatlabOpaque):
        *texts, _ = value.item()
        words = [text.decode("latin-1") if isinstance(text, bytes) else text for text in texts]
        name = words[0] if place == ("None",) else place[-1]
        yield from matlab_object((*place[:-1], name), words[-1])
    elif value.dtype.names:
        for number, element in enumerate(value.ravel(order="F"), 1):
            holder = (*place, f"({number})") if value.size > 1 else place
            for field in value.dtype.names:
                yield from _walk((*holder, field), element[field])
    elif value.dtype.kind == "O":
        for number, cell in enumerate(value.ravel(order="F"), 1):
            yield from _walk((*place, f"{{{number}}}") if value.size > 1 else place, cell)
    else:
        yield place, value
