"""Fit the classifier and save the model. No file of the test subset is among its inputs."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from bearingdx.tasks.stage import Stage, StageRun

if TYPE_CHECKING:
    from bearingdx.params.method import Method


def compute(run: StageRun) -> None:
    import numpy as np

    from bearingdx.classifiers.scorer import fit_temperature
    from bearingdx.decomposition.bank import make_bank
    from bearingdx.features.table import FeatureTable
    from bearingdx.model.storage import save_model
    from bearingdx.model.trained import Model, score_windows
    from bearingdx.segmentation.band import Band

    windowing = run.read_json("data/segment/windowing.json")
    bank = make_bank(run.read_json("data/optimise/{method}/bank.json"))
    method, classifier = fit(run, settings=len(bank))
    temperature = 1.0
    if not classifier.calibrated:
        held_out = FeatureTable.read(run.input("data/features/{method}/validation.parquet"))
        labels = held_out.windows.label.to_numpy(str)
        temperature = fit_temperature(
            score_windows(classifier, held_out.features, len(labels)),
            np.searchsorted(classifier.classes_, labels),
        )
    band, window, unit = Band(**windowing["band"]), windowing["window"], windowing["unit"]
    model = Model(method, band, window, bank, classifier, unit, temperature)
    save_model(model, run.output("model"))


def fit(run: StageRun, *, settings: int) -> tuple[Method, Any]:
    """Tune and train. Returns the method with the options that were found, and its classifier."""
    from sklearn.utils.validation import has_fit_parameter

    from bearingdx.features.table import FeatureTable
    from bearingdx.model.trained import make_classifier, score_windows
    from bearingdx.signal.noise import derive_seed

    method, seed, tuning = run.method, derive_seed(run.params.seed, "train"), None
    tables = [
        FeatureTable.read(run.input(f"data/features/{{method}}/{subset}.parquet"))
        for subset in ("train", "validation")
    ]
    training, validation = ((table.features, table.labels) for table in tables)
    if method.tune:
        from bearingdx.classifiers.tuning import tune_network

        tuning = tune_network(
            make_classifier(method, settings, seed),
            training,
            validation,
            options=method.tune,
            seed=derive_seed(run.params.seed, "tune"),
            fan_out=lambda function, arguments: run.cluster.map(
                function, arguments, len(arguments), f"{run.stage.name} candidates", holds_gil=True
            ),
        )
        found = method.classifier.model_copy(update=tuning.best)
        method = method.model_copy(update={"classifier": found})
    classifier = make_classifier(method, settings, seed)
    layout = {
        "kinds": tables[0].identity["copy"],
        "kinds_val": tables[1].identity["copy"],
        "families": tables[0].families,
    }
    wanted = {name: value for name, value in layout.items() if has_fit_parameter(classifier, name)}
    classifier.fit(*training, X_val=validation[0], y_val=validation[1], **wanted)

    own, labels = tables[0].originals.features, tables[0].windows.label
    predicted = classifier.classes_[score_windows(classifier, own, len(labels)).argmax(1)]
    record = {"accuracy": float((labels == predicted).mean()), "history": classifier.history_}
    run.write_json("training.json", record | {"tuning": tuning and asdict(tuning)})
    return method, classifier


STAGE = Stage(
    "train@{method}",
    compute,
    # The whole method, because the saved model describes it.
    params=("seed", "method.{method}"),
    inputs=(
        "data/segment/windowing.json",
        "data/optimise/{method}/bank.json",
        "data/features/{method}/train.parquet",
        "data/features/{method}/validation.parquet",
    ),
    plugins=lambda params, name: params.method[name].training_targets,
)
