"""Open every kind of page in a real Chromium. To add one, list in ``PAGES`` what writes it."""

import os
import re
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from playwright.sync_api import sync_playwright

from bearingdx.bearing.orders import defect_orders
from bearingdx.diagnosis.files import Examiner, Finding
from bearingdx.diagnosis.label_free import diagnose
from bearingdx.reporting.diagnosis.page import DiagnosisPage
from bearingdx.reporting.fleet.page import report_fleet
from bearingdx.reporting.study import figures as study_figures
from bearingdx.reporting.study.page import Cell, Chapter, Picture, StudyReport, Table
from bearingdx.signal.recording import Recording
from tests.machines import ORDERS, machine
from tests.monitoring.inboxes import Site
from tests.reporting.awkward import AWKWARD, FS, SCRIPT

PHONE, DESKTOP = 320, 1100
PAPER = 688  # A4, less the margins, in CSS pixels.


def pipeline(request, path):
    shutil.copy(request.getfixturevalue("crowded") / "reports/index.html", path)
    shutil.copytree(request.getfixturevalue("crowded") / "reports/tables", path.with_name("linked"))


def study(request, path):
    columns = {f"c{number}": f"Optimiser {number}" for number in range(6)}
    rows = {label: [Cell.shares([0.9, 1])] * len(columns) for label in AWKWARD}
    curves = study_figures.curves({"A panel": {"内圈故障": [3, 2, 1]}})
    items = [SCRIPT, Table("t", SCRIPT, columns, rows, SCRIPT), Picture(AWKWARD[2], curves)]
    report = StudyReport(SCRIPT, "Simulated data.", "One repeat.", [Chapter(SCRIPT, items)], True)
    path.write_text(report.page("quick"), encoding="utf-8")


def diagnosis(request, path):
    signal = np.random.default_rng(0).normal(size=2 * FS)
    recording = Recording(signal, FS, rpm=1797, unit=SCRIPT, orders=defect_orders("6205", "test"))
    page = DiagnosisPage(path, SCRIPT)
    found = diagnose(replace(recording, channel=SCRIPT))
    page.add(Finding(AWKWARD[3], recording, diagnosis=found, levels=found.levels))
    for label in AWKWARD:
        page.add(Finding(label, error=f"{label}: cannot be read"))
    page.write()


def fleet(request, path):
    site = Site(path.parent)
    site.days("pump", ["healthy", "outer", "outer", "outer"])
    found = site.round()
    conditions = [replace(found.conditions[0], asset=label) for label in AWKWARD]
    report_fleet(replace(found, conditions=conditions, report=path))


PAGES = [pipeline, study, diagnosis, fleet]
"""Each writes to ``path`` a page that shows all of ``AWKWARD``."""


@pytest.fixture(scope="module")
def browser():
    names = (os.environ.get("BEARINGDX_CHROMIUM"), "chromium", "chromium-browser", "google-chrome")
    program = next(filter(None, map(shutil.which, filter(None, names))), None)
    if not program:
        pytest.skip("no Chromium found: put it on the PATH, or name it in BEARINGDX_CHROMIUM")
    # Playwright turns off background networking. With this rule no name is looked up either.
    offline = ["--disable-gpu", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=offline)


def visit(browser, path: Path):
    """The tab with everything unfolded, and a list of what it logs, alerts or asks for."""
    tab, events = browser.new_page(offline=True), []
    tab.on("request", lambda asked: asked.url == path.as_uri() or events.append(asked.url))
    tab.on("console", lambda message: events.append(message.text))
    tab.on("pageerror", lambda error: events.append(error.message))
    tab.on("dialog", lambda dialog: (events.append(dialog.message), dialog.dismiss()))
    tab.goto(path.as_uri())
    tab.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
    return tab, events


def overflow(tab, width, media="screen"):
    tab.emulate_media(media=media)
    tab.set_viewport_size({"width": width, "height": 800})
    return tab.evaluate("document.documentElement.scrollWidth") - width


