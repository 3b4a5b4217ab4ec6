"""Decompose every window under the whole bank, reducing the modes to statistics on the workers."""

from functools import partial

from bearingdx.segmentation import PARTS
from bearingdx.tasks.stage import Job, Stage


def run(job: Job) -> None:
    import numpy as np

    from bearingdx.decomposition.bank import make_bank
    from bearingdx.decomposition.reduction import chunks, reduce_windows

    reduce = partial(
        reduce_windows,
        bank=make_bank(job.read_json("data/optimise/{method}/bank.json")),
        options=job.method.vmd,
        reduction=job.method.decompose,
    )
    converged = []
    for part in PARTS:
        windows = np.load(job.input(f"data/segment/{part}/windows.npy"), mmap_mode="r")
        pieces = list(chunks(windows))
        arguments = ((np.array(windows[rows]),) for rows in pieces)
        results = job.cluster.map(reduce, arguments, len(pieces), f"{job.stage.name} {part}")
        reduced = np.concatenate(list(results))
        np.save(job.output(f"{part}.npy"), reduced)
        converged.append(reduced["converged"])
    flags = np.concatenate(converged)
    job.write_json(
        "convergence.json", {"decompositions": flags.size, "converged": int(flags.sum())}
    )


STAGE = Stage(
    "decompose@{method}",
    run,
    params=("method.{method}.vmd", "method.{method}.decompose"),
    inputs=(
        *(f"data/segment/{part}/windows.npy" for part in PARTS),
        "data/optimise/{method}/bank.json",
    ),
    parts=lambda params, name: params.method[name].decompose.targets,
)
