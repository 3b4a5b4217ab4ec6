"""The compiled sweeps of VMD, on the DCT-II coefficients of a signal.

The spectrum of a mirrored signal is its DCT-II times a fixed phase, and every VMD update multiplies
by a real gain. The whole iteration is therefore real arithmetic on n coefficients at frequencies
i / 2n. With the running residual at hand, a mode's update, centre and change take a single pass.
"""

import math
from typing import Any

import numpy as np
from numba import njit, uint64

from bearingdx.signal import Array

# Reassociation lets the sums vectorise. NaN and infinity keep their meaning, so that a diverging
# iteration can be seen afterwards.
_compiled = njit(
    cache=True,
    nogil=True,
    forceinline=True,
    error_model="numpy",
    fastmath={"reassoc", "contract", "nsz"},
)

_exact = njit(cache=True, nogil=True, error_model="numpy")

# Sums run in the signal's own precision for this many bins, then carry on in float64: a float32
# sum over millions of bins would lose the centre frequency.
_BLOCK = 8192


@_exact
def normalise(rows: Array, out: Array) -> tuple[Array, Array]:
    """Scale each row by a power of two to a peak near 1; return the scales, and which are constant.

    The scaling is exact, and keeps the sweeps' squares in range whatever the unit.
    """
    scales, constant = np.empty(len(rows), rows.dtype), np.empty(len(rows), np.bool_)
    for row in range(len(rows)):
        highest = lowest = rows[row, 0]
        for value in rows[row]:
            highest, lowest = max(highest, value), min(lowest, value)
        scales[row] = math.ldexp(1.0, math.frexp(float(max(highest, -lowest)))[1] - 1)
        constant[row], scale = highest == lowest, scales[row]
        for i in range(rows.shape[1]):
            out[row, i] = rows[row, i] / scale
    return scales, constant


@_exact
def restore(waves: Array, scales: Array, rows: Array, modes: Array, residuals: Array) -> bool:
    """Scale ``waves`` back into ``modes``, and leave what they lack; False if that overflows."""
    overflows = 0
    for row in range(len(rows)):
        residual, scale = residuals[row], scales[row]
        residual[:] = 0
        for k in range(modes.shape[1]):
            wave, mode = waves[row, k], modes[row, k]
            for i in range(residual.size):
                mode[i] = wave[i] * scale
            for i in range(residual.size):
                residual[i] += mode[i]
        for i in range(residual.size):
            residual[i] = rows[row, i] - residual[i]
            overflows += not abs(residual[i]) < np.inf
    return not overflows


@_compiled
def _update_mode(
    mode: Array, residual: Array, frequencies: Array, centre: Any, watch: bool
) -> tuple[float, float, float]:
    """Wiener-filter one mode; return its energy, first moment and, if watched, squared change."""
    one = mode.dtype.type(1)
    total_energy = total_moment = total_change = 0.0
    for start in range(0, mode.size, _BLOCK):
        energy = moment = change = mode.dtype.type(0)
        # Unsigned indices spare the check for negative ones, which would stop vectorisation.
        for i in range(uint64(start), uint64(min(start + _BLOCK, mode.size))):
            frequency, old = frequencies[i], mode[i]
            offset, total = frequency - centre, residual[i] + old
            new = total / (one + offset * offset)
            mode[i], residual[i] = new, total - new
            power = new * new
            energy += power
            moment += power * frequency
            if watch:
                change += (new - old) * (new - old)
        total_energy += energy
        total_moment += moment
        total_change += change
    return total_energy, total_moment, total_change


@_compiled
def _ascend(residual: Array, multiplier: Array, tau: float) -> None:
    """Take the dual step. ``multiplier`` is lambda / 2, and ``residual`` includes it."""
    half_tau = residual.dtype.type(tau / 2)
    for i in range(residual.size):
        step = half_tau * (residual[i] - multiplier[i])
        multiplier[i] += step
        residual[i] += step


@_compiled
def _sort_modes(modes: Array, centres: Array) -> None:
    """Order by rising centre in place: a sorted copy would double the peak memory."""
    for k in range(centres.size):
        lowest = k
        for other in range(k + 1, centres.size):
            if centres[other] < centres[lowest]:
                lowest = other
        if lowest != k:
            centres[k], centres[lowest] = centres[lowest], centres[k]
            for i in range(modes.shape[1]):
                modes[k, i], modes[lowest, i] = modes[lowest, i], modes[k, i]


@_compiled
def solve(
    residuals: Array,
    modes: Array,
    centres: Array,
    frequencies: Array,
    constant: Array,
    tau: float,
    tol: float,
    max_iter: int,
    iterations: Array,
    converged: Array,
) -> None:
    """Decompose each row of coefficients in ``residuals``, writing into the arguments.

    ``modes`` (rows, K, n) must start at zero and ``centres`` (rows, K) at the starting centres.
    ``residuals`` is used up as working space. Centres and ``frequencies`` come multiplied by the
    root of alpha, which spares every bin a multiplication.
    """
    real = residuals.dtype.type
    for row in range(residuals.shape[0]):
        residual = residuals[row]
        if constant[row]:  # Spare modes would otherwise chase the transform's rounding errors.
            residual[1:] = 0
        multiplier = np.zeros(residual.size if tau else 0, residual.dtype)
        energies = np.zeros(modes.shape[1])
        while iterations[row] < max_iter and not converged[row]:
            relative_change = 0.0
            for k in range(energies.size):
                mode, centre = modes[row, k], real(centres[row, k])
                # Once a sweep cannot converge, the other modes' changes are not needed. With a
                # constant in each call, the compiler makes a leaner loop for that.
                if relative_change < tol:
                    sums = _update_mode(mode, residual, frequencies, centre, True)
                else:
                    sums = _update_mode(mode, residual, frequencies, centre, False)
                energy, moment, change = sums
                # An empty mode keeps its centre and counts as settled. On the first sweep the
                # ratio is infinite, which rightly reads as not converged.
                if change != 0:
                    relative_change += change / energies[k]
                if energy != 0:
                    centres[row, k] = moment / energy
                energies[k] = energy
            if tau:
                _ascend(residual, multiplier, tau)
            iterations[row] += 1
            converged[row] = relative_change < tol
        _sort_modes(modes[row], centres[row])
