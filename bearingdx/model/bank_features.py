"""The search and the features as one scikit-learn transformer."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from bearingdx.decomposition.bank import make_bank
from bearingdx.decomposition.options import OptimiseOptions, VmdOptions
from bearingdx.decomposition.search import search_setting, spread_rows
from bearingdx.errors import check_count
from bearingdx.features.extractor import Extractor
from bearingdx.features.options import DecomposeOptions, FeatureOptions
from bearingdx.options import check_section
from bearingdx.params.method import FeatureMethod
from bearingdx.signal import Array


@dataclass(kw_only=True, eq=False, repr=False)
class BankFeatures(TransformerMixin, BaseEstimator):
    """Search a VMD setting per class, then describe every window under all of them.

    ``fit`` takes windows, ``(count, n)``, and their labels. ``transform`` takes no labels, so in a
    pipeline under cross-validation a test window's class cannot pick its setting. It gives one row
    per window, with any groups side by side.

    The options are the sections of a method in ``params.yaml``, as dictionaries or as objects. They
    default to those of ``gjo-cnn-svm``. ``bank_`` holds the settings that ``fit`` found.
    """

    vmd: VmdOptions | dict[str, Any] | None = None
    optimise: OptimiseOptions | dict[str, Any] | None = None
    decompose: DecomposeOptions | dict[str, Any] | None = None
    features: FeatureOptions | dict[str, Any] | None = None
    random_state: int = 0

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        windows, labels = validate_data(self, X, y, dtype=np.float32)
        sections = {name: getattr(self, name) or {} for name in FeatureMethod.model_fields}
        method = check_section(FeatureMethod, sections, type(self).__name__)
        seed = check_count("random_state", self.random_state, 0, 2**64)
        search = method.optimise or OptimiseOptions()
        self.bank_ = make_bank(
            search_setting(
                label, windows[rows], search=search, options=method.vmd, seed=seed
            ).settings[-1]
            for label, rows in spread_rows(labels, search.windows).items()
        )
        self._extractor = Extractor(self.bank_, method.vmd, method.decompose, method.features)
        return self

    def transform(self, X: ArrayLike) -> Array:
        check_is_fitted(self)
        windows = validate_data(self, X, dtype=np.float32, reset=False)
        return self._extractor(windows).reshape(len(windows), -1)

    def get_feature_names_out(self, input_features: object = None) -> Array:
        check_is_fitted(self)
        columns = self._extractor.columns(np.zeros((1, self.n_features_in_)))
        names = [
            name if values.ndim == 1 else f"{name}_{place}"
            for name, values in columns.items()
            for place in range(values[0].size)
        ]
        if (groups := len(next(iter(columns.values())))) > 1:
            names = [f"group{group}_{name}" for group in range(groups) for name in names]
        return np.array(names, object)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        return tags
