"""Fit the classifier and save the model. No file of the test part is among its inputs."""

from bearingdx.tasks.stage import Job, Stage


def run(job: Job) -> None:
    import pandas as pd

    from bearingdx.decomposition.bank import make_bank
    from bearingdx.features.table import IDENTITY
    from bearingdx.model import Model
    from bearingdx.seeds import derive_seed
    from bearingdx.segmentation.band import Band

    windowing = job.read_json("data/segment/windowing.json")
    model = Model.untrained(
        job.method,
        Band(**windowing["band"]),
        windowing["window"],
        make_bank(job.read_json("data/optimise/{method}/bank.json")),
        derive_seed(job.params.seed, "train"),
    )
    training = pd.read_parquet(job.input("data/features/{method}/train.parquet"))
    validation = pd.read_parquet(job.input("data/features/{method}/validation.parquet"))
    model.classifier.fit(
        training.drop(columns=IDENTITY).to_numpy(),
        training.label.to_numpy(str),
        X_val=validation.drop(columns=IDENTITY).to_numpy(),
        y_val=validation.label.to_numpy(str),
    )
    model.save(job.output("model"))
    job.write_json("history.json", model.classifier.history_)


STAGE = Stage(
    "train@{method}",
    run,
    # The whole method, because the saved model describes it.
    params=("seed", "method.{method}"),
    inputs=(
        "data/segment/windowing.json",
        "data/optimise/{method}/bank.json",
        "data/features/{method}/train.parquet",
        "data/features/{method}/validation.parquet",
    ),
    parts=lambda params, name: [params.method[name].classifier.target],
)
