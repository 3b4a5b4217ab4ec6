"""The named values in the lines that an instrument writes above its table."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile
from pathlib import Path

from bearingdx.readers.columns import SpectrumError
from bearingdx.readers.facts import Facts, find_facts
from bearingdx.readers.headings import is_unit, words
from bearingdx.readers.text.cells import NUMBER, TEXT, kind_of

_CONTENT = re.compile(r"(data|signal|measurement|function)?type|function|domain|x(axis)?units?")
_COUNT = re.compile(
    r"(total)?(number|num|no|nr|n)?(of)?(samples|(data)?points|pts)(perchannel)?"
    r"|(sample|point)count|recordlength"
)
_SPECTRUM = re.compile(r"(\w+ ?)?(spectrum|spektrum)|fft|psd|frequency|k?hz|cpm|orders?", re.I)


def preamble_facts(path: Path, rows: Sequence[Sequence[str]]) -> Facts:
    """What rows of cells such as ``Sample rate: 25.6 kHz`` or ``dt | 0.04 | ms`` state."""
    pairs = _all_pairs(rows)
    for name, value in pairs:
        if _CONTENT.fullmatch(words(name)) and _SPECTRUM.fullmatch(value.strip(" []")):
            raise SpectrumError(
                f"{path}: is a spectrum ({name.strip()}: {value.strip()}), not a waveform; "
                "export the time signal"
            )
    return find_facts(path, pairs)


def stated_samples(rows: Sequence[Sequence[str]]) -> int | None:
    """The number of samples that the header promises; the least, if it gives several."""
    counts = [
        int(re.sub(r"\D", "", match[1]))
        for name, value in _all_pairs(rows)
        if _COUNT.fullmatch(words(name))
        and (match := re.fullmatch(r"(\d{1,12}|\d{1,3}([,.' ]\d{3})+)( samples| points)?", value))
    ]
    return min(counts, default=None)


def _all_pairs(rows: Sequence[Sequence[str]]) -> list[tuple[str, str]]:
    pairs = [pair for row in rows for pair in _pairs(row)]
    for names, values in pairwise(rows):
        if len(names) == len(values) > 1 and kind_of(values[0]) == NUMBER:
            pairs += zip(names, values, strict=True)
    return pairs


def _pairs(row: Sequence[str]) -> Iterator[tuple[str, str]]:
    cells = [piece for cell in row[:64] for piece in _pieces(cell[:400])]
    for place, cell in enumerate(cells):
        if kind_of(cell) != TEXT:
            continue
        inline = re.fullmatch(r"([^:=]+)[:=]\s*(.+)", cell) or re.fullmatch(r"(\D+) (\d.*)", cell)
        name, following = (inline[1], [inline[2]]) if inline else (cell.rstrip(":= "), [])
        following += cells[place + 1 :]
        # One value for each channel, or one value and its unit.
        values = list(takewhile(lambda value: kind_of(value) == NUMBER, following))
        unit = "".join(following[len(values) : len(values) + 1])
        if values:
            yield from ((name, f"{value} {unit}" if is_unit(unit) else value) for value in values)
        else:
            yield from ((name, value) for value in list(takewhile(is_unit, following)) or [unit])


def _pieces(cell: str) -> list[str]:
    """A header need not use the table's separator. A comma between digits stays in its number."""
    between = r"[;\t|]|(?<!\d),|,(?!\d)"
    if len(re.findall("[:=]", cell)) > 1:
        between += r"|\s{2,}(?=[^\W\d][\w ]*[:=])|\s(?=[^\W\d]\w*=)"
    return [piece for part in re.split(between, cell) if (piece := part.strip(' "#%*'))]
