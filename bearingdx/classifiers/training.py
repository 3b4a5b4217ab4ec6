"""The torch training loop that every network shares."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import nn
from torch.nn.functional import cross_entropy

from bearingdx.errors import InputError
from bearingdx.progress import progress

Examples = tuple[NDArray[np.float32], NDArray[np.int64]]

_INFERENCE_BATCH = 4096
_LABEL_SMOOTHING = 0.1


def train_network(
    build: Callable[[], nn.Module],
    training: Examples,
    validation: Examples | None,
    *,
    learning_rate: float,
    epochs: int,
    patience: int,
    batch_size: int,
    seed: int,
) -> tuple[nn.Module, list[dict[str, float]]]:
    """Minimise smoothed cross-entropy with Adam and a cosine decay, on a GPU if there is one.

    Classes weigh equally, whatever their sizes. With ``validation``, training stops after
    ``patience`` epochs without a lower loss on it, and the best epoch's weights are kept. Returns
    the network, on the CPU, and each epoch's losses.
    """
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    with _reproducible(seed):
        network = build().to(device)
        optimiser = torch.optim.Adam(network.parameters(), learning_rate, fused=True)
        schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimiser, epochs)
        inputs, targets = (torch.tensor(array, device=device) for array in training)
        held_out = [torch.tensor(array, device=device) for array in validation or ()]
        weights = 1 / torch.bincount(targets).float()
        # Batches of near-equal size, since batch normalisation fails on a last batch of one.
        batches = max(1, len(targets) // batch_size)

        history: list[dict[str, float]] = []
        best_loss, best_epoch, best_state = math.inf, 0, None
        for epoch in progress(range(1, epochs + 1), epochs, "train"):
            network.train()
            total = torch.zeros((), device=device)
            for rows in torch.randperm(len(targets)).to(device).tensor_split(batches):
                loss = _loss(network(inputs[rows]), targets[rows], weights)
                optimiser.zero_grad()
                loss.backward()
                optimiser.step()
                total += loss.detach()
            schedule.step()
            history.append({"epoch": epoch, "train_loss": total.item() / batches})
            if not math.isfinite(history[-1]["train_loss"]):
                raise InputError(f"training diverged; lower learning_rate (now {learning_rate:g})")
            if not held_out:
                continue
            score = _loss(_forward(network, held_out[0]), held_out[1], weights).item()
            history[-1]["validation_loss"] = score
            if score < best_loss:
                best_loss, best_epoch = score, epoch
                best_state = {name: value.clone() for name, value in network.state_dict().items()}
            elif epoch - best_epoch >= patience:
                break
    if best_state is not None:
        network.load_state_dict(best_state)
    return network.cpu().eval(), history


def apply_network(network: nn.Module, inputs: NDArray[np.float32]) -> NDArray[Any]:
    """Run a trained network on the CPU, so that a model predicts alike on every machine."""
    with _one_thread():
        return _forward(network, torch.tensor(inputs)).numpy()


def _loss(scores: torch.Tensor, targets: torch.Tensor, weights: torch.Tensor) -> torch.Tensor:
    # Weighted per example: torch's own class weights would also tilt the smoothed labels.
    losses = cross_entropy(scores, targets, reduction="none", label_smoothing=_LABEL_SMOOTHING)
    shares = weights[targets]
    return (losses * shares).sum() / shares.sum()


def _forward(network: nn.Module, inputs: torch.Tensor) -> torch.Tensor:
    network.eval()
    with torch.no_grad():
        return torch.cat([network(batch) for batch in inputs.split(_INFERENCE_BATCH)])


@contextmanager
def _one_thread() -> Iterator[None]:
    # Networks this small run faster on one thread, and the rounding then ignores the core count.
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(threads)


@contextmanager
def _reproducible(seed: int) -> Iterator[None]:
    """Seed torch without disturbing the caller's generator. All draws are made on the CPU."""
    cudnn = torch.backends.cudnn.flags(enabled=True, benchmark=False, deterministic=True)
    with _one_thread(), torch.random.fork_rng(devices=[]), cudnn:
        torch.default_generator.manual_seed(seed)
        yield
