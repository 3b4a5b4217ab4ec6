"""What the name of a column or of a header field says: its words, its unit and its role."""

import re
import unicodedata
from enum import Enum, auto

from bearingdx.signal.units import known_unit

SECONDS = {
    spelling: size
    for size, spellings in {
        60.0: "min minutes",
        1.0: "s sec secs second seconds sek sekunden seg 秒",
        1e-3: "ms msec millis millisecond milliseconds 毫秒",
        1e-6: "us \u03bcs usec micros microsecond microseconds",
        1e-9: "ns nsec nanos nanoseconds",
    }.items()
    for spelling in spellings.split()
}
HERTZ = {
    prefix + spelling: size
    for prefix, size in {"": 1.0, "k": 1e3, "m": 1e6}.items()
    for spelling in (
        *("hz", "hertz", "sps", "samplespersecond"),
        *(f"{n}/{s}" for n in ("s", "sa", "sample", "samples") for s in ("s", "sec", "second")),
    )
} | {"1/s": 1.0, "k": 1e3}
RPM = dict.fromkeys(["rpm", "1/min", "r/min", "u/min", "tr/min", "rev/min", "min-1", "cpm"], 1.0)
RPM |= dict.fromkeys(["hz", "rps", "rev/s", "1/s"], 60.0)
# What else a sensor on a machine measures in. A lone letter is more often a place or a machine.
_OTHER_UNITS = re.compile(
    r"[km]?pa|m?bar|psi|kn|nm|lbf|ma|pc|db|counts?|lsb|\u03bcε|(rad|deg)/s|dps"
)
_DETECTOR = re.compile(r"[\s,_-]+(rms|(0-)?(pk|peak)|p-?p|(pk|peak)-(pk|peak))$", re.I)
_ACCELERATION = re.compile(r"acc|vib|ampl|beschl|^a?_?[xyz]$", re.I)


class Role(Enum):
    TIME = auto()
    INDEX = auto()
    FREQUENCY = auto()
    SPEED = auto()
    LABEL = auto()
    OTHER = auto()


_ROLES = {
    Role.TIME: r"(rel|relative|abs|absolute|elapsed|sample|unix|utc|epoch|date)?"
    r"(time|times|timestamps?)(axis|vector|utc|elapsed)?|date|datum|elapsed|(uhr|mess)?zeit"
    r"|zeitstempel|temps|tiempo|tempo|tijd|tid|czas|cas|zaman|aika|время|时间|時間|時刻|시간",
    Role.INDEX: r"index|idx|(sample|row|point)(no|nr|num|number|index|id)|row|unnamed0"
    r"|indexlevel0|indice|序号",
    Role.FREQUENCY: r"f|freq|frequency|frequencies|frequenz|frequence|frecuencia|frequencia"
    r"|frequenza|orders?|ordnung|частота|频率|周波数|(fft|freq|frequency)?bins?(no|number|index)?",
    Role.SPEED: r"(x\d+)?rpm|(shaft|motor|rotor|rotation|rotational|rotating|running|machine)?"
    r"(speed|rpm)|(shaft|rotation|rotational|rotating)(rate|freq|frequency)|drehzahl|转速|回転数",
    Role.LABEL: r"(fault|class|health)?(label|class|target|category)s?|fault(type|id|code)?"
    r"|condition|state|status|klasse|标签",
}


def plain(text: str) -> str:
    """A unit as the tables above spell it."""
    return re.sub(r"[\s^()\[\]]", "", unicodedata.normalize("NFKC", text).lower())


def words(name: str) -> str:
    """A name without its case, accents, spaces and punctuation."""
    unaccented = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", name))
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFC", unaccented).lower())


def is_unit(text: str) -> bool:
    unit = plain(text)
    return unit != "k" and bool(known_unit(text) or any(unit in t for t in (SECONDS, HERTZ, RPM)))


def signal_unit(text: str) -> str | None:
    """The unit, if the text is one that a sensor measures in; ``m/s2 pk`` is ``m/s2``."""
    unit = _DETECTOR.sub("", text.strip())
    return unit if known_unit(unit) or _OTHER_UNITS.fullmatch(plain(unit)) else None


def split_unit(heading: str) -> tuple[str, str | None]:
    """Split a heading into its name and its unit.

    >>> [split_unit(text) for text in ("accel [m/s²]", "time_ms", "Motor (DE)")]
    [('accel', 'm/s²'), ('time', 'ms'), ('Motor (DE)', None)]
    """
    heading = heading.strip()
    bracketed = re.fullmatch(r"(.+?)([(\[\uff08])([^()\[\]]+)[)\]\uff09]", heading[:200])
    if bracketed and (measured := signal_unit(bracketed[3])):
        return bracketed[1].rstrip(" _"), measured
    # Round brackets also hold remarks, and square ones the number of an array's element.
    if bracketed and (is_unit(bracketed[3]) or (bracketed[2] == "[" and bracketed[3].isalpha())):
        return bracketed[1].rstrip(" _"), bracketed[3].strip()
    for gap in re.finditer(r" in |[\s_/,]+", heading[:200]):
        name, unit = heading[: gap.start()], heading[gap.end() :]
        if unit == "G" and not _ACCELERATION.search(name):
            continue  # "Sensor G" stands beside "Sensor H".
        # "DE_V" and "motor m" are more often a vertical sensor and a place than volts and metres.
        if name and is_unit(unit) and (unit.lower() not in ("v", "m") or gap[0] == " in "):
            return name, unit
    return heading, None


def role_of(name: str) -> Role:
    """The role that a whole name states; ``X105_DE_time`` is a signal."""
    key = words(name)
    return next((role for role, names in _ROLES.items() if re.fullmatch(names, key)), Role.OTHER)
