"""Labels that a page or a spreadsheet could trip over, and a workspace that is full of them."""

import csv

import numpy as np

from bearingdx.readers.text.spreadsheets import format_csv
from bearingdx.tasks.workspace.init import init_workspace
from tests.workspaces import CHEAP, compute, edit

SCRIPT = '</script><script>alert("$^轴承$")</script>'
FORMULA = "=1+1"
AWKWARD = [
    SCRIPT,
    FORMULA,
    '"><img src=x onerror=alert(1)>',
    "Außenringschaden_an_der_Antriebsseite_nach_achtzehn_Monaten_im_Dauerbetrieb_mit_Überlast",
    "outer race, spalled over a third of the load zone, with some fretting on the shoulder",
    "内圈故障",
    "عيب في الحلقة الخارجية",
]
LABELS = [*AWKWARD, *(f"state {number}" for number in range(len(AWKWARD), 30))]
FS, WINDOW = 12_000, 256


def make_crowded(root):
    """A tone in noise tells the class. The last two classes have the same tone."""
    source = root / "raw"
    source.mkdir(parents=True)
    rows, time = [["file", "label"]], np.arange(20 * WINDOW) / FS
    for place, label in enumerate(LABELS):
        noise = np.random.default_rng(place).normal(0, 0.3, time.size)
        signal = noise + np.sin(2 * np.pi * (300 + 180 * min(place, 28)) * time)
        np.savez(source / f"={place}.npz", acceleration=signal, fs=FS, unit="g")
        rows.append([f"={place}.npz", label])
    (source / "manifest.csv").write_text(format_csv(rows), encoding="utf-8")
    init_workspace(root, "folder", source)
    lean = ("method.modal.decompose.augment={varied: 0, noisy: 1}", "method.modal.classifier.c=[1]")
    edit(root, "dataset.source=raw", *CHEAP, *lean, "methods=[cheap, modal]")
    compute(root)
    return root


def read_table(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))
