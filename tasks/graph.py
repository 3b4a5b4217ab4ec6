"""The stages in order."""

from collections.abc import Sequence

from bearingdx.tasks import (
    decompose,
    evaluate,
    features,
    ingest,
    optimise,
    report,
    segment,
    train,
    validate,
)
from bearingdx.tasks.stage import Stage

_PER_METHOD = (optimise, decompose, features, train, evaluate)
DECLARED = tuple(module.STAGE for module in (ingest, segment, validate, *_PER_METHOD, report))


def stages_for(methods: Sequence[str], declared: Sequence[Stage] = DECLARED) -> list[Stage]:
    """Every stage of a run of these methods, each after those that it reads from."""
    stages = []
    for stage in declared:
        groups = [[method] for method in methods] if stage.method else [list(methods)]
        stages += [stage.with_methods(group) for group in groups]
    return stages
