"""Lay windows out in a plane by t-SNE (van der Maaten and Hinton, 2008), in a bounded time."""

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

if TYPE_CHECKING:
    from bearingdx.features.table import FeatureTable

MOST_WINDOWS = 400
_LEAST_WINDOWS = 4
# So few points have settled long before scikit-learn's 1000.
_ITERATIONS = 400


def map_features(table: FeatureTable, seed: int) -> dict[str, list[Any]]:
    """The ``rows`` of some of ``table.windows``, spread over every class, and their ``points``.

    Both are empty if there is nothing to lay out.
    """
    from sklearn.preprocessing import StandardScaler

    windows = table.windows
    classes = windows.groupby("label").indices.values()
    share = max(1, MOST_WINDOWS // len(classes))
    rows = np.sort(
        np.concatenate(
            [own[np.linspace(0, len(own) - 1, min(share, len(own)), dtype=int)] for own in classes]
        )
    )
    # A window that has a row per group gets all of them side by side.
    columns = [values.reshape(len(windows), -1)[rows] for values in table.columns.values()]
    features = np.hstack(columns, dtype=np.float64)
    features = features[:, np.ptp(features, axis=0) > 0]
    if len(rows) < _LEAST_WINDOWS or not features.size:
        return {"rows": [], "points": []}
    points = embed(StandardScaler().fit_transform(features), seed)
    return {"rows": rows.tolist(), "points": points.round(3).tolist()}


def embed(rows: ArrayLike, seed: int) -> NDArray[np.float64]:
    """``(count, features)`` to ``(count, 2)``. It serves pictures alone, and never a model."""
    from sklearn.manifold import TSNE
    from threadpoolctl import threadpool_limits

    count, width = np.shape(rows)
    tsne = TSNE(
        perplexity=min(30, (count - 1) / 3),
        max_iter=_ITERATIONS,
        init="pca" if width > 1 else "random",
        random_state=seed,
    )
    # Threads would sum in another order on another machine, and t-SNE magnifies the difference.
    with threadpool_limits(1):
        return tsne.fit_transform(np.asarray(rows)).astype(np.float64)
