"""The alarm rule."""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike


@dataclass(frozen=True)
class Alarm:
    """Positions in a row of verdicts."""

    after: int | None
    """The last verdict of the healthy run before it, if there is one long enough to clear."""
    since: int
    """The first of the faults that raised it."""
    raised: int
    """The last of them."""
    cleared: int | None = None


def find_alarms(verdicts: ArrayLike, run: int, urgent: ArrayLike = False) -> list[Alarm]:
    """``run`` faults in a row raise an alarm, and as many healthy verdicts in a row clear it.

    A fault that is ``urgent`` raises one at once. Inconclusive verdicts, such as a stopped
    machine's, neither count nor break a run. Any other word only breaks it.

    >>> find_alarms(["healthy", "fault", "inconclusive", "fault", "healthy", "inconclusive"], 2)
    [Alarm(after=None, since=1, raised=3, cleared=None)]
    """
    verdicts = np.asarray(verdicts)
    places = np.flatnonzero(verdicts != "inconclusive")
    signs = (verdicts[places] == "fault").astype(int) - (verdicts[places] == "healthy")
    at_once = np.broadcast_to(urgent, verdicts.shape)[places] & (signs > 0)
    edges = np.flatnonzero(np.diff(signs, prepend=2, append=2)) if places.size else places
    alarms: list[Alarm] = []
    after, standing = None, False
    for start, stop in pairwise(edges.tolist()):
        deciding = start + min([run - 1, *np.flatnonzero(at_once[start:stop])[:1]])
        if deciding >= stop or not signs[start]:
            continue
        if signs[start] > 0 and not standing:
            alarms.append(Alarm(after, int(places[start]), int(places[deciding])))
        elif signs[start] < 0:
            after = int(places[stop - 1])
            if standing:
                alarms[-1] = replace(alarms[-1], cleared=int(places[deciding]))
        standing = bool(signs[start] > 0)
    return alarms
