"""The spectrum behind each standing alarm. It is drawn once and kept, since its file may go."""

import warnings
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from bearingdx.errors import InputError
from bearingdx.files import hash_file, hash_json, replacing
from bearingdx.monitoring.assets import Asset
from bearingdx.monitoring.condition import Condition, Raised
from bearingdx.monitoring.fleet import Fleet

FOLDER = "spectra"


def deciding_spectra(fleet: Fleet, conditions: Sequence[Condition]) -> list[list[dict[str, bytes]]]:
    """For each standing alarm of each condition, SVG by name; empty if its recording has gone."""
    folder, assets = fleet.report.with_name(FOLDER), {each.name: each for each, _ in fleet.tallies}
    stored: dict[str, dict[str, Path]] = {}
    for path in folder.glob("[!.]*-*.svg"):
        key, _, name = path.stem.partition("-")
        stored.setdefault(key, {})[name] = path

    def of(condition: Condition, alarm: Raised) -> dict[str, bytes]:
        if len(paths := stored.get(key := _key(condition, alarm), {})) > 1:
            return {name: path.read_bytes() for name, path in paths.items()}
        figures = {}
        with suppress(InputError, LookupError), warnings.catch_warnings(action="ignore"):
            figures = _draw(assets[condition.asset], condition.point, alarm)
        with suppress(OSError):  # The page shows them all the same.
            for name, svg in figures.items():
                with replacing(folder / f"{key}-{name}.svg") as draft:
                    draft.write_bytes(svg)
        return figures

    found = [[of(condition, alarm) for alarm in condition.standing] for condition in conditions]
    wanted = {_key(each, alarm) for each in fleet.conditions for alarm in each.standing}
    for key in stored.keys() - wanted:
        for path in stored[key].values():
            path.unlink()
    return found


def _key(condition: Condition, alarm: Raised) -> str:
    return hash_json([condition.asset, condition.point, alarm.kind, alarm.sha256, alarm.faults])[
        :16
    ]


def _draw(asset: Asset, point: str, alarm: Raised) -> dict[str, bytes]:
    if hash_file(path := Path(asset.inventory.paths[alarm.file])) != alarm.sha256:
        return {}
    finding = {each.name: each for each in asset.points}[point].examine(path)
    from bearingdx.reporting.diagnosis.envelope import envelope_figures, shown_bands
    from bearingdx.reporting.diagnosis.figures import spectrum_figure, velocity_figure

    diagnosis, recording = finding.diagnosis, finding.recording
    assert recording
    if alarm.kind == "bearing" and diagnosis and (bands := shown_bands(diagnosis)):
        return envelope_figures(diagnosis, *bands[0])
    rpm = diagnosis.rpm if diagnosis else recording.rpm
    return {"velocity": velocity_figure(recording, rpm), "power": spectrum_figure(recording, None)}
