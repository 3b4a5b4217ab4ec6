"""Tell a file's format from its content, since instruments are careless with extensions."""

import mmap
import re
import struct
import zipfile
from pathlib import Path

from bearingdx.errors import InputError
from bearingdx.readers.channel import NotARecordingError

_HEAD_BYTES = 1024
_SIGNATURES = {
    "MATLAB": rb"MATLAB 5\.0 MAT-file|.{124}(\x00\x01IM|\x01\x00MI)",
    "MATLAB 7.3": rb"MATLAB 7\.3 MAT-file|.{512}\x89HDF\r\n",
    "WAV": rb"(RIFF|RIFX|RF64).{4}WAVE",
    "FLAC": rb"fLaC",
    "TDMS": rb"TDSm",
    "NPY": rb"\x93NUMPY",
    "Parquet": rb"PAR1[\x00-\x1f]",
    "LVM": rb"(\xef\xbb\xbf)?LabVIEW Measurement",
    # A delimiter and a data set's number, each right-aligned in six columns.
    "UFF": rb"\s*    -1 *\r?\n(    (15|18|55|58|82)|   (151|164)|  (1858|24\d\d))[b\s]",
}
_OTHER_FILES = {
    "a picture": rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\x00|MM\x00\*|BM.{4}\x00{4}|RIFF.{4}WEBP",
    "a PDF document": rb"%PDF-",
    "a Word document": rb"\{\\rtf",
    "an archive; unpack it first": (
        rb"\x1f\x8b|BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd|.{257}ustar[\x00 ]"
    ),
    "a program": rb"\x7fELF|MZ.{0,62}\x00.{0,62}\x00\x00|[\xce\xcf]\xfa\xed\xfe|\xca\xfe\xba\xbe",
    "a video or lossy audio; save it as WAV or FLAC": (
        rb"ID3[\x02-\x04]|OggS\x00|\x00.{3}ftyp|RIFF.{4}AVI "
    ),
    "the index of a TDMS file; read the .tdms file itself": rb"TDSh",
    "a folder's settings from macOS": rb"\x00\x00\x00\x01Bud1|\x00\x05\x16\x07",
    "a Python pickle, which is never opened because it can run code": rb"\x80[\x04\x05]\x95",
}
_EXTENSIONS = {
    ".mat": "MATLAB",
    ".wav": "WAV",
    ".flac": "FLAC",
    ".tdms": "TDMS",
    ".npy": "NPY",
    ".npz": "NPZ",
    ".parquet": "Parquet",
    ".xls": "Excel",
    ".xlsx": "Excel",
    ".uff": "UFF",
    ".unv": "UFF",
    ".lvm": "LVM",
}


def detect_format(path: Path) -> str:
    """The name of the format, or "text" for text of no particular format."""
    with path.open("rb") as file:
        head = file.read(_HEAD_BYTES)
    for name, signature in _SIGNATURES.items():
        if re.match(signature, head, re.DOTALL):
            return name
    for what, signature in _OTHER_FILES.items():
        if re.match(signature, head, re.DOTALL):
            raise _something_else(path, what)
    if head.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        return _zipped_format(path)
    if head.startswith(b"\xd0\xcf\x11\xe0"):
        return _office_format(path)
    if head.startswith(b"\x89HDF\r\n"):
        raise InputError(f"{path}: is HDF5, which is read only as MATLAB 7.3 writes it")
    if is_matlab_4(head):
        return "MATLAB"
    if named_format(path) == "UFF" and re.match(rb"\s*-1\s", head):
        return "UFF"
    if _is_text(head):
        return "text"
    if named_format(path):
        raise misnamed(path)
    raise _something_else(path, "binary data in no known format")


def named_format(path: Path) -> str | None:
    """The format that the extension promises."""
    return _EXTENSIONS.get(path.suffix.lower())


def misnamed(path: Path) -> InputError:
    """The error for a file that is named as a recording, and so must not pass for a stray one."""
    return InputError(
        f"{path}: does not begin as {named_format(path)} files do; "
        "it is truncated, damaged or in another format"
    )


def is_matlab_4(head: bytes) -> bool:
    """Version 4 has no signature, only a header whose fields have few possible values."""
    if len(head) < 22:
        return False
    for order, machine in (("<", 0), (">", 1000)):
        code, _, _, imaginary, length = struct.unpack_from(f"{order}5I", head)
        if (
            0 <= code - machine <= 52
            and imaginary <= 1
            and re.fullmatch(rb"[A-Za-z][ -~]*\x00+", head[20 : 20 + length])
        ):
            return True
    return False


def _something_else(path: Path, what: str) -> NotARecordingError:
    return NotARecordingError(f"{path}: is not a recording but {what}")


def _zipped_format(path: Path) -> str:
    try:
        with zipfile.ZipFile(path) as archive:
            names = archive.namelist()
    except zipfile.BadZipFile as error:
        kind = InputError if named_format(path) else NotARecordingError
        raise kind(f"{path}: is a truncated or damaged zip container ({error})") from error
    if any(name.startswith("xl/") for name in names) or path.suffix.lower() == ".ods":
        return "Excel"
    if names and all(name.endswith(".npy") for name in names):
        return "NPZ"
    if named_format(path):
        raise misnamed(path)
    if any(name.startswith("word/") for name in names):
        raise _something_else(path, "a Word document")
    raise _something_else(path, "an archive; unpack it first")


def _office_format(path: Path) -> str:
    """Old Word and Excel files share a container, and differ in the names of its streams."""
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
        word, workbook = (
            content.find(stream.encode("utf-16-le")) >= 0 for stream in ("WordDocument", "Workbook")
        )
    if named_format(path) == "Excel" or (workbook and not word):
        return "Excel"
    raise _something_else(path, "a Word document" if word else "an Office or Windows document")


def _is_text(head: bytes) -> bool:
    if head.startswith((b"\xff\xfe", b"\xfe\xff")):
        return True
    # UTF-16 may come without its mark, and a logger that lost power leaves zeros at the end.
    written = head.rstrip(b"\x00")
    for encoding in ("latin-1", "utf-16-le", "utf-16-be"):
        text = written.decode(encoding, errors="ignore")
        odd = re.findall(r"[^\t\n\r\x20-\xff]", text)
        if text and len(odd) <= len(text) * (0.03 if encoding == "latin-1" else 0.3):
            return True
    return False
