"""The pipeline's report: one self-contained page, of which ``page.html`` is the template."""

import io
import math
from collections.abc import Mapping

import pandas as pd
from ruamel.yaml import YAML

from bearingdx.reporting.frame import render
from bearingdx.reporting.pipeline import figures, traces
from bearingdx.reporting.pipeline.answer import answer, answer_under_noise, ranked
from bearingdx.reporting.pipeline.results import Results
from bearingdx.reporting.summary import CLAIMS


def render_page(results: Results, tables: Mapping[str, pd.DataFrame]) -> str:
    params, writer = io.StringIO(), YAML()
    writer.default_flow_style = None
    writer.dump(results.params, params)

    clean = {name: method.scores["clean"] for name, method in results.methods.items()}
    methods = {name: results.methods[name] for name in ranked(clean)}
    claim, tested = CLAIMS[results.split["kind"]], tables["windows"].test
    sentences = answer(clean, tested.sum(), claim.tested_on, tested.max() / tested.sum())
    trained = [name for name, method in methods.items() if method.trained_with_noise]
    if levels := next(iter(methods.values())).noisy:
        noisy = {name: method.noisy[min(levels)] for name, method in methods.items()}
        sentences.append(answer_under_noise(noisy, min(levels), trained))
    return render(
        "pipeline/page.html",
        results=results,
        methods=methods,
        answer=sentences,
        claim=claim,
        levels=list(levels),
        trained_with_noise=trained,
        # Where the axis of the intervals starts, in per cent.
        floor=20 * math.floor(5 * min(each["accuracy_interval"][0] for each in clean.values())),
        tables={name: table.to_dict("records") for name, table in tables.items()},
        figures=figures,
        traces=traces,
        params=params.getvalue(),
    )
