"""What every page shares. ``frame.html`` is their frame, and ``frame.css`` their style."""

import base64
import platform
from importlib.metadata import version
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from bearingdx.errors import abridge, in_brief
from bearingdx.reporting.summary import percent

_PACKAGES = ("bearingdx", "numpy", "scipy", "numba", "pandas", "scikit-learn", "torch", "niapy")


def render(template: str, **values: Any) -> str:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(
        percent=percent, image=_data_address, abridge=abridge, in_brief=in_brief
    )
    versions = {name: version(name) for name in _PACKAGES} | {"Python": platform.python_version()}
    return environment.get_template(template).render(versions=versions, **values)


def _data_address(svg: bytes) -> str:
    return f"data:image/svg+xml;base64,{base64.b64encode(svg).decode()}"
