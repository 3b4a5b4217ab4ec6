"""What ``monitor`` does: a round, then its alarms, and then its report. It starts no server."""

import hashlib
from collections.abc import Callable
from zoneinfo import ZoneInfo

from bearingdx.errors import InputError, UnavailableError
from bearingdx.files import readable
from bearingdx.flows.serving.server import configure_prefect, configured_server
from bearingdx.monitoring.assets import find_assets
from bearingdx.monitoring.fleet import Fleet
from bearingdx.monitoring.monitor import Monitor
from bearingdx.monitoring.notify import (
    Address,
    addresses_of,
    check_addresses,
    from_the_environment,
    notify,
    send_tests,
)
from bearingdx.monitoring.outbox import Outbox
from bearingdx.monitoring.rounds import make_round
from bearingdx.progress import announce
from bearingdx.reporting.fleet.page import report_fleet
from bearingdx.tasks.workspace.folder import STATE, lock_folder


def watch(monitor: Monitor, show: Callable[[Fleet], None], *, redo: bool = False) -> bool:
    """Returns whether a file, an asset or a URL cannot be used.

    No step keeps another from running. If a message or a report failed, ``OSError`` ends it.
    """
    with lock_folder(monitor.out / STATE):
        try:
            fleet = make_round(monitor, redo=redo)
        except UnavailableError as error:
            name, outbox = monitor.claim(), Outbox(monitor.out)
            outbox.notice_outage(name, readable(str(error)))
            for failure in _deliver(monitor, outbox, {e: [name] for e in from_the_environment()}):
                announce(f"Error: {failure}")
            raise
        addresses = addresses_of(asset for asset, _ in fleet.tallies)
        failures = _deliver(monitor, fleet.outbox, addresses)
        mistakes = check_addresses(addresses, monitor.out)
        show(fleet)
        for line in [*fleet.errors(), *mistakes]:
            announce(f"Error: {line}")
        failures += report_fleet(fleet)
    if failures:
        raise OSError("\n".join(failures))
    return fleet.troubled or bool(mistakes)


def _deliver(monitor: Monitor, outbox: Outbox, addresses: dict[Address, list[str]]) -> list[str]:
    """Send what is due to the URLs and to any Prefect server, and return what failed."""
    if not outbox.is_live:
        return []
    configure_prefect(monitor.out)
    url = configured_server()
    servers = [f"prefect-{hashlib.sha256(url.encode()).hexdigest()[:10]}"] if url else []
    outbox.address(lambda asset: [e.key for e in addresses if asset in addresses[e]] + servers)
    failures = notify(outbox, addresses, ZoneInfo(monitor.timezone))
    for server in filter(outbox.unsent, servers):
        from bearingdx.flows.alarm_events import send_alarms

        try:
            send_alarms(outbox, server)
        except ConnectionError as error:
            failures.append(str(error))
    return failures


def try_addresses(monitor: Monitor) -> None:
    """Send a test to every URL of the command and of the inbox's asset files."""
    assets = find_assets(monitor, monitor.inbox.name)
    if problems := dict.fromkeys(each.problem for each in assets if each.problem):
        announce("\n".join(f"Error: {each}" for each in problems))
    if not (addresses := addresses_of(assets)):
        raise InputError("there is no URL to test; give --notify, or `notify:` in asset.yaml")
    if failures := send_tests(addresses):
        raise OSError("\n".join(failures))
