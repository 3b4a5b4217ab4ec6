"""The GJO paper's search and decomposition, beside a plain vmdpy and mealpy script, in CPU time.

Usage: python benchmarks/usual_script.py CWRU_FOLDER [CLASSES]

Both search one window of a class with GJO, 20 x 20, and decompose its 120 windows at the setting
found. The script needs minutes for each class, so by default two of the ten are run.
"""

import sys
import time
from pathlib import Path

import numpy as np
import vmdpy
from mealpy import GJO, FloatVar
from scipy.signal import hilbert

from bearingdx.decomposition.options import OptimiseOptions, VmdOptions
from bearingdx.decomposition.search import search_setting
from bearingdx.decomposition.window import decompose_windows
from bearingdx.params.file import draft_params


def usual(windows: np.ndarray) -> float:
    def modes_of(window: np.ndarray, setting: np.ndarray) -> np.ndarray:
        return vmdpy.VMD(window, round(setting[1]), 0, round(setting[0]), 0, 1, 1e-7)[0]

    def entropy(setting: np.ndarray) -> float:
        envelopes = np.abs(hilbert(modes_of(windows[0], setting)))
        shares = envelopes / envelopes.sum(axis=1, keepdims=True)
        return (-shares * np.log(shares)).sum(axis=1).min()

    problem = {"obj_func": entropy, "bounds": FloatVar((3, 100), (10, 2500)), "log_to": None}
    # mealpy's first population is no epoch.
    best = GJO.OriginalGJO(epoch=19, pop_size=20).solve({**problem, "minmax": "min"}, seed=0)
    for window in windows:
        modes_of(window, best.solution)
    return best.target.fitness


def ours(windows: np.ndarray) -> float:
    single, options = windows.astype(np.float32), VmdOptions(offset=None)
    search = search_setting("", single[:1], OptimiseOptions(), options, seed=0)
    decompose_windows(single, search.settings[-1], options)
    return search.fitness[-1]


def main(source: str, classes: str = "2") -> None:
    dataset = draft_params("cwru", Path(source).resolve())[1].dataset.make(Path())
    recordings = list(dataset.recordings(0))
    ours(np.random.default_rng(0).normal(size=(1, 64)))
    print("| Class | Script, s | Ours, s | Ratio | Entropy: script, ours |\n" + "| --- " * 5 + "|")
    totals, count = np.zeros(2), int(classes)
    for place in ((np.arange(count) + 0.5) * len(recordings) / count).astype(int):
        recording = recordings[place]
        windows = np.lib.stride_tricks.sliding_window_view(recording.signal, 2048)[::1000][:120]
        seconds, found = [], []
        for work in (usual, ours):
            started = time.process_time()
            found.append(work(windows))
            seconds.append(time.process_time() - started)
        if abs(found[0] - found[1]) > 0.05:
            raise SystemExit(f"{recording.label}: the searches end far apart: {found}")
        totals += seconds
        print(
            f"| `{recording.label}` | {seconds[0]:.0f} | {seconds[1]:.2f} | "
            f"{seconds[0] / seconds[1]:.0f}x | {found[0]:.3f}, {found[1]:.3f} |",
            flush=True,
        )
    print(
        f"\nTogether: {totals[0] / totals[1]:.0f}x. At that pace the script needs "
        f"{totals[0] * len(recordings) / count:.0f} s for ten classes."
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
