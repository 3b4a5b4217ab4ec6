"""What the pipeline's page opens with: which method won, as far as the test can tell."""

from collections.abc import Iterable, Mapping
from typing import Any

from bearingdx.reporting.summary import percent

Scores = Mapping[str, Mapping[str, Any]]
"""By method, its ``accuracy`` and ``accuracy_interval``."""


def ranked(scores: Scores) -> list[str]:
    """The best first. Methods that tie keep their order."""
    return sorted(scores, key=lambda name: -scores[name]["accuracy"])


def answer(scores: Scores, windows: int, tested_on: str, commonest: float) -> list[str]:
    """Sentences, the main one first. ``commonest`` is the largest class's share of the test."""
    leaders, close, behind = _standing(scores)
    best = scores[leaders[0]]
    result = f"{percent(best['accuracy'])} of {windows:,} test windows correctly"
    if leaders[1:]:
        sentences = [f"{_listed(leaders)} tied: each labelled {result}."]
    else:
        lead = " scored highest: it" if close else " did best: it" if behind else ""
        sentences = [f"{leaders[0]}{lead} labelled {result}."]
    low, high = best["accuracy_interval"]
    who, whose = ("Each", f" of {leaders[0]}") if leaders[1:] else ("It", "")
    sentences.append(
        f"{who} was tested on {tested_on}. The 95 % interval{whose} runs from {percent(low)} to "
        f"{percent(high)}."
    )
    if close:
        sentences.append(
            f"That overlaps the interval{'s' * (len(close) > 1)} of {_scored(close, scores)}, "
            "so the lead may be chance."
        )
    if behind:
        sentences.append(f"Clearly behind: {_scored(behind, scores)}.")
    guess = f"Always naming the commonest class gives {percent(commonest)}"
    if low <= commonest:
        guess += ", so this test does not show that anything was learnt"
    return [*sentences, f"{guess}."]


def answer_under_noise(scores: Scores, snr_db: float, trained: list[str]) -> str:
    """Those that were ``trained`` with noise have an advantage, which the reader must know of."""
    leaders, close, _ = _standing(scores)
    verb = (
        "each labelled" if leaders[1:] else "led, and labelled" if len(scores) > 1 else "labelled"
    )
    doubt = f"; that lead over {_listed(close)} may be chance" if close else ""
    alone = (
        f" Only {_listed(trained)} trained with added noise."
        if 0 < len(trained) < len(scores)
        else ""
    )
    return (
        f"In the heaviest noise tested, at {snr_db:g} dB, {_listed(leaders)} {verb} "
        f"{percent(scores[leaders[0]]['accuracy'])} correctly{doubt}.{alone}"
    )


def _standing(scores: Scores) -> tuple[list[str], list[str], list[str]]:
    """Those that lead, those whose intervals reach a leader's, and the rest."""
    order = ranked(scores)
    leaders = [name for name in order if scores[name]["accuracy"] == scores[order[0]]["accuracy"]]
    low = min(scores[name]["accuracy_interval"][0] for name in leaders)
    others = order[len(leaders) :]
    close = [name for name in others if scores[name]["accuracy_interval"][1] >= low]
    return leaders, close, [name for name in others if name not in close]


def _scored(names: Iterable[str], scores: Scores) -> str:
    return _listed([f"{name} ({percent(scores[name]['accuracy'])})" for name in names])


def _listed(words: list[str]) -> str:
    return f"{', '.join(words[:-1])} and {words[-1]}" if words[1:] else words[0]
