"""Time bearingdx.vmd beside its peers at equal sweeps, and check that the answers agree.

Usage: python benchmarks/vmd.py
"""

import timeit
import tracemalloc
from collections.abc import Callable
from functools import partial
from statistics import geometric_mean

import modewise
import numpy as np
import vmdpy

from bearingdx import vmd

# vmdpy cannot be told how many sweeps to make; with no tolerance it makes this many.
SWEEPS = 499
ALPHA = 2000.0
CASES = ((1024, 3), (1024, 8), (2048, 5), (2048, 10), (3002, 6), (8192, 5), (16_384, 4))


def signal(n: int, seed: int = 0) -> np.ndarray:
    tones = np.cos(2 * np.pi * np.outer([0.02, 0.13, 0.31], np.arange(n))).sum(axis=0)
    return tones + np.random.default_rng(seed).normal(0, 0.5, n)


def seconds(call: Callable[[], object], repeat: int = 7) -> float:
    return min(timeit.repeat(call, number=1, repeat=repeat))


def gap(ours: np.ndarray, theirs: np.ndarray) -> float:
    """The largest difference, leaving out the Nyquist component that vmdpy invents."""
    nyquist = (-1.0) ** np.arange(ours.shape[-1])
    difference = ours - theirs
    return np.abs(difference - np.outer(difference @ nyquist / nyquist.size, nyquist)).max()


def against_peers(n: int, k: int) -> tuple[float, ...]:
    x = signal(n)
    ours = partial(vmd, n_modes=k, alpha=ALPHA, tol=0, max_iter=SWEEPS, workers=1)
    rust = partial(
        modewise.vmd,
        x[None],
        1.0,
        k,
        ALPHA,
        init="linear",
        tolerance=1e-300,
        tau=0.0,
        max_iterations=SWEEPS,
    )
    plain = partial(vmdpy.VMD, x, ALPHA, 0, k, 0, 1, 0)

    # modewise spreads its starting centres to 0.5, and vmdpy returns its last iterate but one.
    modes, _, centres = plain()
    gaps = (
        gap(ours(x, init=np.linspace(0, 0.5, k)).modes, rust().modes.reshape(k, n)),
        gap(ours(x, max_iter=SWEEPS - 1).modes, modes[np.argsort(centres[-1])]),
    )
    if len(centres) != SWEEPS or max(gaps) > 1e-5:
        raise SystemExit(f"n = {n}, K = {k}: the answers differ by {gaps}")

    double, single = seconds(partial(ours, x)), seconds(partial(ours, x.astype(np.float32)))
    peer = seconds(rust, 3)
    ratios = (peer / double, seconds(plain, 2) / double, peer / single)
    cells = " | ".join(f"{ratio:.0f}x" for ratio in ratios)
    print(f"| {n} | {k} | {1000 * double:.2f} | {cells} | {max(gaps):.0e} |")
    return ratios


def main() -> None:
    print(
        "| n | K | float64, ms | against modewise | against vmdpy "
        "| float32 against modewise | largest difference |"
    )
    print("| --- " * 7 + "|")
    ratios = [against_peers(n, k) for n, k in CASES]
    means = " | ".join(f"{geometric_mean(column):.0f}x" for column in zip(*ratios, strict=True))
    print(f"| geometric mean | | | {means} | |")

    batch = np.array([signal(2048, seed) for seed in range(512)])
    one, two = (seconds(partial(vmd, batch, 6, ALPHA, workers=count), 3) for count in (1, 2))
    print(f"\n512 windows of 2048: two threads are {one / two:.2f}x one.")

    long = signal(2_000_000)
    for sweeps in (5, 50):
        tracemalloc.start()
        output = vmd(long, 10, ALPHA, tol=0, max_iter=sweeps).modes.nbytes
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        print(f"2 million samples, K = 10, {sweeps} sweeps: peak {peak / output:.2f}x the modes.")


if __name__ == "__main__":
    main()
