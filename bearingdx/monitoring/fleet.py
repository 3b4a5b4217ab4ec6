"""The outcome of a round, and the same in a few lines of text."""

from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

from tabulate import tabulate

from bearingdx.errors import abridge, in_brief
from bearingdx.files import readable
from bearingdx.monitoring.assets import Asset
from bearingdx.monitoring.condition import STATES, Condition
from bearingdx.monitoring.intake import Tally
from bearingdx.monitoring.outbox import Outbox

_KINDS = ("bad", "waiting", "left out")
_MOST_LINES = 20
_STANDINGS = {
    "alarm": "in alarm",
    "silent": "without usable recordings, and none is in alarm",
    "suspect": "under suspicion, and none is in alarm",
}


@dataclass(frozen=True)
class Fleet:
    name: str
    zone: ZoneInfo
    report: Path
    conditions: list[Condition]
    """The worst first."""
    tallies: list[tuple[Asset, Tally]]
    outbox: Outbox
    strangers: list[str]
    """Files in the history's folder that are no part of it."""

    @property
    def diagnosed(self) -> int:
        return sum(tally.diagnosed for _, tally in self.tallies)

    @property
    def troubled(self) -> bool:
        return bool(self.problems() or self.passed_over("bad") or self.outbox.problem)

    def problems(self) -> dict[str, list[str]]:
        """The names of the assets that cannot be diagnosed, by cause."""
        names: dict[str, list[str]] = {}
        for asset, _ in self.tallies:
            if asset.problem:
                names.setdefault(readable(asset.problem), []).append(asset.name)
        return names

    def passed_over(self, kind: str) -> list[tuple[Asset, str, list[str]]]:
        """The ``waiting``, ``bad`` or ``left out`` files of each asset, by cause."""
        return [
            (asset, cause, names)
            for asset, tally in self.tallies
            for cause, names in tally.passed_over.get(kind, {}).items()
        ]

    def kinds(self) -> list[str]:
        return [kind for kind in _KINDS if self.passed_over(kind)]

    def count(self, kind: str) -> int:
        return len({(a.name, name) for a, _, names in self.passed_over(kind) for name in names})

    def census(self) -> dict[str, int]:
        """How many assets have each state at their worst point."""
        worst = list({each.asset: each.state for each in reversed(self.conditions)}.values())
        return {state: worst.count(state) for state in STATES if state in worst}

    def why_first(self) -> str:
        """Why the first condition ranks above the second."""
        first, *others = self.conditions
        if not others or others[0].state != first.state:
            return f"it is the only point {_STANDINGS[first.state]}"
        state = _STANDINGS[first.state]
        reasons = (
            f"it is the most severe of the points {state}",
            f"its level has risen furthest of the equally severe points {state}",
            f"its lines are the strongest of the equally severe points {state}",
        )
        leads = zip(reasons, first.rank[1:], others[0].rank[1:], strict=False)
        tie = f"its name comes first among equal points {state}"
        return next((reason for reason, own, other in leads if own != other), tie)

    def remarks(self) -> list[str]:
        remarks = [f"{each.name}: {each.clock}" for each in self.conditions if each.clock]
        remarks = abridge(remarks, _MOST_LINES)
        if numbered := [a.name for a, _ in self.tallies if a.is_only_numbered]:
            remarks.append(
                f"Each of these numbered folders is taken for an asset: {in_brief(numbered, 3)}. "
                "If they hold one machine's files, write `one_asset: true` in the asset.yaml above."
            )
        if self.strangers:
            remarks.append(f"Ignored in the history's folder: {in_brief(self.strangers, 3)}.")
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
        lines = [*self.problems(), *filter(None, [self.outbox.problem])]
        for asset, cause, names in self.passed_over("bad"):
            lines.append(f"{asset.folder / in_brief(names, 1)}: {cause}")
        return abridge([readable(each) for each in lines], _MOST_LINES)

    def describe(self) -> str:
        rows = [
            (
                each.name,
                each.state,
                each.severity or "",
                ", ".join(each.faults),
                self.when(each.since) if each.since else "",
                str(each.count),
                self.when(each.span[1]) if each.span else "",
            )
            for each in self.conditions
        ]
        headings = ("asset", "state", "severity", "faults", "since", "recordings", "latest")
        steps = [
            f"{each.name}: {each.why}. {each.action}"
            for each in self.conditions
            if each.state not in ("healthy", "retired")
        ]
        counts = ", ".join(f"{self.count(kind)} {kind}" for kind in _KINDS)
        return "\n".join(
            [
                *([tabulate(rows, headings, disable_numparse=True)] if rows else []),
                *abridge(steps, _MOST_LINES),
                *self.remarks(),
                f"Files: {self.diagnosed} diagnosed, {counts}. Report: {self.report}",
            ]
        )
