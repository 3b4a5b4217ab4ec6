import warnings

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bearingdx import InputError
from bearingdx.classifiers.options import TuneOptions
from bearingdx.datasets.options import CwruOptions, DemoOptions, XjtuSyOptions
from bearingdx.params.file import draft_params, read_params, vary_params
from bearingdx.params.method import Method
from bearingdx.params.workspace import EvaluateOptions
from bearingdx.segmentation.options import SegmentOptions

TEXT, PARAMS = draft_params("cwru", None)
OWN = "method.gjo-cnn-svm"


@pytest.fixture
def path(tmp_path):
    (tmp_path / "params.yaml").write_text(TEXT)
    return tmp_path / "params.yaml"


def test_the_template_states_the_defaults():
    empty = Method(vmd={}, optimise={}, decompose={}, features={}, classifier={"name": "cnn-svm"})
    assert PARAMS.method["gjo-cnn-svm"] == empty
    assert (PARAMS.dataset, PARAMS.segment, PARAMS.evaluate) == (
        CwruOptions(),
        SegmentOptions(),
        EvaluateOptions(),
    )
    assert draft_params("demo", None)[1].dataset == DemoOptions()
    assert draft_params("xjtu-sy", None)[1].dataset == XjtuSyOptions()
    assert PARAMS.method["csadbo-cnn-bilstm"].tune == TuneOptions()


def test_overrides_without_a_file_keep_the_source_and_leave_the_original(tmp_path):
    params = draft_params("cwru", tmp_path)[1]
    varied = vary_params(params, ["method.chba-elm.classifier={name: bp}", "seed=3"])
    assert (varied.seed, varied.method["chba-elm"].classifier.name) == (3, "bp")
    assert (params.seed, params.method["chba-elm"].classifier.name) == (0, "elm")
    assert varied.dataset.source == str(tmp_path)


@pytest.mark.parametrize(
    ("assignment", "message"),
    [
        ("method.chba-elm.optimise.n_modes=[2, 12]", "n_modes must start at 4 or more"),
        ("method.chba-elm.tune={}", "tune must be null, since elm is no network"),
        ("method.chba-elm.classifier.optimiser=chab", "did you mean chba"),
        ("method.csadbo-cnn-bilstm.tune.units=[200, 10]", "tune.units must be a range"),
    ],
)
def test_parts_that_do_not_fit_together_are_named(assignment, message):
    with pytest.raises(InputError, match=message):
        vary_params(PARAMS, [assignment])


def test_set_changes_its_own_line_and_no_other(path):
    params = read_params(path, ["segment.window=1024", f"{OWN}.optimise.alpha=[50, 900]"])
    assert params == read_params(path)
    assert params.segment.window == 1024
    changed = [
        new
        for old, new in zip(TEXT.splitlines(), path.read_text().splitlines(), strict=True)
        if old != new
    ]
    assert changed == ["  window: 1024  # samples", "      alpha: [50, 900]"]


@pytest.mark.parametrize("edited", ["gjo-cnn-svm", "twin"])
def test_set_does_not_reach_a_method_that_shares_an_anchor(path, edited):
    text = TEXT.replace("  gjo-cnn-svm:\n", "  gjo-cnn-svm: &base\n")
    path.write_text(text.replace("\nevaluate:", "  twin:\n    <<: *base\n\nevaluate:"))
    read_params(path, [f"method.{edited}.classifier.epochs=3"])
    with warnings.catch_warnings(action="error"):
        methods = read_params(path).method
    epochs = {name: methods[name].classifier.epochs for name in ("gjo-cnn-svm", "twin")}
    assert epochs == {"gjo-cnn-svm": 150, "twin": 150} | {edited: 3}


