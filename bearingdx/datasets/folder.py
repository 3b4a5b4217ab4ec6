"""A user's own recordings: a subfolder per label, or the files that a manifest lists."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from bearingdx.datasets.manifest import MANIFEST, ManifestRow, read_manifest, tidy
from bearingdx.datasets.source import source_folder
from bearingdx.errors import InputError
from bearingdx.readers.front import read
from bearingdx.readers.listing import list_files, skip_notes
from bearingdx.signal.recording import Recording


@dataclass(frozen=True)
class FolderEntry:
    """One recording, not read yet."""

    name: str
    path: Path
    row: ManifestRow
    listed: bool

    def read(self) -> Recording | None:
        """None for a file that nobody listed and that is no recording, such as someone's notes."""
        row = self.row
        try:
            found = read(self.path, channel=row.channel, fs=row.fs, unit=row.unit)
        except InputError as error:
            if self.listed or not skip_notes(self.path, error):
                raise
            return None
        if not row.label:
            raise InputError(
                f"{self.path}: has no label. Put it in a subfolder named after its label, or give "
                f"it a row in {MANIFEST}."
            )
        known = {key: getattr(row, key) for key in ("label", "bearing_id", "condition", "orders")}
        return replace(found, name=self.name, **known).with_speed(row.rpm)


class Folder:
    """A manifest in the source is the whole list. One in the workspace annotates the subfolders."""

    simulated = False
    credit = "your own recordings"

    def __init__(self, root: Path, *, source: str | None, **defaults: Any) -> None:
        """The ``defaults`` are the ``fs``, ``channel`` and ``unit`` of rows that give none."""
        if source is None:
            raise InputError("dataset.source must name your folder of recordings (init: --source)")
        self.source = source_folder(root, source, "recorded")
        if self.source.resolve() == root.resolve():
            raise InputError(f"{root}: the workspace must be another folder than the source")
        own = [path for path in self.source.iterdir() if path.name.lower() == MANIFEST]
        self.source_is_listed = bool(own)
        self.manifest = own[0] if own else root / MANIFEST
        self.left_out: list[str] = []
        """The files that the source's manifest does not list, once ``entries`` is known."""
        self._defaults = defaults

    def __len__(self) -> int:
        return len(self.entries)

    def files(self) -> dict[str, Path]:
        manifest = {MANIFEST: self.manifest} if self.manifest.is_file() else {}
        return manifest | {entry.row.file: entry.path for entry in self.entries}

    def recordings(self, seed: int) -> Iterator[Recording]:
        return filter(None, (entry.read() for entry in self.entries))

    @cached_property
    def entries(self) -> list[FolderEntry]:
        paths = {tidy(p.relative_to(self.source).as_posix()): p for p in list_files(self.source)}
        listed = list(self._listed(paths))
        named = {row.file for row in listed}
        unlisted = [name for name in paths if name not in named]
        if self.source_is_listed:
            self.left_out, unlisted = unlisted, []
        rows = [row for row in (*listed, *_label_by_folder(unlisted, listed)) if row.use]
        if not rows:
            raise InputError(f"{self.source}: holds no recording to use")
        _check_repeats(self.manifest, rows)

        uses = Counter(row.file for row in rows)
        entries = []
        for row in sorted(_one_spelling(rows), key=lambda row: (row.file, row.channel or "")):
            blanks = {k: v for k, v in self._defaults.items() if getattr(row, k) is None}
            name = row.file if uses[row.file] == 1 else f"{row.file}#{row.channel}"
            path = paths.get(row.file) or self.source / row.file
            entries.append(FolderEntry(name, path, replace(row, **blanks), row.file in named))
        return entries

    def _listed(self, paths: dict[str, Path]) -> list[ManifestRow]:
        """The manifest's rows, with each file spelt as it is on the disk."""
        rows = read_manifest(self.manifest) if self.manifest.is_file() else {}
        spellings, found, gone = defaultdict(list), [], {}
        for name in paths:
            spellings[name.casefold()].append(name)
        for line, row in rows.items():
            path = self.source / row.file
            name = path.relative_to(self.source).as_posix() if self.source in path.parents else ""
            matches = [name] if name in paths else spellings[name.casefold()]
            if len(matches) == 1:
                found.append(replace(row, file=matches[0]))
            elif path.is_file():
                found.append(row)
            else:
                gone[line] = row
        # A workspace's manifest may keep the row of a deleted file. But if a new file has appeared,
        # it may be that one renamed, which would lose what the user wrote in its row.
        any_new = bool(paths.keys() - {row.file for row in found})
        implied = _label_by_folder((row.file for row in gone.values()), found)
        for (line, row), plain in zip(gone.items(), implied, strict=True):
            same_label = (row.label or "").casefold() == (plain.label or "").casefold()
            says_more = not same_label or replace(row, label=plain.label) != plain
            if row.use if self.source_is_listed else says_more and any_new:
                raise InputError(
                    f"{self.manifest}, line {line}: there is no file {self.source / row.file}; "
                    "correct the row or remove it"
                )
        return found


def _top_folder(file: str) -> str | None:
    folder, slash, _ = file.partition("/")
    return tidy(folder) if slash else None


def _label_by_folder(files: Iterable[str], listed: Iterable[ManifestRow]) -> Iterator[ManifestRow]:
    """A new file gets the label that its folder's other files have, or else the folder's name."""
    labels: dict[str | None, set[str | None]] = defaultdict(set)
    for row in listed:
        if row.use and row.label:
            labels[_top_folder(row.file)].add(row.label.casefold())
    for file in files:
        folder = _top_folder(file)
        known = labels.get(folder) or {folder}
        yield ManifestRow(file, next(iter(known)) if folder and len(known) == 1 else None)


def _one_spelling(rows: list[ManifestRow]) -> Iterator[ManifestRow]:
    """``Healthy`` and ``healthy`` are one class, and ``B1`` and ``b1`` one bearing."""
    first: dict[tuple[str, str], Any] = {}
    for row in rows:
        texts = {key: getattr(row, key) for key in ("label", "bearing_id", "condition")}
        yield replace(
            row, **{k: t and first.setdefault((k, t.casefold()), t) for k, t in texts.items()}
        )


def _check_repeats(manifest: Path, rows: Iterable[ManifestRow]) -> None:
    seen = set()
    for row in rows:
        for what, value in (("channel", row.channel), ("label", row.label)):
            key = (row.file, what, (value or "").casefold())
            if key in seen:
                # Two sensors on one bearing at one time would be near copies across the split.
                raise InputError(
                    f"{manifest}: lists {row.file} twice with the same {what}; keep one row"
                )
            seen.add(key)
