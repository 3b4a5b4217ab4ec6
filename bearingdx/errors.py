"""The error for bad input, and the checks and lists that word it alike everywhere."""

from collections.abc import Collection, Sequence
from difflib import get_close_matches
from numbers import Integral


class InputError(ValueError):
    """A file, parameter or argument that the user can put right. The command line exits with 2."""


class UnavailableError(InputError):
    """A folder, file or server that the user named is not there now. A schedule tries again."""


class DivergedError(InputError):
    """A network's loss is no longer finite."""


def abridge(items: Sequence[str], most: int) -> list[str]:
    """The first items, and then how many are left out.

    >>> abridge("abcd", 2), in_brief("abcd", 2), in_brief("ab", 2)
    (['a', 'b', 'and 2 more'], 'a, b and 2 more', 'a, b')
    """
    return [*items[:most], *([f"and {len(items) - most} more"] if items[most:] else [])]


def in_brief(items: Sequence[str], most: int) -> str:
    """The same as a phrase."""
    return " ".join([", ".join(items[:most]), *abridge(items, most)[most:]])


def all_of(heading: str, problems: Sequence[str]) -> InputError:
    """One error for many problems, so that they need not be found one run at a time."""
    return InputError("\n  ".join([heading, *abridge(problems, 20)]))


def suggest(word: object, known: Collection[str]) -> str:
    """Say what a mistyped word probably meant, or else list the choices."""
    close = get_close_matches(str(word).lower(), known, n=1)
    return f"did you mean {close[0]}?" if close else f"choose from {', '.join(known)}"


def check_choice(name: str, value: object, known: Collection[str]) -> str:
    """Return ``value`` as spelt in ``known``; letter case does not matter."""
    choice = str(value).strip().lower()
    if choice not in known:
        raise InputError(f"{name} cannot be {value!r}; {suggest(value, known)}".lstrip())
    return choice


def check_count(name: str, value: object, least: int, most: int) -> int:
    """Return ``value`` if it is a whole number from ``least`` to ``most``."""
    if type(value) is bool or not isinstance(value, Integral) or not least <= int(value) <= most:
        raise InputError(f"{name} must be a whole number from {least} to {most:,}, got {value!r}")
    return int(value)


def check_version(where: object, found: object, readable: int) -> None:
    """Every version from 1 to ``readable`` is read."""
    if str(found) not in map(str, range(1, readable + 1)):
        raise InputError(
            f"{where}: has format version {found}, but this release reads {readable}; "
            "upgrade bearingdx"
        )
