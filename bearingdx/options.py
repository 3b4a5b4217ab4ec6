"""Typed options: the building blocks of ``params.yaml`` and ``asset.yaml``, and their errors."""

from collections.abc import Callable, Collection, Mapping
from pkgutil import resolve_name
from typing import Any, ClassVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError, model_validator
from pydantic_core import ErrorDetails, PydanticCustomError

from bearingdx.errors import InputError, check_choice, suggest


class Section(BaseModel):
    """A mapping in ``params.yaml``. A key that it does not know is an error with a suggestion."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _check_keys(cls, values: Any) -> Any:
        if not isinstance(values, Mapping):
            return values
        for key, value in values.items():
            field = cls.model_fields.get(key)
            if field is None:
                raise key_error(key, f"is not a parameter; {suggest(key, cls.model_fields)}")
            # Pydantic would read `true` as the number 1.
            if isinstance(value, bool) and field.annotation is not bool:
                raise key_error(key, f"cannot be {str(value).lower()}")
        return values


class Plugin(Section):
    """A choice by ``name`` with its own options: a data set, mode selection, classifier and so on.

    A subclass is the plug-in's registration. It names the code instead of importing it, so reading
    the parameters loads no heavy library and a stage depends only on the plug-ins that it uses.
    """

    target: ClassVar[str]
    """``module:name`` of a class or function that takes the options as keywords."""
    name: str

    def make(self, *args: Any, **kwargs: Any) -> Any:
        """Call the target with these arguments and the plug-in's options."""
        options = {key: value for key, value in self if key != "name"}
        return resolve_name(self.target)(*args, **options, **kwargs)


def key_error(key: object, problem: str) -> PydanticCustomError:
    """An error about one key of the mapping that is being validated."""
    return PydanticCustomError("key", "{problem}", {"key": str(key), "problem": problem})


def one_of(names: Collection[str]) -> BeforeValidator:
    """Accept one of ``names``, in any letter case."""
    return BeforeValidator(lambda value: check_choice("", value, names))


def plugin_of(*plugins: type[Plugin]) -> BeforeValidator:
    """Validate a mapping as whichever of ``plugins`` its ``name`` picks."""
    by_name = {each.model_fields["name"].default: each for each in plugins}

    def choose(values: Any) -> Any:
        if isinstance(values, plugins):
            return values
        if not isinstance(values, Mapping) or "name" not in values:
            raise ValueError(
                f"must be a mapping with a name ({', '.join(by_name)}), got {values!r}"
            )
        name = str(values["name"]).strip().lower()
        if name not in by_name:
            raise key_error("name", f"cannot be {values['name']!r}; {suggest(name, by_name)}")
        return by_name[name].model_validate({**values, "name": name})

    return BeforeValidator(choose)


def must(test: Callable[[Any], object], demand: str) -> Callable[[Any], Any]:
    """Make a validator that words its refusal as ``must <demand>, got <value>``."""

    def check(value: Any) -> Any:
        if not test(value):
            shown = list(value) if isinstance(value, tuple) else value
            raise ValueError(f"must {demand}, got {shown!r}")
        return value

    return check


distinct = must(lambda values: len(set(values)) == len(values), "not repeat a value")
filled = must(len, "not be empty")
rising = must(lambda pair: len(pair) == 2 and pair[0] <= pair[1], "be a range: [lowest, highest]")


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


def check_section[S: BaseModel](section: type[S], values: object, where: str) -> S:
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
