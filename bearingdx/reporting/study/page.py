"""A study's findings, once, and their forms: the page, ``metrics.json``, CSV and plain text."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np
import pandas as pd
from tabulate import tabulate

from bearingdx.reporting.frame import render


@dataclass(frozen=True)
class Cell:
    text: str
    value: Any
    """For ``metrics.json``."""

    @classmethod
    def absent(cls) -> Self:
        return cls("not given", None)

    @classmethod
    def spread(cls, values: Iterable[float], digits: str, *, scale: float = 1) -> Self:
        """The mean of repeated runs, their standard deviation and their range.

        >>> Cell.spread([1, 2, 3], ".1f").text
        '2.0 ± 1.0 (1.0 to 3.0)'
        """
        runs = np.fromiter(values, float)
        mean, low, high = runs.mean(), runs.min(), runs.max()
        deviation = runs.std(ddof=1) if runs.size > 1 else None
        text = f"{scale * mean:{digits}}"
        if deviation is not None:
            text += f" ± {scale * deviation:{digits}}"
            text += f" ({scale * low:{digits}} to {scale * high:{digits}})"
        value = {"mean": mean, "sd": deviation, "min": low, "max": high, "runs": runs.tolist()}
        return cls(text, value)

    @classmethod
    def shares(cls, values: Iterable[float]) -> Self:
        """Shown in per cent, and stored from 0 to 1."""
        return cls.spread(values, ".1f", scale=100)


@dataclass(frozen=True)
class Table:
    key: str
    title: str
    columns: Mapping[str, str]
    """Headings by their keys in ``metrics.json``."""
    rows: Mapping[str, Sequence[Cell]]
    note: str = ""
    main: bool = True
    """Any other table is folded away on the page, and left out of the terminal."""

    def markdown(self) -> str:
        rows = [[name, *(cell.text for cell in cells)] for name, cells in self.rows.items()]
        body = tabulate(rows, ["", *self.columns.values()], "github", disable_numparse=True)
        return f"{self.title}\n\n{body}\n{self.note}".rstrip()

    def frame(self) -> pd.DataFrame:
        """The cells' values. One with several, such as a mean and a range, has a column each."""
        rows = [
            {"row": name, **dict(zip(self.columns.values(), (c.value for c in cells), strict=True))}
            for name, cells in self.rows.items()
        ]
        return pd.json_normalize(rows, sep=": ")


@dataclass(frozen=True)
class Picture:
    caption: str
    svg: bytes


@dataclass(frozen=True)
class Chapter:
    title: str
    items: Sequence[str | Table | Picture]


@dataclass(frozen=True)
class StudyReport:
    title: str
    source: str
    """Whose data and paper it is."""
    scope: str
    """The repeats and budgets, and what was cut."""
    sections: Sequence[Chapter]
    simulated: bool = False
    """Whether any figure comes from simulated signals."""
    extra: Mapping[str, Any] = field(default_factory=dict)
    """More keys for ``metrics.json``."""

    @property
    def tables(self) -> list[Table]:
        return [item for each in self.sections for item in each.items if isinstance(item, Table)]

    def metrics(self) -> dict[str, Any]:
        tables = {
            table.key: {
                "title": table.title,
                "columns": table.columns,
                "rows": {
                    name: dict(zip(table.columns, (cell.value for cell in cells), strict=True))
                    for name, cells in table.rows.items()
                },
            }
            for table in self.tables
        }
        return {"scope": self.scope, "simulated": self.simulated, **self.extra, "tables": tables}

    def frames(self, budget: str) -> dict[str, pd.DataFrame]:
        """A CSV file travels without the page, so each says what the page's notices say."""
        return {
            table.key: table.frame().assign(budget=budget, simulated=self.simulated)
            for table in self.tables
        }

    def page(self, budget: str) -> str:
        return render("study/page.html", report=self, budget=budget)

    def summary(self, budget: str) -> str:
        heading = f"{self.title}, at the {budget} budget. {self.scope}"
        return "\n\n".join([heading, *(table.markdown() for table in self.tables if table.main)])
