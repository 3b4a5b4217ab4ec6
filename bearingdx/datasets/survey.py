"""Look through a folder of recordings, to draft its manifest and say what is still missing."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from bearingdx.datasets.folder import Folder, FolderEntry
from bearingdx.datasets.manifest import ManifestRow
from bearingdx.errors import InputError, abridge, in_brief
from bearingdx.progress import progress
from bearingdx.readers.front import choose_channel, read_channels
from bearingdx.readers.listing import skip_notes

_SHOWN = 5
_LEAST_WINDOW, _MOST_WINDOW = 2048, 65_536


@dataclass
class Survey:
    rows: list[ManifestRow] = field(default_factory=list)
    found: dict[str, str] = field(default_factory=dict)
    """By file, what it states. It is shown in the manifest, and never read back."""
    unlisted: list[str] = field(default_factory=list)
    without_label: list[str] = field(default_factory=list)
    without_rate: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    extents: list[tuple[int, float]] = field(default_factory=list)
    """The samples and the rate of each recording whose rate is known."""

    @property
    def window(self) -> int:
        """The longest power of two within a second that still fits each block of a time split.

        A longer window holds more turns of the shaft, and so resolves the defect orders.
        """
        if not self.extents or self.without_rate or self.problems:
            return _LEAST_WINDOW
        seconds = min(1, *(samples / fs / 8 for samples, fs in self.extents))
        fits = int(seconds * min(fs for _, fs in self.extents))
        return min(max(_LEAST_WINDOW, 1 << fits.bit_length() >> 1), _MOST_WINDOW)

    def notes(self) -> Iterator[str]:
        labels = sorted({row.label for row in self.rows if row.label})
        yield f"Found {len(self.rows)} recordings. Labels: {', '.join(labels) or 'none'}."
        for files, words in (
            (self.unlisted, "Left out, as the manifest does not list them"),
            (self.without_label, "To do: fill in the manifest's label for"),
            (self.without_rate, "To do: set dataset.fs or the manifest's fs; no rate is stated in"),
        ):
            if files:
                yield f"{words}: {in_brief(files, _SHOWN)}"
        yield from abridge([f"To do: {problem}" for problem in self.problems], _SHOWN)
        if self.problems:
            yield "In the manifest, `channel` picks a channel, and `use` = no leaves a file out."


def survey_folder(folder: Folder) -> Survey:
    survey = Survey()
    for entry in progress(folder.entries, len(folder), "reading"):
        _add(survey, entry)
    survey.unlisted = folder.left_out
    return survey


def _add(survey: Survey, entry: FolderEntry) -> None:
    row = ManifestRow(entry.row.file, entry.row.label)
    try:
        channel = choose_channel(entry.path, read_channels(entry.path), entry.row.channel)
    except InputError as error:
        if not entry.listed and skip_notes(entry.path, error):
            return
        survey.problems.append(str(error))
    else:
        stated = (channel.fs and f"{channel.fs:g} Hz", channel.rpm and f"{channel.rpm:g} rpm")
        facts = (f"{channel.signal.size} samples", *stated, channel.unit)
        survey.found[row.file] = ", ".join(fact for fact in facts if fact)
        if fs := channel.fs or entry.row.fs:
            survey.extents.append((channel.signal.size, fs))
        else:
            survey.without_rate.append(entry.name)
    if not row.label:
        survey.without_label.append(entry.name)
    survey.rows.append(row)
