"""LSTMs in one direction or both, alone or behind convolutions (section 2 of the CSADBO paper)."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, ClassVar

import torch
from torch import nn

from bearingdx.classifiers.network import ConvolutionBlock, NetworkClassifier
from bearingdx.classifiers.options import (
    BiLstmOptions,
    CnnBiLstmOptions,
    CnnLstmOptions,
    LstmOptions,
)


class Recurrence(nn.Module):
    """Stacked LSTMs over frames of ``(rows, channels, length)``, giving the last one's end states.

    A step reads ``frame`` consecutive values of every channel.
    """

    most_unrolled = 2
    """Sequences this short, as of the papers' features, run faster step by step."""

    def __init__(self, channels: int, frame: int, units: Sequence[int], directions: int) -> None:
        super().__init__()
        self.frame = frame
        inputs = [channels * frame, *(directions * size for size in units[:-1])]
        self.layers = nn.ModuleList(
            nn.LSTM(*sizes, bidirectional=directions == 2)
            for sizes in zip(inputs, units, strict=True)
        )

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        padded = nn.functional.pad(x, (0, -x.shape[2] % self.frame))
        steps = padded.unflatten(2, (-1, self.frame)).permute(2, 0, 1, 3).flatten(2)
        for layer in self.layers:
            if len(steps) <= self.most_unrolled:
                steps, states = _unroll(layer, steps)
            else:
                steps, (states, _) = layer(steps)
        return states.transpose(0, 1).flatten(1)


def _unroll(layer: Any, steps: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
    """What the LSTM gives, without multiplying the first step's zero state by its weights."""
    outputs, ends = [], []
    for way, (by_input, by_state, bias, state_bias) in zip(
        (1, -1), layer.all_weights, strict=False
    ):
        states: list[torch.Tensor] = []
        cell = torch.empty(0)
        for gates in nn.functional.linear(steps, by_input, bias + state_bias).unbind()[::way]:
            if states:
                gates = torch.addmm(gates, states[-1], by_state.T)
            admit, keep, candidate, show = gates.chunk(4, dim=1)
            new = admit.sigmoid() * candidate.contiguous().tanh()
            cell = torch.addcmul(new, keep.sigmoid(), cell) if states else new
            states.append(show.sigmoid() * cell.tanh())
        outputs.append(torch.stack(states[::way]))
        ends.append(states[-1])
    return torch.cat(outputs, dim=2), torch.stack(ends)


@dataclass(kw_only=True, eq=False, repr=False)
class LstmClassifier(NetworkClassifier):
    """LSTM layers of the sizes in ``units``, in each direction, and a softmax.

    A sequence longer than ``max_steps``, such as a raw window, is read in that many frames.
    """

    defaults = LstmOptions()
    directions: ClassVar[int] = 1

    units: Sequence[int] = defaults.units
    max_steps: int = defaults.max_steps

    def build(self, channels: int, length: int, classes: int) -> nn.Sequential:
        units = [int(size) for size in self.units]
        return nn.Sequential(
            Recurrence(channels, math.ceil(length / self.max_steps), units, self.directions),
            nn.Linear(self.directions * units[-1], classes),
        )


class BiLstmClassifier(LstmClassifier):
    """As :class:`LstmClassifier`, with every layer reading both ways."""

    defaults = BiLstmOptions()
    directions = 2


@dataclass(kw_only=True, eq=False, repr=False)
class CnnLstmClassifier(LstmClassifier):
    """Convolutions of width 3, sized by ``filters`` and each pooled by 2, before the LSTMs.

    What is then still longer than ``max_steps`` is pooled further, not framed.
    """

    defaults = CnnLstmOptions()

    filters: Sequence[int] = defaults.filters
    units: Sequence[int] = defaults.units
    learning_rate: float = defaults.learning_rate
    epochs: int = defaults.epochs

    def build(self, channels: int, length: int, classes: int) -> nn.Sequential:
        sizes = [channels, *map(int, self.filters)]
        blocks: list[nn.Module] = [ConvolutionBlock(*pair, 3, 2) for pair in pairwise(sizes)]
        pooled = math.ceil(length / 2 ** len(self.filters))
        stride = math.ceil(pooled / self.max_steps)
        if stride > 1:
            blocks.append(nn.MaxPool1d(stride, ceil_mode=True))
        return nn.Sequential(
            *blocks, *super().build(sizes[-1], math.ceil(pooled / stride), classes)
        )


class CnnBiLstmClassifier(CnnLstmClassifier):
    """The network of the CSADBO paper's Table 3."""

    defaults = CnnBiLstmOptions()
    directions = 2
