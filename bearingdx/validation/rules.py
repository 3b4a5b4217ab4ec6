"""The Great Expectations suites, and their results in words."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import great_expectations as gx
import pandas as pd
from great_expectations import expectations as expect
from great_expectations.data_context.types.base import ProgressBarsConfig

from bearingdx.errors import all_of
from bearingdx.signal.sensor import DEAD_LEVEL


@dataclass(frozen=True)
class Rule:
    name: str
    table: str
    expectation: Any
    complaint: str
    """Filled in from a row that breaks the rule."""
    stops: bool = True


@dataclass(frozen=True)
class RuleResult:
    """How one rule fared. It passed if there are no complaints."""

    rule: str
    table: str
    stops: bool
    complaints: list[str]


def _between(column: str, least: float | None = None, most: float | None = None) -> Any:
    return expect.ExpectColumnValuesToBeBetween(column=column, min_value=least, max_value=most)


def _true(column: str) -> Any:
    return expect.ExpectColumnValuesToBeInSet(column=column, value_set=[True])


def _empty(column: str) -> Any:
    return expect.ExpectColumnValuesToBeNull(column=column)


def _rules() -> list[Rule]:
    return [
        Rule("finite", "recordings", _between("not_finite", most=0),
             "{not_finite} samples are NaN, infinite or too large"),
        Rule("not dead", "recordings", _between("range", least=1e-30),
             "the signal is constant or empty"),
        Rule("length", "recordings", _empty("too_short_for"),
             "{samples} samples are too few for a window in its {too_short_for} subset; "
             "use a longer recording or a shorter segment.window"),
        Rule("rate", "recordings", _true("holds_band"),
             "at {fs:g} Hz it lacks part of the common band; lower segment.cutoff_hz"),
        Rule("labels", "recordings",
             expect.ExpectColumnValuesToMatchRegex(column="label", regex=r"\S"), "it has no label"),
        Rule("no duplicate recordings", "recordings", _empty("repeats"),
             "it holds the same samples as {repeats}"),
        Rule("no sample shared between splits", "recordings", _between("shared", most=0),
             "windows in different subsets share {shared} samples"),
        Rule("held-out groups stay whole", "recordings", _true("group_whole"),
             "its {split} is both in the test and outside it"),
        Rule("finite", "windows", _true("finite"), "a window holds NaN or infinity"),
        Rule("not dead", "windows", _between("level", least=DEAD_LEVEL),
             "it has a stretch without signal, at least a window long"),
        Rule("at least two classes", "classes", _between("classes", least=2),
             "every recording is labelled {label}"),
        Rule("every class in every split", "classes", _between("windows", least=1),
             "class {label} has no {subset} window"),
        Rule("clipping", "recordings", _between("clipped", most=2),
             "{clipped} samples lie at its extreme; the sensor may have saturated", stops=False),
        Rule("one bandwidth", "recordings", _true("same_band"),
             "it was resampled from {fs:g} Hz without a common cut-off, which can give its class "
             "away; set segment.cutoff_hz to auto", stops=False),
        Rule("as published", "recordings", _true("as_published"),
             "the file differs from the publisher's checksum", stops=False),
        Rule("balanced classes", "classes", _between("share", least=0.2),
             "class {label} has only {windows} {subset} windows; read macro F1, not accuracy",
             stops=False),
        Rule("unit stated", "recordings", _true("unit_known"),
             "it states no unit, and is taken to be in the others'", stops=False),
        Rule("no rate gives a class away", "classes", _empty("own_rate"),
             "its rate of {own_rate} Hz sets class {label} apart. Rates are evened out, but a "
             "model may still learn the recorder instead of the fault", stops=False),
        Rule("no unit gives a class away", "classes", _empty("own_unit"),
             "its unit ({own_unit}) sets class {label} apart, so a model may learn the sensor "
             "instead of the fault", stops=False),
        Rule("no gain gives a class away", "classes", _empty("own_level"),
             "its level alone (RMS {own_level}) sets class {label} apart. If that is "
             "the sensor's gain or mounting, a model will learn it", stops=False),
    ]  # fmt: skip


def judge(tables: Mapping[str, pd.DataFrame]) -> list[RuleResult]:
    """Run a suite over each of the tables recordings, windows and classes.

    Every table has a ``file`` column, with which each complaint begins.
    """
    context = gx.get_context(mode="ephemeral")
    context.variables.progress_bars = ProgressBarsConfig(globally=False)
    source = context.data_sources.add_pandas("bearingdx")
    findings = []
    for name, table in tables.items():
        rules = {rule.name: rule for rule in _rules() if rule.table == name}
        suite = gx.ExpectationSuite(name)
        for rule in rules.values():
            rule.expectation.meta = {"rule": rule.name}
            suite.add_expectation(rule.expectation)
        definition = source.add_dataframe_asset(name).add_batch_definition_whole_dataframe(name)
        outcome = definition.get_batch({"dataframe": table}).validate(
            suite, result_format="COMPLETE"
        )
        results = {result.expectation_config.meta["rule"]: result for result in outcome.results}
        for rule in rules.values():
            result = results[rule.name]
            rows = table.loc[result.result.get("unexpected_index_list", [])]
            if not result.success and rows.empty:
                raise RuntimeError(f"the rule {rule.name!r} could not run: {result.exception_info}")
            complaints = {
                f"{row['file']}: {rule.complaint.format(**row)}": None
                for row in rows.to_dict("records")
            }
            findings.append(RuleResult(rule.name, name, rule.stops, list(complaints)))
    return findings


def stop_if_wrong(findings: list[RuleResult]) -> None:
    """Raise if a rule failed that would make the result wrong, naming each file and rule."""
    lines = [
        f"{complaint} [rule: {finding.rule}]"
        for finding in findings
        if finding.stops
        for complaint in finding.complaints
    ]
    if lines:
        raise all_of("the data failed validation:", lines)
