"""The results in words: what the terminal shows, and what the page opens with."""

from typing import Any, NamedTuple


class Claim(NamedTuple):
    tested_on: str
    proves: str
    does_not_prove: str


_SAME_BEARING = (
    "That it works on another bearing. The same physical bearing may be in training and in the "
    "test, and the model may have learnt the bearing instead of its fault."
)
CLAIMS = {
    "time": Claim(
        "other stretches of the recordings that it trained on",
        "The model tells these recordings apart, on stretches that it has not seen. No sample is "
        "shared between training and test.",
        "That it recognises the faults. Training and test windows come from the same recordings, "
        "so anything peculiar to a recording helps it: the mounting, the gain, the bearing. "
        "Expect less on another load, and much less on another bearing or machine.",
    ),
    "recording": Claim(
        "recordings that it has never seen",
        "The model labels whole recordings that it has never seen.",
        _SAME_BEARING,
    ),
    "condition": Claim(
        "operating conditions that it has never seen",
        "The model carries over to a load or speed that it has never seen.",
        _SAME_BEARING,
    ),
    "bearing": Claim(
        "bearings that it has never seen",
        "The model labels physical bearings that it has never seen.",
        "That it works on another machine, sensor or type of bearing, or at loads and speeds "
        "outside these recordings. With few test bearings, the interval is wide for good reason.",
    ),
}


def percent(share: float) -> str:
    return f"{100 * share:.1f} %"


def summarise(metrics: dict[str, Any]) -> str:
    """A few lines for the terminal, from the content of ``metrics.json``."""
    data = f"{metrics['dataset']} (simulated data)" if metrics["simulated"] else metrics["dataset"]
    lines = [f"{data}, {metrics['split']} split: tested on {CLAIMS[metrics['split']].tested_on}"]
    for name, scores in metrics["methods"].items():
        low, high = percent(scores["accuracy_low"]), percent(scores["accuracy_high"])
        lines.append(
            f"  {name}: accuracy {percent(scores['accuracy'])} (95 % interval {low} to {high}), "
            f"macro F1 {scores['macro_f1']:.3f}"
        )
        if scores["noise"]:
            levels = (
                f"{percent(share)} at {snr_db} dB" for snr_db, share in scores["noise"].items()
            )
            lines.append(f"    with noise: {', '.join(levels)}")
    if metrics["warnings"]:
        lines.append(f"Validation warnings: {metrics['warnings']}; see the report.")
    return "\n".join(lines)
