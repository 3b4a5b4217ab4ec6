"""One self-contained HTML page. ``page.html`` and ``page.css`` are its template and style."""

import base64
import io
from importlib.metadata import version
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from ruamel.yaml import YAML

from bearingdx.reporting import figures
from bearingdx.reporting.results import Results
from bearingdx.reporting.summary import CLAIMS, percent
from bearingdx.segmentation import PARTS

_PACKAGES = ("bearingdx", "numpy", "scipy", "numba", "scikit-learn", "torch")


def render_page(results: Results) -> str:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(percent=percent, image=_data_address)
    params, writer = io.StringIO(), YAML()
    writer.default_flow_style = None
    writer.dump(results.params, params)
    counts = results.classes.pivot(index="label", columns="part", values="windows")[list(PARTS)]
    return environment.get_template("page.html").render(
        results=results,
        claim=CLAIMS[results.split["kind"]],
        counts=counts,
        figures=figures,
        params=params.getvalue(),
        versions={name: version(name) for name in _PACKAGES},
    )


def _data_address(svg: bytes) -> str:
    return f"data:image/svg+xml;base64,{base64.b64encode(svg).decode()}"
