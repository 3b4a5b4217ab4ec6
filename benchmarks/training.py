"""Time an epoch of each paper's network beside a plain DataLoader loop on torch's own layers.

Usage: python -m benchmarks.training
"""

import timeit
from functools import partial

import numpy as np
import torch
from torch import nn
from torch.utils.data import DataLoader, TensorDataset

import bearingdx
from bearingdx.classifiers.network import ConvolutionBlock
from bearingdx.classifiers.recurrent import Recurrence
from tests.naive import convolution_layers

EPOCHS, ROWS, CLASSES = 10, 704, 10
CASES = {
    "CNN, 10 settings x 9 features": (bearingdx.CnnClassifier, 10, 9, EPOCHS),
    "CNN-BiLSTM, 10 settings x 8 features": (bearingdx.CnnBiLstmClassifier, 10, 8, EPOCHS),
    "CNN, raw windows of 2048": (bearingdx.CnnClassifier, 1, 2048, 1),
    "CNN-BiLSTM, raw windows of 2048": (bearingdx.CnnBiLstmClassifier, 1, 2048, 1),
}


def plain(network: nn.Module, inputs: np.ndarray, labels: np.ndarray, epochs: int) -> None:
    rows = TensorDataset(torch.tensor(inputs, dtype=torch.float32), torch.tensor(labels))
    optimiser = torch.optim.Adam(network.parameters(), 0.01)
    for _ in range(epochs):
        for batch, targets in DataLoader(rows, 64, shuffle=True):
            optimiser.zero_grad()
            nn.functional.cross_entropy(network(batch), targets).backward()
            optimiser.step()


def in_torchs_layers(layer: nn.Module) -> nn.Module:
    if isinstance(layer, Recurrence):
        layer.most_unrolled = 0
    return convolution_layers(layer) if isinstance(layer, ConvolutionBlock) else layer


def main() -> None:
    torch.set_num_threads(1)
    print("| Network | Plain loop, ms | Ours, ms | Ratio |\n" + "| --- " * 4 + "|")
    for name, (kind, channels, length, epochs) in CASES.items():
        inputs = np.random.default_rng(0).normal(size=(ROWS, channels, length))
        labels = np.arange(ROWS) % CLASSES
        model = kind(n_channels=channels, epochs=epochs)
        network = nn.Sequential(*map(in_torchs_layers, model.build(channels, length, CLASSES)))
        calls = (
            partial(plain, network, inputs, labels, epochs),
            partial(model.fit, inputs.reshape(ROWS, -1), labels),
        )
        theirs, ours = (min(timeit.repeat(call, number=1, repeat=3)) / epochs for call in calls)
        print(f"| {name} | {1000 * theirs:.0f} | {1000 * ours:.0f} | {theirs / ours:.1f}x |")


if __name__ == "__main__":
    main()
