"""What ``monitor`` does: a round, then its alarms, and then its report. It starts no server."""

import hashlib
from collections.abc import Callable

from bearingdx.errors import InputError
from bearingdx.flows.serving.server import configure_prefect, configured_server
from bearingdx.monitoring.assets import find_assets
from bearingdx.monitoring.fleet import Fleet
from bearingdx.monitoring.monitor import Monitor
from bearingdx.monitoring.notify import addresses_of, check_addresses, notify, send_tests
from bearingdx.monitoring.rounds import make_round
from bearingdx.progress import announce
from bearingdx.reporting.fleet.page import report_fleet
from bearingdx.tasks.workspace.folder import STATE, lock_folder


def watch(monitor: Monitor, show: Callable[[Fleet], None], *, redo: bool = False) -> bool:
    """Returns whether a file, an asset or a URL cannot be used.

    No step keeps another from running. If a message or a report failed, ``OSError`` ends it.
    """
    with lock_folder(monitor.out / STATE):
        fleet = make_round(monitor, redo=redo)
        addresses = addresses_of(asset for asset, _ in fleet.tallies)
        mistakes = check_addresses(addresses, monitor.out)
        server = None
        if fleet.outbox.is_live:
            configure_prefect(monitor.out)
            url = configured_server()
            server = url and f"prefect-{hashlib.sha256(url.encode()).hexdigest()[:10]}"
        fleet.outbox.address(
            lambda asset: (
                [each.key for each, assets in addresses.items() if asset in assets]
                + ([server] if server else [])
            )
        )
        failures = notify(fleet.outbox, addresses, fleet.zone)
        if server and fleet.outbox.unsent(server):
            from bearingdx.flows.alarm_events import send_alarms

            try:
                send_alarms(fleet.outbox, server)
            except ConnectionError as error:
                failures.append(str(error))
        show(fleet)
        for line in [*fleet.errors(), *mistakes]:
            announce(f"Error: {line}")
        failures += report_fleet(fleet)
    if failures:
        raise OSError("\n".join(failures))
    return fleet.troubled or bool(mistakes)


def try_addresses(monitor: Monitor) -> None:
    """Send a test to every URL of the command and of the inbox's asset files."""
    assets = find_assets(monitor, monitor.inbox.name)
    if problems := dict.fromkeys(each.problem for each in assets if each.problem):
        announce("\n".join(f"Error: {each}" for each in problems))
    if not (addresses := addresses_of(assets)):
        raise InputError("there is no URL to test; give --notify, or `notify:` in asset.yaml")
    if failures := send_tests(addresses):
        raise OSError("\n".join(failures))
