import base64
import hashlib
import json
import re
import shutil
from html.parser import HTMLParser
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

from bearingdx import load_model, read
from bearingdx.datasets import demo
from bearingdx.params.file import read_params
from bearingdx.reporting import embedding
from bearingdx.reporting.summary import CLAIMS, percent, summarise
from tests.reporting.awkward import FORMULA, FS, LABELS, SCRIPT, WINDOW, read_table
from tests.workspaces import CSADBO, METHOD, compute, edit, make_workspace, shell


class Page(HTMLParser):
    def __init__(self, root):
        super().__init__()
        self.tags, self.addresses, self.text = set(), [], ""
        self.feed((root / "reports/index.html").read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.addresses += [value for name, value in attributes if name in ("src", "href")]

    def handle_data(self, data):
        self.text += data


def metrics_of(root):
    return json.loads((root / "reports/metrics.json").read_text())


def table_of(root, name):
    return read_table(root / f"reports/tables/{name}.csv")


def test_the_page_is_self_contained_and_states_the_result_and_its_limits(finished):
    page = Page(finished)
    assert percent(metrics_of(finished)["methods"][METHOD]["accuracy"]) in page.text
    assert CLAIMS["time"].does_not_prove in page.text
    assert "105.mat: the file differs from the publisher's checksum" in page.text
    assert all(address.startswith(("data:", "#", "tables/")) for address in page.addresses)
    images = [address.partition(",")[2] for address in page.addresses if "svg" in address[:20]]
    assert len(images) == 3  # Noise, training and t-SNE.
    assert all(
        ElementTree.fromstring(base64.b64decode(image)).tag.endswith("svg") for image in images
    )


def test_the_metrics_follow_from_the_predictions(finished):
    table = pd.read_parquet(finished / "reports/predictions.parquet")
    assert list(table) == [
        "method",
        "recording",
        "start",
        "snr_db",
        "label",
        "predicted",
        "confidence",
    ]
    scores, right = metrics_of(finished)["methods"][METHOD], table.label == table.predicted
    assert scores["accuracy"] == pytest.approx(right[table.snr_db.isna()].mean())
    assert scores["noise"] == {"0": pytest.approx(right[table.snr_db == 0].mean())}
    assert scores["noise"]["0"] < scores["accuracy"]
    assert scores["accuracy_low"] < scores["accuracy"] <= scores["accuracy_high"]


def test_simulated_data_is_called_simulated_and_labels_stay_text(tmp_path, monkeypatch):
    honest = demo.Recording
    monkeypatch.setattr(
        demo,
        "Recording",
        lambda **known: honest(**known | {"label": known["label"].replace("ball", SCRIPT)}),
    )
    small = ("dataset.states=[healthy, ball]", "dataset.bearings=2", "dataset.seconds=0.3")
    root = make_workspace(tmp_path, None, *small, "evaluate.snr_db=[]")
    compute(root)
    page = Page(root)
    assert metrics_of(root)["split"] == "bearing"
    assert "Results (simulated data)" in page.text
    assert "Under noise" not in page.text
    assert [row["simulated"] for row in table_of(root, "classes")] == ["True", "True"]
    assert "simulated" in summarise(metrics_of(root))
    assert SCRIPT in page.text
    assert "script" not in page.tags


def test_the_sections_come_in_order_after_the_answer(finished):
    html = (finished / "reports/index.html").read_text(encoding="utf-8")
    assert html.index('class="answer"') < html.index("<h2")
    order = "methods confusion noise modes settings training maps mistakes validation reproduce"
    assert re.findall(r'<h2 id="(\w+)"', html) == order.split()


def test_a_fixed_setting_is_not_shown_as_a_search(crowded):
    assert Page(crowded).text.count("nothing was searched: K = 8, alpha = 2000") == 1
    fitness = {(row["method"], bool(row["fitness"])) for row in table_of(crowded, "settings")}
    assert fitness == {("cheap", True), ("modal", False)}
    assert {row["method"] for row in table_of(crowded, "experts")} == {"modal"}


def test_the_network_that_was_kept_is_marked_among_those_tried(all_three):
    rows = table_of(all_three, "networks")
    (chosen,) = (row for row in rows if row["chosen"] == "True")
    network = load_model(all_three / f"data/train/{CSADBO}/model").classifier
    assert json.loads(chosen["units"]) == list(network.units)
    assert float(chosen["loss"]) == min(float(row["loss"]) for row in rows if row["loss"])


def test_each_mistake_is_made_again_on_that_stretch_of_that_file(crowded):
    rows = [row for row in table_of(crowded, "mistakes") if row["method"] == "cheap"]
    predictions = pd.read_parquet(crowded / "reports/predictions.parquet")
    wrong = predictions.query("method == 'cheap' and snr_db.isna() and label != predicted")
    assert [float(row["confidence"]) for row in rows] == wrong.confidence.nlargest(10).tolist()

    model = load_model(crowded / "data/train/cheap/model")
    for row in rows:
        name, label, predicted = (row[k].lstrip("'") for k in ("recording", "label", "predicted"))
        start, stop = (round(float(row[key]) * FS) for key in ("from_s", "to_s"))
        window = read(crowded / "raw" / name).signal[None, start:stop]
        assert window.shape == (1, WINDOW)
        assert model.predict_windows(window)[0] == predicted != label
        assert name == f"={LABELS.index(label)}.npz"


def test_the_tables_agree_with_the_metrics_and_hold_no_formula(crowded):
    counts = [row for row in table_of(crowded, "confusion") if not row["snr_db"]]
    for row in table_of(crowded, "methods"):
        own = [each for each in counts if each["method"] == row["method"]]
        right = sum(int(each["windows"]) for each in own if each["label"] == each["predicted"])
        accuracy = metrics_of(crowded)["methods"][row["method"]]["accuracy"]
        assert float(row["accuracy"]) == accuracy == right / sum(int(e["windows"]) for e in own)
    tables = map(read_table, (crowded / "reports/tables").glob("*.csv"))
    cells = {cell for table in tables for row in table for cell in row.values()}
    assert {SCRIPT, f"'{FORMULA}", "内圈故障"} <= cells
    assert not [cell for cell in cells if cell.startswith("=")]


def test_the_hashes_and_parameters_are_those_of_the_run(finished, tmp_path):
    text = Page(finished).text
    signals = sorted((finished / "data/ingest/signals").iterdir())
    model = finished / f"data/train/{METHOD}/model/model.json"
    *expected, of_model = (hashlib.sha256(p.read_bytes()).hexdigest() for p in [*signals, model])
    assert sorted(row["sha256"] for row in table_of(finished, "recordings")) == sorted(expected)
    assert of_model in text

    copied = re.search("format_version:.*(?=This page was written)", text, re.DOTALL)[0]
    (tmp_path / "params.yaml").write_text(copied)
    again, used = (read_params(each / "params.yaml") for each in (tmp_path, finished))
    assert (again.segment, again.method) == (used.segment, {METHOD: used.method[METHOD]})


def test_a_map_is_computed_again_only_if_its_own_features_change(cheap, monkeypatch):
    shapes, honest = [], embedding.embed
    monkeypatch.setattr(
        embedding, "embed", lambda rows, seed: shapes.append(np.shape(rows)) or honest(rows, seed)
    )
    page = (cheap / "reports/index.html").read_bytes()
    (cheap / "reports/index.html").unlink()
    assert (compute(cheap), shapes) == (["report"], [])
    assert (cheap / "reports/index.html").read_bytes() == page

    other = "{vmd: {}, optimise: null, decompose: {}, features: {}, classifier: {name: elm}}"
    edit(cheap, f"method.other={other}", "methods=[cheap, other]")
    compute(cheap)
    assert len(shapes) == 1
    assert "It does not decompose" in Page(cheap).text
    edit(cheap, "method.other.features.exclude=[mean]")
    compute(cheap)
    assert [width for _, width in shapes] == [9, 8]
    assert len(list((cheap / "data/report/maps").iterdir())) == 2


def test_dvc_draws_a_series_per_method_and_no_label_ends_its_script(crowded, tmp_path):
    root = shutil.copytree(crowded, tmp_path / "ws")
    shell(root, "dvc", "plots", "show")
    html = (root / "dvc_plots/index.html").read_text(encoding="utf-8")
    assert "alert(" in html
    assert not re.search(r"<script>alert|<img", html)
    noise, confusion = (
        json.loads(re.search(rf"var spec = (.*plots/{name}.json.*);", html)[1])["data"]["values"]
        for name in ("noise", "confusion")
    )
    assert {row["field"]: row["dvc_inferred_y_value"] for row in noise} == {
        name: scores["noise"]["0"] for name, scores in metrics_of(root)["methods"].items()
    }
    assert {row["field"] for row in confusion} == {"cheap", "modal"}
