"""Variational mode decomposition: input checks, scaling and threads around the compiled kernel."""

import math
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np
from numba import config
from numpy.typing import ArrayLike
from scipy.fft import dct, idct

from bearingdx.decomposition.kernel import normalise, restore, solve
from bearingdx.errors import InputError, check_choice, check_count
from bearingdx.signal import Array

MAX_MODES = 1000
# Mode samples per chunk of a batch: few enough to stay in cache from the DCT to its inverse.
_CHUNK_SAMPLES = 1 << 17
# Mode samples per thread below which starting the thread costs more than it saves.
_WORTH_A_THREAD = 1 << 14


@dataclass(frozen=True)
class Decomposition:
    """The result of :func:`vmd` for input of shape ``(..., n)``."""

    modes: Array
    """``(..., n_modes, n)``, by rising centre frequency."""
    frequencies: Array
    """``(..., n_modes)``: centre frequencies in cycles per sample. Multiply by ``fs`` for Hz."""
    residual: Array
    """``(..., n)``: the input less the sum of its modes."""
    iterations: Array
    """``(...)``: sweeps made."""
    converged: Array
    """``(...)``: whether the change fell under ``tol`` within ``max_iter`` sweeps."""


def vmd(
    x: ArrayLike,
    n_modes: int,
    alpha: float,
    *,
    tau: float = 0.0,
    tol: float = 1e-7,
    max_iter: int = 500,
    init: str | ArrayLike = "uniform",
    workers: int | None = None,
) -> Decomposition:
    """Split signals into narrow-band modes (Dragomiretskiy and Zosso, 2014).

    Each sweep filters the modes in turn by ``1 / (1 + alpha (f - f_k)^2)``, f in cycles per sample,
    and moves each centre ``f_k`` to its mode's mean frequency: equations 18 to 20 of the GJO paper.
    The papers print ``2 alpha``, but the original code and their own figures use ``alpha``. Unlike
    the original, the stopping rule is relative, so the result does not depend on the unit.

    Parameters
    ----------
    x
        Real signals, ``(..., n)``. float32 stays float32; anything else becomes float64.
    n_modes
        K, the number of modes.
    alpha
        The bandwidth penalty. Larger gives narrower modes.
    tau
        The step of the dual ascent, below 4. With 0, noise is left in the residual.
    tol
        Stop when the modes' relative squared changes sum to less. 0 runs ``max_iter`` sweeps.
    max_iter
        The most sweeps to make.
    init
        Starting centres: ``"uniform"`` (``0.5 k / K``), ``"zero"``, or ``(..., n_modes)`` values in
        cycles per sample.
    workers
        Threads across a batch; every core by default. The result is the same for any number.

    A silent signal gives silent modes at their starting centres, and a constant one lies in the
    lowest mode.

    Examples
    --------
    >>> t = np.arange(1000)
    >>> result = vmd(np.cos(2 * np.pi * 0.05 * t) + np.cos(2 * np.pi * 0.2 * t), 2, 2000)
    >>> result.modes.shape, result.frequencies.round(2).tolist()
    ((2, 1000), [0.05, 0.2])
    """
    signals = _check_signals(x)
    n_modes = check_count("n_modes", n_modes, 1, MAX_MODES)
    max_iter = check_count("max_iter", max_iter, 1, 10**9)
    alpha = _check_number("alpha", alpha, below=1e30)
    if alpha == 0:
        raise InputError("alpha must be above 0, got 0")
    tau = _check_number("tau", tau, below=4)
    tol = _check_number("tol", tol, below=math.inf)
    threads = check_count(
        "workers", config.NUMBA_NUM_THREADS if workers is None else workers, 1, 4096
    )

    leading, n, dtype = signals.shape[:-1], signals.shape[-1], signals.dtype
    root = math.sqrt(alpha)
    centres = root * _starting_centres(init, (*leading, n_modes)).reshape(-1, n_modes)
    rows = np.require(signals.reshape(-1, n), requirements=("C", "W"))
    modes, residual, frequencies = _aligned_zeros(dtype, (len(rows), n_modes, n), rows.shape, (n,))
    np.multiply(np.arange(n), root / (2 * n), out=frequencies)
    iterations = np.zeros(len(rows), np.int64)
    converged = np.zeros(len(rows), np.bool_)

    def decompose(chunk: slice) -> bool:
        own_modes, own_residual = modes[chunk], residual[chunk]
        scales, constant = normalise(rows[chunk], own_residual)
        solve(
            dct(own_residual, overwrite_x=True), own_modes, centres[chunk], frequencies, constant,
            tau, tol, max_iter, iterations[chunk], converged[chunk],
        )  # fmt: skip
        waves = idct(own_modes, overwrite_x=True)  # SciPy may work in place, or may not.
        return restore(waves, scales, rows[chunk], own_modes, own_residual)

    threads = max(1, min(threads, len(rows), modes.size // _WORTH_A_THREAD))
    step = max(1, min(_CHUNK_SAMPLES // (n_modes * n), len(rows) // threads))
    chunks = [slice(start, start + step) for start in range(0, len(rows), step)]
    if threads == 1:
        finite = all(map(decompose, chunks))
    else:
        with ThreadPoolExecutor(threads) as pool:
            finite = all(pool.map(decompose, chunks))

    if not (finite and math.isfinite(centres.sum())):
        raise InputError(f"the modes overflow {dtype}; lower tau (now {tau:g}) or scale x down")
    return Decomposition(
        modes=modes.reshape(*leading, n_modes, n),
        frequencies=(centres / root).astype(dtype).reshape(*leading, n_modes),
        residual=residual.reshape(signals.shape),
        iterations=iterations.reshape(leading)[()],
        converged=converged.reshape(leading)[()],
    )


def _aligned_zeros(dtype: np.dtype[Any], *shapes: tuple[int, ...]) -> Iterator[Array]:
    """Zeros that start on a cache line, so that no vector load straddles two."""
    for shape in shapes:
        buffer = np.zeros(math.prod(shape) * dtype.itemsize + 64, np.uint8)
        yield np.ndarray(shape, dtype, buffer, -buffer.__array_interface__["data"][0] % 64)


def _check_signals(x: ArrayLike) -> Array:
    if np.ma.is_masked(x):
        raise InputError("x has masked samples; VMD needs a signal without gaps")
    signals = np.asarray(x)
    if signals.dtype.kind not in "fiub":
        raise InputError(f"x must hold real numbers, got dtype {signals.dtype}")
    if signals.ndim == 0 or signals.size == 0:
        raise InputError(
            f"x must be a non-empty array of shape (..., n), got shape {signals.shape}"
        )
    single = signals.dtype.type is np.float32
    signals = signals.astype(np.float32 if single else np.float64, copy=False)
    if not (finite := np.isfinite(signals)).all():
        first = ", ".join(map(str, np.unravel_index(finite.argmin(), finite.shape)))
        raise InputError(f"x must be finite, but holds NaN or infinity, first at x[{first}]")
    return signals


def _check_number(name: str, value: object, *, below: float) -> float:
    if isinstance(value, bool) or not isinstance(value, Real) or not 0 <= float(value) < below:
        raise InputError(
            f"{name} must be a number, not negative and below {below:g}, got {value!r}"
        )
    return float(value)


def _starting_centres(init: str | ArrayLike, shape: tuple[int, ...]) -> Array:
    n_modes = shape[-1]
    if isinstance(init, str):
        spacing = 0.5 if check_choice("init", init, ("uniform", "zero")) == "uniform" else 0.0
        return np.zeros(shape) + np.arange(n_modes) * spacing / n_modes
    given = np.asarray(init)
    if (
        given.dtype.kind not in "fiu"
        or given.shape not in (shape, (n_modes,))
        or not ((given >= 0) & (given <= 0.5)).all()
    ):
        raise InputError(
            f'init must be "uniform", "zero" or {n_modes} centres from 0 to 0.5 cycles per sample, '
            f"got {init!r}"
        )
    return np.full(shape, given, np.float64)
