"""Decide which recordings train, validate and test, before any window is cut."""

from collections.abc import Collection, Mapping
from typing import Literal

import numpy as np
import pandas as pd
from pydantic import BaseModel

from bearingdx.errors import InputError, all_of, suggest
from bearingdx.signal.noise import derive_seed

Role = Literal["train", "validation", "test", "train+validation", "train+validation+test"]
"""The subsets that a recording serves. One that serves several is divided by time."""
GROUP_COLUMNS = {
    "bearing": "bearing_id",
    "condition": "condition",
    "recording": "recording",
    "time": "recording",
}
"""By kind of split, the column of the recordings' table that names their groups."""


class Split(BaseModel, frozen=True):
    format_version: Literal[1] = 1
    kind: str
    seed: int
    named: bool = False
    """Whether ``test_groups`` chose the test subset. If that key is emptied, it is drawn afresh."""
    roles: dict[str, Role]


def choose_split(
    recordings: pd.DataFrame,
    kind: str,
    *,
    seed: int,
    earlier: Split | None = None,
    test_groups: Collection[str] = (),
) -> Split:
    """Give each recording a role, from the columns recording, label, bearing_id and condition.

    About a fifth of each class's groups (bearings, conditions or recordings) is held out for the
    test, then a quarter of the rest for validation. A class with no group to spare for validation
    gives up the end of its training recordings instead.

    A rule that ignores earlier splits cannot both put every class in every subset and leave
    recordings where they are when others arrive. So recordings keep the roles they had in an
    ``earlier`` split of the same kind and seed, unless a class would then be missing from training
    or from the test. ``test_groups`` names the test subset outright.
    """
    if kind == "auto":
        _check_bearings_named(recordings)
    for candidate in ("bearing", "recording") if kind == "auto" else (kind,):
        if candidate == "time":
            break
        made_as = (candidate, seed, bool(test_groups))
        same = earlier is not None and (earlier.kind, earlier.seed, earlier.named) == made_as
        try:
            roles = _split_groups(
                recordings, candidate, seed, earlier.roles if earlier and same else {}, test_groups
            )
        except InputError:
            if kind != "auto":
                raise
        else:
            return Split(kind=candidate, seed=seed, named=bool(test_groups), roles=roles)
    whole: Role = "train+validation+test"
    return Split(kind="time", seed=seed, roles=dict.fromkeys(recordings.recording, whole))


def _check_bearings_named(recordings: pd.DataFrame) -> None:
    """One new file without its bearing must not quietly weaken the split."""
    unnamed = recordings.recording[recordings.bearing_id.isna()]
    if len(unnamed) and recordings.groupby("label").bearing_id.nunique().min() >= 2:
        raise all_of(
            "the other recordings allow a split by bearing, but these name none. Give them a "
            "bearing_id in the manifest, or set segment.split to recording:",
            unnamed.tolist(),
        )


def _split_groups(
    recordings: pd.DataFrame,
    kind: str,
    seed: int,
    earlier: Mapping[str, Role],
    test_groups: Collection[str],
) -> dict[str, Role]:
    unknown = recordings.recording[recordings[GROUP_COLUMNS[kind]].isna()]
    if len(unknown):
        raise InputError(f"segment.split cannot be {kind}: {unknown.iloc[0]} names no {kind}")
    table = pd.DataFrame(
        {
            "group": recordings[GROUP_COLUMNS[kind]],
            "label": recordings.label.fillna(""),
            "was": recordings.recording.map(earlier),
        }
    )
    if test_groups:
        is_test = _named(table, kind, test_groups)
        if (is_test != (table.was == "test"))[table.was.notna()].any():
            return _split_groups(recordings, kind, seed, {}, test_groups)
    else:
        is_test = _hold_out(table, "test", share=1 / 5, seed=seed)
    if lacking := sorted(set(table.label) - set(table.label[is_test])):
        if earlier:
            return _split_groups(recordings, kind, seed, {}, test_groups)
        raise InputError(
            f"segment.split cannot be {kind}: every class needs one {kind} for the test and "
            f"another for training, and there are too few for {', '.join(lacking)}. "
            "Use auto, or add data."
        )
    rest = table[~is_test]
    is_validation = _hold_out(rest, "validation", share=1 / 4, seed=seed)
    by_time = ~rest.label.isin(rest.label[is_validation]) | (rest.was == "train+validation")
    roles = pd.Series("test", table.index)
    roles[rest.index] = np.select(
        [is_validation, by_time], ["validation", "train+validation"], "train"
    )
    # A recording that is away for now finds its role again when it comes back.
    return {**earlier, **dict(zip(recordings.recording, roles, strict=True))}


def _named(table: pd.DataFrame, kind: str, groups: Collection[str]) -> pd.Series:
    known = sorted(set(table.group))
    for group in groups:
        if group not in known:
            raise InputError(
                f"segment.test_groups: no {kind} is {group!r}; {suggest(group, known)}"
            )
    is_test = table.group.isin(groups)
    for subset, rows in (("the test", is_test), ("training", ~is_test)):
        if lacking := sorted(set(table.label) - set(table.label[rows])):
            raise InputError(f"segment.test_groups leaves {subset} without {', '.join(lacking)}")
    return is_test


def _hold_out(table: pd.DataFrame, subset: str, *, share: float, seed: int) -> pd.Series:
    """Flag the rows of the groups to hold out, leaving every class at least one group.

    A group can hold several classes (a bearing that was healthy and then failed, or one load), so
    choosing class by class can miss a split that exists. A small integer programme cannot.
    """
    nothing = pd.Series(False, table.index)
    if table.groupby("label").group.nunique().max() < 2:
        return nothing

    from scipy import sparse
    from scipy.optimize import Bounds, LinearConstraint, milp

    group_of, groups = pd.factorize(table.group, sort=True)
    class_of, classes = pd.factorize(table.label, sort=True)
    holds = (sparse.coo_array((np.ones(len(table)), (class_of, group_of))).tocsr() > 0) * 1.0
    available = holds.sum(axis=1)
    quota = np.maximum(1, np.rint(share * available))
    kept_in = np.bincount(group_of, table.was == subset) > 0
    kept_out = (np.bincount(group_of, table.was.notna()) > 0) & ~kept_in

    # The variables: a flag per group; then per class, its absence and its distance from the quota.
    luck = [derive_seed(seed, "split", subset, group) / 2**32 / 100 for group in groups]
    cost = np.concatenate([luck, np.full(len(classes), 10.0 * len(table)), np.ones(len(classes))])
    eye, zero = sparse.eye_array(len(classes)), sparse.csr_array((len(classes), len(classes)))
    result = milp(
        cost,
        integrality=np.arange(cost.size) < len(groups),
        bounds=Bounds(
            np.concatenate([kept_in, np.zeros(2 * len(classes))]),
            np.concatenate([~kept_out, np.full(2 * len(classes), np.inf)]),
        ),
        constraints=[
            LinearConstraint(sparse.hstack([holds, zero, zero]), ub=available - 1),
            LinearConstraint(sparse.hstack([holds, eye, zero]), lb=1),
            LinearConstraint(sparse.hstack([holds, zero, eye]), lb=quota),
            LinearConstraint(sparse.hstack([holds, zero, -eye]), ub=quota),
        ],
        options={"mip_rel_gap": 0, "node_limit": 10_000},
    )
    return nothing if result.x is None else pd.Series(result.x[group_of] > 0.5, table.index)
