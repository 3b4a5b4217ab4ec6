"""One round: look through the inbox, diagnose what is new, and note alarms."""

from datetime import datetime
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING
from zoneinfo import ZoneInfo

from bearingdx.errors import InputError, UnavailableError
from bearingdx.files import FileCache
from bearingdx.monitoring.alarms import find_alarms
from bearingdx.monitoring.assets import Asset, find_assets
from bearingdx.monitoring.condition import Condition
from bearingdx.monitoring.fleet import Fleet
from bearingdx.monitoring.history import History, list_history, stem_of
from bearingdx.monitoring.intake import Intake
from bearingdx.monitoring.monitor import HISTORY, Monitor
from bearingdx.monitoring.outbox import Outbox

if TYPE_CHECKING:
    from bearingdx.model.trained import Model


def make_round(monitor: Monitor, *, redo: bool = False) -> Fleet:
    """The caller holds the lock on ``monitor.out``, and then reports and sends the ``Outbox``.

    ``redo`` replaces the rows that come from other settings than today's.
    """
    inbox_name, folder, zone = monitor.claim(), monitor.out / HISTORY, ZoneInfo(monitor.timezone)
    stored, outbox = list_history(folder), Outbox(monitor.out)
    if stored.keys() - {inbox_name} and not any(monitor.inbox.iterdir()):
        raise UnavailableError(f"{monitor.inbox}: is empty, though it held assets; is it mounted?")
    assets = {asset.name: asset for asset in find_assets(monitor, inbox_name)}
    load_model = cache(_load_model)
    conditions, tallies = [], []
    for name in {**assets, **stored}:
        history, asset = History(folder, name, stored.get(name, [])), assets.get(name)
        refused = []
        if asset:
            seen = FileCache(monitor.out / ".seen" / f"{stem_of(name)}.json", asset.files.values())
            intake = Intake(asset, history, seen, zone, load_model, redo)
            try:
                if asset.points:
                    intake.run()
            except InputError as error:
                asset.problem = str(error)
            tallies.append((asset, intake.tally))
            refused = intake.times_refused()
        conditions += _assess(history, asset, assets[inbox_name], outbox, refused, redo)
    conditions.sort(key=lambda each: each.rank)
    return Fleet(inbox_name, zone, monitor.out / "index.html", conditions, tallies)


def _load_model(path: Path) -> "Model":
    from bearingdx.model.storage import load_model  # A round with nothing new needs no Numba.

    return load_model(path)


def _assess(
    history: History,
    asset: Asset | None,
    inbox: Asset,
    outbox: Outbox,
    refused: list[datetime],
    redo: bool,
) -> list[Condition]:
    """Also notes new alarms. ``asset`` is None if its folder has gone.

    ``refused`` are the times of its bad files.
    """
    run, conditions = (asset or inbox).settings.alarm_after, []
    watched = [point.name for point in asset.points] if asset else []
    for point, rows in history.rows.groupby("point"):
        alarms = find_alarms(rows.verdict, run)
        # A point whose settings are broken has no known alarm_after, so it raises nothing.
        if point in watched:
            outbox.notice(rows, alarms, redone=redo)
        retired = not asset or (bool(watched) and point not in watched)
        blind = sum(time > rows.time.iloc[-1] for time in refused) >= run
        conditions.append(Condition.of(rows, alarms, run, retired=retired, blind=blind))
    return conditions
