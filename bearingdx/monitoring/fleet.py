"""The outcome of a round, and the same in a few lines of text."""

from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

from tabulate import tabulate

from bearingdx.errors import abridge, in_brief
from bearingdx.monitoring.assets import Asset
from bearingdx.monitoring.condition import STATES, Condition
from bearingdx.monitoring.intake import Tally

_KINDS = ("bad", "waiting", "left out")
_MOST_LINES = 20


@dataclass(frozen=True)
class Fleet:
    name: str
    zone: ZoneInfo
    report: Path
    conditions: list[Condition]
    """The worst first."""
    tallies: list[tuple[Asset, Tally]]

    @property
    def diagnosed(self) -> int:
        return sum(tally.diagnosed for _, tally in self.tallies)

    @property
    def troubled(self) -> bool:
        return bool(self.problems() or self.passed_over("bad"))

    def problems(self) -> dict[str, list[str]]:
        """The names of the assets that cannot be diagnosed, by cause."""
        names: dict[str, list[str]] = {}
        for asset, _ in self.tallies:
            if asset.problem:
                names.setdefault(asset.problem, []).append(asset.name)
        return names

    def passed_over(self, kind: str) -> list[tuple[Asset, str, list[str]]]:
        """The ``waiting``, ``bad`` or ``left out`` files of each asset, by cause."""
        return [
            (asset, cause, names)
            for asset, tally in self.tallies
            for (own, cause), names in tally.passed_over.items()
            if own == kind
        ]

    def kinds(self) -> list[str]:
        return [kind for kind in _KINDS if self.passed_over(kind)]

    def count(self, kind: str) -> int:
        return len({(a.name, name) for a, _, names in self.passed_over(kind) for name in names})

    def census(self) -> dict[str, int]:
        """How many assets have each state at their worst point."""
        worst = list({each.asset: each.state for each in reversed(self.conditions)}.values())
        return {state: worst.count(state) for state in STATES if state in worst}

    def remarks(self) -> list[str]:
        remarks = [
            f"{each.name}: {each.latest['reason']}"
            for each in self.conditions
            if each.state == each.latest["verdict"] == "inconclusive"
        ][:_MOST_LINES]
        if outdated := sum(tally.outdated for _, tally in self.tallies):
            remarks.append(
                f"Diagnosed under other settings than today's: {outdated}. If those were a "
                "mistake, run once with --redo."
            )
        if copies := sum(tally.copies for _, tally in self.tallies):
            remarks.append(f"Copies of another file, and so not counted again: {copies}.")
        return remarks

    def when(self, time: datetime) -> str:
        return f"{time.astimezone(self.zone):%Y-%m-%d %H:%M}"

    def errors(self) -> list[str]:
        lines = list(self.problems())
        for asset, cause, names in self.passed_over("bad"):
            lines.append(f"{asset.folder / in_brief(names, 1)}: {cause}")
        return abridge(lines, _MOST_LINES)

    def describe(self) -> str:
        rows = [
            (
                each.name,
                each.state,
                ", ".join(each.faults),
                self.when(each.alarms[0][0]) if each.alarms else "",
                str(each.count),
                self.when(each.latest["time"]),
            )
            for each in self.conditions
        ]
        headings = ("asset", "state", "faults", "first alarm", "recordings", "latest")
        counts = ", ".join(f"{self.count(kind)} {kind}" for kind in _KINDS)
        return "\n".join(
            [
                *([tabulate(rows, headings, disable_numparse=True)] if rows else []),
                *self.remarks(),
                f"Files: {self.diagnosed} diagnosed, {counts}. Report: {self.report}",
            ]
        )
