"""One round: look through the inbox, diagnose what is new, and note alarms."""

from datetime import UTC, datetime
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING
from zoneinfo import ZoneInfo

from bearingdx.errors import UnavailableError
from bearingdx.monitoring.assets import Asset, find_assets
from bearingdx.monitoring.fleet import Fleet
from bearingdx.monitoring.history import asset_of, key_of, list_history
from bearingdx.monitoring.monitor import HISTORY, Monitor
from bearingdx.monitoring.outbox import Outbox
from bearingdx.monitoring.review import Reviewer
from bearingdx.monitoring.silence import with_overdue

if TYPE_CHECKING:
    from bearingdx.model.trained import Model


def make_round(monitor: Monitor, *, redo: bool = False) -> Fleet:
    """The caller holds the lock on ``monitor.out``, and then sends the ``Outbox`` and reports.

    ``redo`` replaces the rows that come from other settings than today's.
    """
    inbox_name, zone = monitor.claim(), ZoneInfo(monitor.timezone)
    stored, strangers = list_history(monitor.out / HISTORY)
    if not monitor.inbox.is_dir():
        raise UnavailableError(f"{monitor.inbox}: the inbox must be a folder that exists")
    if stored.keys() - {key_of(inbox_name)} and not any(monitor.inbox.iterdir()):
        raise UnavailableError(f"{monitor.inbox}: is empty, though it held assets; is it mounted?")
    inbox, *_ = assets = find_assets(monitor, inbox_name)
    outbox = Outbox(monitor.out)
    reviewer = Reviewer(monitor.out, zone, outbox, cache(_load_model), redo)
    reviews = [(each, reviewer.review(each, stored.pop(key_of(each.name), []))) for each in assets]
    for files in stored.values():
        gone = Asset(asset_of(files[0]), inbox.folder, inbox.source, inbox.settings)
        reviews.append((gone, reviewer.review(gone, files, retired=True)))

    conditions = [condition for _, review in reviews for condition in review.conditions]
    written = datetime.fromtimestamp(max(review.written for _, review in reviews), UTC)
    conditions = with_overdue(conditions, written, datetime.now(UTC))
    conditions.sort(key=lambda each: each.rank)
    outbox.notice_silences(conditions)
    outbox.save()
    for asset, review in reviews:
        for name, kind, cause in asset.inventory.passed_over:
            review.tally.pass_over(name, kind, cause)
    tallies = [(asset, review.tally) for asset, review in reviews]
    report = monitor.out / "index.html"
    return Fleet(inbox_name, zone, report, conditions, tallies, outbox, strangers)


def _load_model(path: Path) -> Model:
    from bearingdx.model.storage import load_model  # A round with nothing new needs no Numba.

    return load_model(path)
