"""The methods that the studies of new loads and unseen bearings set side by side."""

from collections.abc import Iterable, Sequence

from bearingdx.params.file import vary_params
from bearingdx.params.workspace import Params
from bearingdx.studies.trials import Trial, Variant, below

OURS, PLAIN = "modal", "plain"
PAPERS = ("gjo-cnn-svm", "csadbo-cnn-bilstm", "chba-elm")
FIRST_SEED = 100
"""Seeds 0 to 9 served to design the modal method, so none of them scores it."""

ABOUT = (
    "The plain baseline is a logistic regression on eight time-domain statistics of the raw "
    "window, without VMD."
)
SMALLER = (
    "The papers' methods have searches of 6 x 4 on one window, at most 100 sweeps of VMD and 30 "
    "epochs, and the CSADBO paper's own network in place of a search."
)
_PLAIN = (
    "method.plain={vmd: {offset: 0}, optimise: null, decompose: {}, features: {exclude: [mean]}, "
    "classifier: {name: experts}}"
)
_SMALL = (
    "optimise.population=6",
    "optimise.iterations=4",
    "optimise.windows=1",
    "vmd.max_iter=100",
)
_CUTS = {
    "gjo-cnn-svm": (*_SMALL, "classifier.epochs=30"),
    "csadbo-cnn-bilstm": (*_SMALL, "classifier.epochs=30", "tune=null"),
    "chba-elm": (*_SMALL, "classifier.iterations=4"),
}


def trial(base: Params, method: str, overrides: Iterable[str], *, budget: str) -> Trial:
    """One run without the noise test. Only the full budget leaves the papers' methods uncut."""
    cuts: Sequence[str] = () if budget == "full" else _CUTS.get(method, ())
    if budget == "quick" and method in PAPERS:
        cuts = (*cuts, "optimise.population=4", "optimise.iterations=1", "vmd.max_iter=20")
    assignments = [_PLAIN, f"methods=[{method}]", "evaluate.snr_db=[]", *below(method, cuts)]
    return Trial(
        Variant(method, detailed=True), vary_params(base, [*assignments, *overrides]), None
    )