@pytest.mark.parametrize(
    ("assignment", "message"),
    [
        ("segment.windw=1", "segment.windw is not a parameter; did you mean window?"),
        ("sede=1", "sede is not a parameter; did you mean seed?"),
        ("evalute.snr_db=[1]", "did you mean evaluate?"),
        (
            f"{OWN}.classifier.epoch=1",
            f"{OWN}.classifier.epoch is not a parameter; did you mean epochs?",
        ),
        (
            f"{OWN}.classifier.name=cnn_svm",
            "classifier.name cannot be 'cnn_svm'; did you mean cnn-svm?",
        ),
        ("method.gjo-cnn-svn.vmd.tau=0", "did you mean gjo-cnn-svm?"),
        ("segment.window=0", "segment.window must be at least 64, got 0"),
        ("segment.window=big", "segment.window must be a whole number, got 'big'"),
        ("segment.split=random", "segment.split cannot be 'random'; choose from auto, time"),
        ("segment.fs=12k", "segment.fs must be auto or from 1 to"),
        ("seed=true", "seed cannot be true"),
        ("evaluate.snr_db=4", "evaluate.snr_db must be a list"),
        ("evaluate.snr_db=[.nan]", "evaluate.snr_db must be a finite number"),
        ("evaluate.snr_db=[2, 2.0]", "must not repeat"),
        ("evaluate.snr_db=[2", "not valid YAML"),
        ("evaluate=", "evaluate must hold keys"),
        (f"{OWN}.optimise.n_modes=[10, 3]", "must be a range: [lowest, highest], got [10, 3]"),
        (f"{OWN}.features.exclude=[meen]", "features.exclude lists 'meen'; did you mean mean?"),
        ("methods=[gjo]", "methods lists 'gjo', which `method` does not define"),
        ("methods=[]", "methods must not be empty"),
        ("format_version=2", "format_version must be 1"),
        ("seed.deep=1", "seed has no keys"),
        ("seed", "--set must be KEY=VALUE"),
    ],
)
def test_a_mistake_is_named_and_the_file_is_left_alone(path, assignment, message):
    with pytest.raises(InputError) as error:
        read_params(path, ["segment.test_block=1", assignment])
    assert message in str(error.value)
    assert path.read_text() == TEXT


@pytest.mark.parametrize(
    "content",
    [
        TEXT.replace("\n", "\r\n").encode("utf-8-sig"),
        TEXT.replace("split: auto", "split: Auto").replace("name: cwru", "name: CWRU").encode(),
        TEXT.replace("1.0e-07", "1e-7")
        .replace("2048", '"2048"')
        .replace("loads: [0]", 'loads: ["0"]')
        .encode(),
    ],
    ids=["windows", "capitals", "numbers"],
)
def test_the_file_as_people_type_it_reads_the_same(path, content):
    path.write_bytes(content)
    assert read_params(path) == PARAMS


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "must hold `key: value` lines"),
        (TEXT.encode("utf-16"), "save the file as UTF-8"),
        ((TEXT + "seed: 1\n").encode(), 'duplicate key "seed"'),
        (TEXT.replace("  window:", "\twindow:").encode(), r"line \d+: not valid YAML"),
        (TEXT.replace("seed: 0", "").encode(), "seed is missing"),
        (TEXT.replace("gjo-cnn-svm", "../x; ls").encode(), "cannot define"),
        (b"#" * 2_000_000, "larger than the limit"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_named(path, content, message):
    path.write_bytes(content)
    with pytest.raises(InputError, match=rf"params\.yaml.*{message}"):
        read_params(path)


@given(st.integers(0, len(TEXT)), st.integers(0, 200), st.text(":-[]{}&*!\n 0x", max_size=4))
def test_a_garbled_file_is_read_or_refused_by_name(tmp_path_factory, start, length, rubbish):
    path = tmp_path_factory.getbasetemp() / "garbled.yaml"
    path.write_text(TEXT[:start] + rubbish + TEXT[start + length :])
    try:
        outcome = read_params(path).methods
    except InputError as error:
        outcome = str(error)
    assert outcome == PARAMS.methods or outcome.startswith(str(path))
