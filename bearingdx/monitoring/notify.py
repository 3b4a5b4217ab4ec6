"""Tell people of alarms through Apprise. A URL may hold a password, so none is shown or stored."""

import hashlib
import logging
import os
import re
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import tzinfo
from functools import cached_property
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, quote, urlencode

from bearingdx.errors import InputError, in_brief
from bearingdx.files import readable, replace_text
from bearingdx.monitoring.assets import Asset
from bearingdx.monitoring.monitor import SEEN
from bearingdx.monitoring.outbox import Notice, Outbox
from bearingdx.monitoring.settings import split_addresses
from bearingdx.monitoring.wording import headline
from bearingdx.progress import announce

VARIABLE = "BEARINGDX_NOTIFY"
# Seconds before each attempt. After the last, the next round tries again.
_PAUSES = (0, 1, 4)
_HASH_ROUNDS = 10_000


@dataclass(frozen=True)
class Address:
    url: str = field(repr=False)
    where: str = field(compare=False)
    """Where the user wrote it."""

    @cached_property
    def key(self) -> str:
        """Short, and slow to compute, so that it gives no password away."""
        return hashlib.pbkdf2_hmac("sha256", self.url.encode(), b"bearingdx", _HASH_ROUNDS, 5).hex()

    def __str__(self) -> str:
        scheme = re.match(r"\w{1,12}://", self.url)
        return f"the {f'{scheme[0]} ' if scheme else ''}URL in {self.where}"

    def check(self) -> None:
        self._service()

    def send(self, title: str, body: str, kind: str = "info") -> None:
        service = self._service()
        for pause in _PAUSES:
            time.sleep(pause)
            if service.notify(body, title, notify_type=kind, body_format="text"):
                return
        raise ConnectionError(f"{self} does not take the message; check it, and that it is reached")

    def _service(self) -> Any:
        import apprise

        logging.getLogger("apprise").disabled = True  # It quotes URLs and tokens.
        service = apprise.Apprise()
        # A web address that belongs to no known service is a plain webhook.
        if not (service.add([self.url]) or service.add([_as_webhook(self.url)])):
            raise InputError(
                f"{self} is none that Apprise knows, such as mailtos://user:password@example.com "
                "or json://host/path"
            )
        return service


def _as_webhook(url: str) -> str:
    """Apprise takes a query for its own options, except for the keys that start with a dash."""
    address, _, query = url.partition("?")
    passed_on = urlencode([(f"-{k}", v) for k, v in parse_qsl(query, True)], quote_via=quote)
    return f"{re.sub('^http', 'json', address)}?{passed_on}"


def from_the_environment() -> list[Address]:
    urls = split_addresses(os.environ.get(VARIABLE, ""))
    return [Address(url, f"--notify or {VARIABLE}") for url in urls]


@contextmanager
def also_notifying(urls: Sequence[str]) -> Iterator[None]:
    """A schedule's runs inherit the environment, whereas Prefect stores and shows parameters."""
    before = os.environ.get(VARIABLE, "")
    os.environ[VARIABLE] = " ".join([before, *urls])
    try:
        yield
    finally:
        os.environ[VARIABLE] = before


def notify(outbox: Outbox, addresses: Iterable[Address], zone: tzinfo) -> list[str]:
    """Send what is due, and return what failed. A kill can repeat a message, but loses none."""
    failures = []
    for address in addresses:
        try:
            for notice in outbox.unsent(address.key):
                kind = "failure" if notice.severity == "severe" else "warning"
                address.send(*_message(notice, zone), kind)
                outbox.mark([notice], address.key, "sent")
                announce(f"Notified {address} of {notice.name}.")
        except (ConnectionError, InputError) as error:
            failures.append(f"{error}; the next run sends the alarm of {notice.name}")
    return failures


def send_tests(addresses: Mapping[Address, Sequence[str]]) -> list[str]:
    """Tell each address which assets it hears of, and return what failed."""
    failures = []
    for address, assets in addresses.items():
        try:
            address.send("bearingdx: test", f"Alarms will come here for: {in_brief(assets, 20)}.")
            announce(f"Sent a test to {address}.")
        except (ConnectionError, InputError) as error:
            failures.append(str(error))
    return failures


def _message(notice: Notice, zone: tzinfo) -> tuple[str, str]:
    what = "silent" if notice.kind == "silent" else f"{notice.kind} alarm"
    title = f"{notice.name}: {headline(notice.kind, notice.faults, notice.severity)}"
    times = [f"{t.astimezone(zone):%Y-%m-%d %H:%M %Z}" for t in (notice.since, notice.cleared) if t]
    lines = [
        f"{notice.name}: {what} since {', over by '.join(times)}{', now worse' * notice.worsens}.",
        "" if notice.cleared else notice.action,
        f"Seen{f' in {notice.file}' if notice.file else ''}: {notice.reason}.",
    ]
    return title, "\n".join(filter(None, lines))


def addresses_of(assets: Iterable[Asset]) -> dict[Address, list[str]]:
    """Each address, with the assets that it hears of."""
    found: dict[Address, list[str]] = {}
    for asset in assets:
        own = [
            Address(url.get_secret_value(), readable(str(asset.source)))
            for url in asset.settings.notify
        ]
        for address in dict.fromkeys([*from_the_environment(), *own]):
            found.setdefault(address, []).append(asset.name)
    return found


def check_addresses(addresses: Iterable[Address], out: Path) -> list[str]:
    """A mistyped URL must show before an alarm needs it. Each that is sound is checked once."""
    path, failures, sound = out / SEEN / "addresses", [], []
    known = path.read_text("ascii", "replace").split() if path.is_file() else []
    for address in addresses:
        try:
            if address.key not in known:
                address.check()
            sound.append(address.key)
        except InputError as error:
            failures.append(str(error))
    if sound != known:
        replace_text(path, "\n".join(sound))
    return failures
