"""The rows from which ``dvc plots`` draws.

DVC draws a series per column, so each method has one. No method's name can hold a space, so the
other columns' names do.
"""

from typing import Any

from bearingdx.reporting.pipeline.results import Results


def noise_rows(results: Results) -> list[dict[str, Any]]:
    rows: dict[float, dict[str, Any]] = {}
    for name, method in results.methods.items():
        for snr_db, scores in method.noisy.items():
            rows.setdefault(snr_db, {"SNR (dB)": snr_db})[name] = scores["accuracy"]
    return list(rows.values())


def confusion_rows(results: Results) -> list[dict[str, Any]]:
    columns: dict[str, Any] = {}
    for name, method in results.methods.items():
        columns |= {"true class": method.clean.label, name: method.clean.predicted}
    return [
        dict(zip(columns, map(_inert, labels), strict=True))
        for labels in zip(*columns.values(), strict=True)
    ]


def convergence_rows(results: Results) -> list[dict[str, Any]]:
    return [
        {"method": name, "label": _inert(label), "iteration": iteration, "fitness": fitness}
        for name, method in results.methods.items()
        for label, search in method.searches.items()
        for iteration, fitness in enumerate(search["fitness"], start=1)
    ]


def _inert(label: str) -> str:
    """DVC pastes the rows into a script element unescaped, which ``</script>`` would end."""
    return label.replace("<", "<\N{ZERO WIDTH SPACE}")
