"""Read a verdict and the faulty components from the words of a class's label."""

import re
from collections.abc import Collection

import numpy as np
from numpy.typing import NDArray

_HEALTHY = {"healthy", "normal", "baseline", "good", "ok", "new", "sound", "fine", "nominal"}
_HEALTHY |= {"undamaged", "intact", "faultless", "reference", "gut", "h", "正常"}
_STOPPED = {"idle", "off", "stopped", "stop", "standstill", "standby"}
# Phrases that describe the test set-up, where "no" does not mean "no fault".
_SETUPS = re.compile(r"\b(no load|non drive( end)?)\b")
_NO_FAULT = re.compile("(no|without)(fault|damage|defect)s?|(fault|damage|defect)free")
_NEGATIONS = {"no", "not", "non", "without", "free", "unknown"}
_FILLERS = {"bearing", "bearings", "state", "condition", "data", "hp", "rpm", "hz", "kn", "load"}
_COMPONENTS = {
    "inner": {"inner", "innerrace", "ir", "bpfi"},
    "outer": {"outer", "outerrace", "or", "bpfo"},
    "ball": {"ball", "balls", "roller", "rollers", "rolling", "bsf"},
    "cage": {"cage", "ftf"},
}


def interpret(label: str, classes: Collection[str]) -> tuple[str, list[str]]:
    """The verdict, and the components that the label names.

    A label that names no component is a fault if another of the ``classes`` is the healthy one.

    >>> interpret("InnerRaceFault_007", []), interpret("轴承", ["轴承", "B"])
    (('fault', ['inner']), ('inconclusive', []))
    """
    if _is_healthy(label):
        return "healthy", []
    words = _words(label)
    if words and _STOPPED.issuperset(set(words) - _FILLERS or words):
        return "inconclusive", []
    # "or" is a component only where it is not a conjunction, and "ball bearing" is no ball fault.
    joined = "+" in label
    named = {word for word in words if word != "or" or words[0] == "or" or "OR" in label or joined}
    if joined and "b" in named and named & (_COMPONENTS["inner"] | _COMPONENTS["outer"]):
        named.add("ball")
    if re.search(r"(ball|roller|rolling) bearing", " ".join(words)):
        named -= _COMPONENTS["ball"]
    components = [component for component, spellings in _COMPONENTS.items() if spellings & named]
    known = components or any(map(_is_healthy, classes))
    # "not normal" and "normal, outer sensor" could each be either.
    doubtful = (_HEALTHY | _NEGATIONS) & named
    return ("fault", components) if known and not doubtful else ("inconclusive", [])


def component_table(classes: Collection[object]) -> NDArray[np.bool_] | None:
    """``(classes, 4)``: the components that each class names; None if two name the same.

    >>> component_table(["OK", "inner+outer"]).astype(int).tolist()
    [[0, 0, 0, 0], [1, 1, 0, 0]]
    >>> component_table(["IR007", "IR014"])
    """
    meanings = [interpret(str(label), []) for label in classes]
    table = np.array([[each in named for each in _COMPONENTS] for _, named in meanings])
    clear = all(verdict != "inconclusive" for verdict, _ in meanings)
    return table if clear and len(np.unique(table, axis=0)) == len(table) else None


def _words(label: str) -> list[str]:
    words = re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", label).casefold())
    return _SETUPS.sub("", " ".join(words)).split()


def _is_healthy(label: str) -> bool:
    joined = "".join(word for word in _words(label) if word not in _FILLERS)
    return joined in _HEALTHY or bool(_NO_FAULT.fullmatch(joined))
