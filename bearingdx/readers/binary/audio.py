"""WAV and FLAC through libsndfile, scaled so that full scale is 1."""

import struct
from pathlib import Path

from bearingdx.errors import InputError
from bearingdx.readers.channel import Channel, check_size

_UNKNOWN_SIZE = 0xFFFFFFFF
_UNKNOWN_FRAMES = 2**63 - 1
_PCM, _FLOAT, _EXTENSIBLE = 1, 3, 0xFFFE


def read_channels(path: Path) -> list[Channel]:
    import soundfile

    _check_wav(path)
    # An open file, since soundfile takes the extension .raw at its word.
    with path.open("rb") as file, soundfile.SoundFile(file.fileno(), closefd=False) as sound:
        if sound.frames == _UNKNOWN_FRAMES:
            raise InputError(f"{path}: does not state its length, so it may be truncated")
        check_size(path, sound.frames * sound.channels)
        wide = sound.subtype in ("DOUBLE", "PCM_32")
        samples = sound.read(dtype="float64" if wide else "float32", always_2d=True)
        if len(samples) < sound.frames:
            raise InputError(
                f"{path}: is truncated: it holds {len(samples):,} of {sound.frames:,} samples"
            )
        return [
            Channel(f"channel {place}", signal, fs=float(sound.samplerate))
            for place, signal in enumerate(samples.T, 1)
        ]


def _check_wav(path: Path) -> None:
    """libsndfile shortens a truncated WAV to what is left, without a word."""
    total = path.stat().st_size
    with path.open("rb") as file:
        magic = file.read(12)[:4]
        if magic == b"fLaC":
            return
        order = ">" if magic == b"RIFX" else "<"
        long_size = None
        while len(header := file.read(8)) == 8 and any(header):
            name, size = struct.unpack(f"{order}4sI", header)
            start = file.tell()
            if name == b"data":
                _check_length(path, long_size if size == _UNKNOWN_SIZE else size, total - start)
                return
            if start + size > total:
                break
            if name == b"ds64":
                long_size = struct.unpack("<8xQ", file.read(16))[0]
            if name == b"fmt ":
                code = struct.unpack(f"{order}H", file.read(2))[0]
                if code not in (_PCM, _FLOAT, _EXTENSIBLE):
                    raise InputError(
                        f"{path}: uses lossy compression (WAV format {code}); save it as PCM"
                    )
            file.seek(start + size + size % 2)
    raise InputError(f"{path}: is truncated or damaged: it ends before its samples begin")


def _check_length(path: Path, declared: int | None, held: int) -> None:
    if declared is None:  # Written to a stream, whose writer could not know the length.
        return
    if declared > held:
        raise InputError(
            f"{path}: is truncated: it holds {held:,} of {declared:,} bytes of samples"
        )
    if held and not declared:
        raise InputError(f"{path}: declares no samples; the recorder probably never closed it")
