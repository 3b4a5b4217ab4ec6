"""The statistics that an instrument or a spreadsheet user puts below a table."""

import re
from collections.abc import Callable, Iterable, Iterator

_LONGEST = 64
_STATISTIC = re.compile(
    r"\W*((statistics|summary)\W*$|(max(imum)?|min(imum)?|mean|average|avg|median|rms|overall|peak"
    r"|pk|p-p|crest|std|stdev|standard dev\w*|variance|kurtosis|skewness|sum|count|mittelwert)"
    r"\b\D{1,24}\d)",
    re.I,
)


def is_statistic(line: str) -> bool:
    return bool(_STATISTIC.match(line))


def without_footer[Row](
    rows: Iterable[tuple[int, Row]], text: Callable[[Row], str]
) -> Iterator[tuple[int, Row]]:
    """Numbered rows, less the statistics that follow a blank row and end the table.

    A blank row is one whose ``text`` is empty, or whose number is missing.
    """
    held: list[tuple[int, Row]] = []
    last = 0
    for number, row in rows:
        if line := text(row):
            apart, last = number > last + 1, number
            if (held or apart) and len(held) < _LONGEST and is_statistic(line):
                held.append((number, row))
                continue
            if held:
                yield from held
                held = []
        yield number, row