@pytest.mark.parametrize("write", PAGES)
def test_a_page_is_silent_offline_fits_every_width_and_shows_labels_as_text(
    write, browser, request, tmp_path
):
    write(request, tmp_path / "page.html")
    tab, events = visit(browser, tmp_path / "page.html")
    text = tab.inner_text("body")
    assert [label for label in AWKWARD if label not in text] == []
    assert tab.locator("script, [onerror], img:not([src^='data:'])").count() == 0
    assert all(tab.evaluate("[...document.images].map(image => image.naturalWidth)"))
    targets = "[...document.links].filter(link => !document.getElementById(link.hash.slice(1)))"
    files = tab.evaluate(f"{targets}.map(link => link.getAttribute('href'))")
    assert sorted(files) == sorted(f"tables/{each.name}" for each in tmp_path.glob("linked/*.csv"))
    widths = [overflow(tab, PHONE), overflow(tab, DESKTOP), overflow(tab, PAPER, "print")]
    assert (widths, events) == ([0, 0, 0], [])
    tab.close()


def test_a_diagnosis_is_whole_on_a_phone_and_has_a_sheet_of_its_own(browser, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    page = DiagnosisPage(tmp_path / "page.html", "12,8,52")
    for name, parts in {"2026-03-04_10-30.npy": ["inner"], "sound.npy": []}.items():
        np.save(name, machine(*parts).signal)
        examiner = Examiner(orders=ORDERS, rpm=1480, fs=16_000, unit="g", machine="large-rigid")
        page.add(examiner.examine(Path(name)))
    page.write()
    tab, _ = visit(browser, tmp_path / "page.html")
    text = tab.inner_text("section >> nth=0")
    facts = ["12,8,52", "1480 rpm", "2026-03-04 10:30", "zone D", "severe", "Replace", "Kurtosis"]
    assert [fact for fact in facts if fact not in text] == []
    overflow(tab, 390)
    edges = tab.evaluate("[...document.images].map(each => each.getBoundingClientRect().right)")
    assert (sum(edge > 300 for edge in edges) >= 10, max(edges) <= 390) == (True, True)
    tab.emulate_media(media="print")
    assert all("sound.npy" in each for each in tab.locator("figcaption").all_inner_texts()[-5:])
    # The list of files has a sheet too. With wide fonts, the closing line takes another.
    assert len(re.findall(rb"/Type\s*/Page\b", tab.pdf(format="A4"))) in (3, 4)
    tab.close()


def test_the_browser_would_notice(browser, tmp_path):
    page = "<img src=missing.png><script>alert('ran'); throw Error('thrown')</script>"
    (tmp_path / "page.html").write_text(f"{page}<p>{AWKWARD[3]}</p>", encoding="utf-8")
    tab, events = visit(browser, tmp_path / "page.html")
    assert overflow(tab, PHONE) > 0
    assert {(tmp_path / "missing.png").as_uri(), "ran", "thrown"} <= set(events)
    assert any("ERR_FILE_NOT_FOUND" in event for event in events)
    tab.close()


def test_the_fleets_key_columns_are_in_view_on_a_phone_and_its_plots_named_on_paper(browser, site):
    site.days("cooling water pump 2", ["healthy"] * 3 + ["outer"] * 3 + ["stopped"])
    tab, _ = visit(browser, site.round().report)
    overflow(tab, PHONE)
    assert tab.evaluate("document.querySelector('.fleet').getBoundingClientRect().right") <= PHONE
    row = tab.inner_text(".fleet tbody")
    assert all(each in row for each in ("alarm", "outer race", "moderate", "2024-03-04"))
    assert all(tab.locator(f"path.{each}").count() for each in ("baseline", "limit", "stopped"))
    overflow(tab, PAPER, "print")
    assert "levels of 2024-03-06" in tab.inner_text(".fleet tbody")
    assert all("pump 2" in each for each in tab.locator("figcaption").all_inner_texts())
    tab.close()


@pytest.mark.parametrize("width", [PHONE, DESKTOP])
def test_the_pipelines_navigation_stays_in_reach_and_hides_no_heading(browser, crowded, width):
    tab, _ = visit(browser, crowded / "reports/index.html")
    overflow(tab, width)
    tab.click("nav a[href='#training']")
    bar, heading = (tab.locator(each).bounding_box() for each in ("nav", "#training"))
    assert (bar["y"], 0 < bar["height"] <= heading["y"] < 200) == (0, True)
    tab.close()
