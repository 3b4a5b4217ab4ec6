"""Classifiers whose scores come from a torch network, and the block that both papers' CNNs use."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

import torch
from torch import nn
from torch.nn.functional import linear, max_pool2d, pad

from bearingdx.classifiers.base import Classifier, Examples
from bearingdx.classifiers.options import BpOptions, NetworkOptions
from bearingdx.classifiers.training import apply_network, train_network
from bearingdx.signal import Array


@dataclass(kw_only=True, eq=False, repr=False)
class NetworkClassifier(Classifier):
    """A subclass says how to build its network; the training is the same for all.

    Parameters
    ----------
    learning_rate, epochs, batch_size
        For Adam.
    patience
        Stop after this many epochs without a lower validation loss.
    hurdles
        By epoch, the validation loss that must have been reached by then to carry on.
    """

    defaults = NetworkOptions()

    learning_rate: float = defaults.learning_rate
    epochs: int = defaults.epochs
    patience: int = defaults.patience
    batch_size: int = defaults.batch_size
    hurdles: Mapping[int, float] | None = None

    @abstractmethod
    def build(self, channels: int, length: int, classes: int) -> nn.Sequential:
        """An untrained network from ``(rows, channels, length)`` to ``(rows, classes)``."""

    def _fit(self, training: Examples, validation: Examples | None, seed: int) -> None:
        network, self.history_ = train_network(
            self._untrained,
            (self._as_channels(training[0]), training[1]),
            validation and (self._as_channels(validation[0]), validation[1]),
            learning_rate=self.learning_rate,
            epochs=self.epochs,
            patience=self.patience,
            batch_size=self.batch_size,
            hurdles=self.hurdles or {},
            seed=seed,
        )
        self.weights_ = {name: tensor.numpy() for name, tensor in network.state_dict().items()}

    def _score(self, rows: Array) -> Array:
        return apply_network(self._trained(), self._as_channels(rows))

    def _untrained(self) -> nn.Sequential:
        length = self.n_features_in_ // self.n_channels
        return self.build(self.n_channels, length, len(self.classes_))

    def _trained(self) -> nn.Sequential:
        with torch.device("meta"):  # Draws no starting weights, so the caller's seed is untouched.
            network = self._untrained()
        tensors = {name: torch.tensor(array) for name, array in self.weights_.items()}
        network.load_state_dict(tensors, assign=True)
        return network

    def _as_channels(self, rows: Array) -> Array:
        return rows.reshape(len(rows), self.n_channels, -1)


class ConvolutionBlock(nn.Module):
    """Convolve, normalise, rectify and pool, padded so that the length is halved, rounding up.

    It takes ``(rows, channels, length)`` but keeps the channels last in memory. The convolution is
    then one matrix product, and the whole twice as fast as torch's layers on inputs this narrow.
    """

    def __init__(self, channels: int, filters: int, kernel: int, pooling: int) -> None:
        super().__init__()
        self.kernel, self.pooling = kernel, pooling
        self.convolution = nn.Conv1d(channels, filters, kernel, bias=False)
        self.norm = nn.BatchNorm1d(filters)

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        (rows, _, length), kernel, pooling = x.shape, self.kernel, self.pooling
        padded = pad(x.transpose(1, 2), (0, 0, (kernel - 1) // 2, kernel // 2))
        patches = torch.cat([padded[:, shift : shift + length] for shift in range(kernel)], dim=2)
        weights = self.convolution.weight.transpose(1, 2).flatten(1)
        normalised = self.norm(linear(patches.flatten(0, 1), weights))
        image = normalised.view(rows, 1, length, -1).permute(0, 3, 1, 2)
        pooled = max_pool2d(
            image, (1, pooling), (1, 2), (0, (pooling - 1) // 2), ceil_mode=pooling == 2
        )
        return pooled.permute(0, 2, 3, 1).flatten(1, 2).relu().transpose(1, 2)


@dataclass(kw_only=True, eq=False, repr=False)
class BpClassifier(NetworkClassifier):
    """Sigmoid layers of the sizes in ``units``, and a softmax."""

    defaults = BpOptions()

    units: Sequence[int] = defaults.units

    def build(self, channels: int, length: int, classes: int) -> nn.Sequential:
        sizes = [channels * length, *self.units]
        hidden = [layer for pair in pairwise(sizes) for layer in (nn.Linear(*pair), nn.Sigmoid())]
        return nn.Sequential(nn.Flatten(), *hidden, nn.Linear(sizes[-1], classes))
