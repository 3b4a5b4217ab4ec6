"""The CNN of the GJO paper's Table 3, with a softmax or an SVM on its flattened output."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from sklearn.metrics import balanced_accuracy_score
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.svm import SVC
from torch import nn

from bearingdx.classifiers.base import Examples
from bearingdx.classifiers.network import ConvolutionBlock, NetworkClassifier
from bearingdx.classifiers.options import CnnOptions, CnnSvmOptions
from bearingdx.classifiers.training import apply_network
from bearingdx.signal import Array

# Table 3: filters, kernel and pooling width of each block. Every pooling has stride 2.
_BLOCKS = ((16, 3, 3), (32, 2, 2), (64, 2, 2))
_WIDE = 1024


class CnnClassifier(NetworkClassifier):
    """Table 3, padded so that nine inputs survive three poolings, and a softmax.

    The paper names no activation; each convolution gets batch normalisation and a ReLU.
    """

    defaults = CnnOptions()

    def build(self, channels: int, length: int, classes: int) -> nn.Sequential:
        layers: list[nn.Module] = []
        for filters, kernel, pooling in _BLOCKS:
            layers.append(ConvolutionBlock(channels, filters, kernel, pooling))
            channels, length = filters, (length + 1) // 2
        return nn.Sequential(*layers, nn.Flatten(), nn.Linear(channels * length, classes))


@dataclass(kw_only=True, eq=False, repr=False)
class CnnSvmClassifier(CnnClassifier):
    """Train the CNN, then classify its flattened output with an RBF SVM.

    The penalties in ``svm_c`` are tried on validation data, which then joins the SVM's training
    rows. Without such data, the first is used.
    """

    defaults = CnnSvmOptions()

    svm_c: Sequence[float] = defaults.svm_c

    def _fit(self, training: Examples, validation: Examples | None, seed: int) -> None:
        super()._fit(training, validation, seed)
        embedded, targets, penalty = self._embed(training[0]), training[1], self.svm_c[0]
        # libsvm is slow on the long rows that raw windows give, so BLAS makes their kernel matrix.
        wide = embedded.shape[1] > max(_WIDE, len(embedded))
        svm = SVC(kernel="precomputed" if wide else "rbf", class_weight="balanced")
        if validation is not None:
            held_out, answers = self._embed(validation[0]), validation[1]
            known, unknown = (_kernel(x, embedded) if wide else x for x in (embedded, held_out))

            def merit(c: float) -> float:
                predicted = svm.set_params(C=c).fit(known, targets).predict(unknown)
                return balanced_accuracy_score(answers, predicted)

            penalty = max(self.svm_c, key=merit)
            embedded, targets = np.vstack([embedded, held_out]), np.concatenate([targets, answers])
        if wide:
            self.anchors_, embedded = embedded, _kernel(embedded, embedded)
        self.svm_ = svm.set_params(C=penalty).fit(embedded, targets)

    def _score(self, rows: Array) -> Array:
        embedded = self._embed(rows)
        if self.svm_.kernel == "precomputed":
            embedded = _kernel(embedded, self.anchors_)
        scores = self.svm_.decision_function(embedded)
        return scores if scores.ndim == 2 else np.outer(scores, [-0.5, 0.5])

    def _embed(self, rows: Array) -> Array:
        return apply_network(self._trained()[:-1], self._as_channels(rows))


def _kernel(rows: Array, anchors: Array) -> Array:
    """The RBF kernel that scikit-learn's SVM would use if it were trained on ``anchors``."""
    return rbf_kernel(rows, anchors, gamma=1 / (anchors.shape[1] * (anchors.var() or 1)))
