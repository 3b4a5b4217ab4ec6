"""Validate parameters, and word each mistake as key, demand and value."""

from typing import TypeVar

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from bearingdx.errors import InputError

S = TypeVar("S", bound=BaseModel)

_PLAINER = {
    "Input should": "must",
    "Tuple should": "must",
    "greater than or equal to": "at least",
    "less than or equal to": "at most",
    "a valid tuple": "a list, such as [a, b]",
    "a valid integer": "a whole number",
    "a valid boolean": "true or false",
    "a valid": "a",
}


def check_section(section: type[S], values: object, where: str) -> S:
    """``where`` names the file or the estimator that the values come from."""
    try:
        return section.model_validate(values)
    except ValidationError as error:
        problems = (f"{where}: {_explain(details)}" for details in error.errors())
        raise InputError("\n".join(problems)) from None


def _explain(details: ErrorDetails) -> str:
    kind, problem = details["type"], details["msg"]
    keys = [key for key in details["loc"] if isinstance(key, str)]
    if kind == "key":
        keys.append(details["ctx"]["key"])
    elif kind == "missing":
        problem = "is missing"
    elif kind == "value_error":
        problem = str(details["ctx"]["error"])
    elif kind in ("model_type", "dict_type"):
        problem = f"must hold keys, or {{}} for the defaults, got {details['input']!r:.80}"
    else:
        for jargon, plain in _PLAINER.items():
            problem = problem.replace(jargon, plain)
        problem = f"{problem.split(', unable')[0].split(', got')[0]}, got {details['input']!r:.80}"
    return f"{'.'.join(keys)} {problem}"
