import base64
import json
from html.parser import HTMLParser
from xml.etree import ElementTree

import pandas as pd
import pytest

from bearingdx.datasets import demo
from bearingdx.reporting.summary import CLAIMS, percent, summarise
from tests.workspaces import METHOD, compute, make_workspace

HOSTILE = '<script>alert("$^轴承$")</script>'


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


def test_the_page_is_self_contained_and_states_the_result_and_its_limits(finished):
    page = Page(finished)
    assert percent(metrics_of(finished)["methods"][METHOD]["accuracy"]) in page.text
    assert CLAIMS["time"].does_not_prove in page.text
    assert "105.mat: the file differs from the publisher's checksum" in page.text
    assert all(address.startswith(("data:", "#")) for address in page.addresses)
    images = [address.partition(",")[2] for address in page.addresses if "svg" in address[:20]]
    assert len(images) == 2 + 10
    assert all(
        ElementTree.fromstring(base64.b64decode(image)).tag.endswith("svg") for image in images
    )


def test_the_metrics_follow_from_the_predictions(finished):
    table = pd.read_parquet(finished / "reports/predictions.parquet")
    assert list(table) == ["method", "recording", "start", "snr_db", "label", "predicted"]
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
        lambda **known: honest(**known | {"label": known["label"].replace("ball", HOSTILE)}),
    )
    root = make_workspace(tmp_path, None, "dataset.bearings=2", "dataset.seconds=0.3")
    compute(root)
    page = Page(root)
    assert metrics_of(root)["split"] == "bearing"
    assert "Results (simulated data)" in page.text
    assert "simulated" in summarise(metrics_of(root))
    assert HOSTILE in page.text
    assert "script" not in page.tags
