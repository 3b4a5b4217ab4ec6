"""The CNN of the GJO paper's Table 3, with an SVM on its flattened output."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
import torch
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.metrics import balanced_accuracy_score
from sklearn.preprocessing import LabelEncoder, StandardScaler
from sklearn.svm import SVC
from sklearn.utils import check_random_state
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data
from torch import nn

from bearingdx.classifiers.training import apply_network, train_network
from bearingdx.errors import InputError, check_count
from bearingdx.params.checking import check_section
from bearingdx.params.method import CnnSvmOptions

# Table 3: filters, kernel and pooling width of each block. Every pooling has stride 2.
_BLOCKS = ((16, 3, 3), (32, 2, 2), (64, 2, 2))


def build_cnn(channels: int, length: int, classes: int) -> nn.Sequential:
    """Table 3, padded so that nine inputs survive three poolings, and a softmax head to train it.

    The paper names no activation; each convolution gets batch normalisation and a ReLU.
    """
    layers: list[nn.Module] = []
    for filters, kernel, pooling in _BLOCKS:
        layers += [
            nn.ZeroPad1d(((kernel - 1) // 2, kernel // 2)),
            nn.Conv1d(channels, filters, kernel, bias=False),
            nn.BatchNorm1d(filters),
            nn.ReLU(),
            nn.MaxPool1d(pooling, 2, padding=(pooling - 1) // 2, ceil_mode=pooling == 2),
        ]
        channels, length = filters, (length + 1) // 2
    return nn.Sequential(*layers, nn.Flatten(), nn.Linear(channels * length, classes))


class CnnSvmClassifier(ClassifierMixin, BaseEstimator):
    """Standardise the features, train the CNN on them, and classify its output with an RBF SVM.

    Parameters
    ----------
    n_channels
        A row is read as ``(n_channels, length)``: the bank's settings are the channels, and each
        setting's statistics the sequence.
    learning_rate, epochs, batch_size
        For Adam.
    patience
        Stop after this many epochs without a lower validation loss.
    svm_c
        The SVM's penalties to try on validation data. Without such data, the first is used.

    Attributes
    ----------
    history_
        The losses of each epoch.
    weights_
        The network's tensors by name, as NumPy arrays.
    """

    def __init__(
        self,
        *,
        n_channels: int = 1,
        learning_rate: float = 0.01,
        epochs: int = 150,
        patience: int = 50,
        batch_size: int = 64,
        svm_c: Sequence[float] = (1, 10, 100),
        random_state: int | None = 0,
    ) -> None:
        self.n_channels = n_channels
        self.learning_rate = learning_rate
        self.epochs = epochs
        self.patience = patience
        self.batch_size = batch_size
        self.svm_c = svm_c
        self.random_state = random_state

    def fit(
        self,
        X: ArrayLike,
        y: ArrayLike,
        *,
        X_val: ArrayLike | None = None,
        y_val: ArrayLike | None = None,
    ) -> Self:
        """Train on ``X``. ``X_val`` stops the training and picks the penalty, then joins the SVM.

        No validation rows are drawn from ``X``, as overlapping windows would make them near copies.
        """
        options = {
            name: getattr(self, name) for name in CnnSvmOptions.model_fields.keys() - {"name"}
        }
        check_section(CnnSvmOptions, options, type(self).__name__)
        check_count("n_channels", self.n_channels, 1, 10**6)
        rows, labels = validate_data(self, X, y, dtype=np.float64)
        check_classification_targets(labels)
        encoder = LabelEncoder().fit(labels)
        self.classes_ = encoder.classes_
        if len(self.classes_) < 2:
            raise InputError("y must hold at least 2 classes, got 1 class")
        if rows.shape[1] % self.n_channels:
            raise InputError(
                f"n_channels must divide {rows.shape[1]} features, got {self.n_channels}"
            )
        if (X_val is None) != (y_val is None):
            raise InputError("X_val and y_val must be given together")

        self.scaler_ = StandardScaler().fit(rows)
        training = self._inputs(rows), encoder.transform(labels)
        validation = None if X_val is None else (self._check(X_val), encoder.transform(y_val))
        network, self.history_ = train_network(
            self._build,
            training,
            validation,
            learning_rate=self.learning_rate,
            epochs=self.epochs,
            patience=self.patience,
            batch_size=self.batch_size,
            seed=int(check_random_state(self.random_state).randint(2**31)),
        )
        self.weights_ = {name: tensor.numpy() for name, tensor in network.state_dict().items()}

        embedded, targets, penalty = self._embed(training[0]), training[1], self.svm_c[0]
        if validation is not None:
            held_out, answers = self._embed(validation[0]), validation[1]

            def merit(c: float) -> float:
                return balanced_accuracy_score(
                    answers, _fit_svm(embedded, targets, c).predict(held_out)
                )

            penalty = max(self.svm_c, key=merit)
            embedded, targets = np.vstack([embedded, held_out]), np.concatenate([targets, answers])
        self.svm_ = _fit_svm(embedded, targets, penalty)
        return self

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        check_is_fitted(self)
        return self.classes_[self.svm_.predict(self._embed(self._check(X)))]

    def _build(self) -> nn.Sequential:
        return build_cnn(
            self.n_channels, self.n_features_in_ // self.n_channels, len(self.classes_)
        )

    def _check(self, X: ArrayLike) -> NDArray[np.float32]:
        return self._inputs(validate_data(self, X, dtype=np.float64, reset=False))

    def _inputs(self, rows: NDArray[Any]) -> NDArray[np.float32]:
        return (
            self.scaler_.transform(rows).astype(np.float32).reshape(len(rows), self.n_channels, -1)
        )

    def _embed(self, inputs: NDArray[np.float32]) -> NDArray[Any]:
        with torch.device("meta"):  # Draws no starting weights, so the caller's seed is untouched.
            network = self._build()
        tensors = {name: torch.tensor(array) for name, array in self.weights_.items()}
        network.load_state_dict(tensors, assign=True)
        return apply_network(network[:-1], inputs)


def _fit_svm(rows: NDArray[Any], targets: NDArray[Any], penalty: float) -> SVC:
    return SVC(C=penalty, class_weight="balanced").fit(rows, targets)
