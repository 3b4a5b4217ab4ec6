"""The torch training loop that every network shares."""

import math
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager

import torch
from torch import nn
from torch.nn.functional import cross_entropy

from bearingdx.classifiers.base import Examples
from bearingdx.errors import DivergedError
from bearingdx.progress import progress
from bearingdx.signal import Array

_INFERENCE_VALUES = 1 << 17
_LABEL_SMOOTHING = 0.1
_GLOBAL_GENERATOR = threading.Lock()


def train_network(
    build: Callable[[], nn.Module],
    training: Examples,
    validation: Examples | None,
    *,
    learning_rate: float,
    epochs: int,
    patience: int,
    batch_size: int,
    hurdles: Mapping[int, float],
    seed: int,
) -> tuple[nn.Module, list[dict[str, float]]]:
    """Minimise smoothed cross-entropy with Adam and a cosine decay, on a GPU if there is one.

    Classes weigh equally, whatever their sizes. With ``validation``, training stops after
    ``patience`` epochs without a lower loss on it, or at an epoch whose hurdle that loss has not
    got under, and the best epoch's weights are kept. Returns the network, on the CPU, and each
    epoch's losses.
    """
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    cudnn = torch.backends.cudnn.flags(enabled=True, benchmark=False, deterministic=True)
    with _one_thread(), cudnn:
        network, generator = _start(build, seed)
        network.to(device)
        optimiser = torch.optim.Adam(network.parameters(), learning_rate, fused=True)
        schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimiser, epochs)
        inputs, targets = _tensors(training, device)
        held_out = validation and _tensors(validation, device)
        weights = 1 / torch.bincount(targets).float()
        # Batches of near-equal size, since batch normalisation fails on a last batch of one.
        batches = max(1, len(targets) // batch_size)

        history: list[dict[str, float]] = []
        best_loss, best_epoch, best_state = math.inf, 0, None
        for epoch in progress(range(1, epochs + 1), epochs, "train"):
            network.train()
            total = torch.zeros((), device=device)
            order = torch.randperm(len(targets), generator=generator).to(device)
            for rows in order.tensor_split(batches):
                loss = _loss(network(inputs[rows]), targets[rows], weights)
                optimiser.zero_grad()
                loss.backward()
                optimiser.step()
                total += loss.detach()
            schedule.step()
            record = {"epoch": epoch, "train_loss": total.item() / batches}
            if held_out:
                scores = _forward(network, held_out[0])
                record["validation_loss"] = _loss(scores, held_out[1], weights).item()
            if not all(map(math.isfinite, record.values())):
                raise DivergedError(
                    f"training diverged; lower learning_rate (now {learning_rate:g})"
                )
            history.append(record)
            if not held_out:
                continue
            if record["validation_loss"] < best_loss:
                best_loss, best_epoch = record["validation_loss"], epoch
                best_state = {name: value.clone() for name, value in network.state_dict().items()}
            if epoch - best_epoch >= patience or best_loss > hurdles.get(epoch, math.inf):
                break
    if best_state is not None:
        network.load_state_dict(best_state)
    return network.cpu().eval(), history


def apply_network(network: nn.Module, inputs: Array) -> Array:
    """Run a network on the CPU in float64, so that it scores alike on any machine, in any batch."""
    with _one_thread():
        return _forward(network.double(), torch.tensor(inputs)).numpy()


def _start(build: Callable[[], nn.Module], seed: int) -> tuple[nn.Module, torch.Generator]:
    """Build a seeded network, and a generator of its own for all later draws.

    Layers draw their weights from torch's global generator, which the caller gets back as it was,
    and which two networks on the threads of one worker must not share.
    """
    with _GLOBAL_GENERATOR, torch.random.fork_rng(devices=[]):
        torch.default_generator.manual_seed(seed)
        return build(), torch.Generator().set_state(torch.get_rng_state())


def _tensors(examples: Examples, device: torch.device) -> tuple[torch.Tensor, torch.Tensor]:
    inputs, targets = examples
    return (
        torch.tensor(inputs, dtype=torch.float32, device=device),
        torch.tensor(targets, device=device),
    )


def _loss(scores: torch.Tensor, targets: torch.Tensor, weights: torch.Tensor) -> torch.Tensor:
    # Weighted per example: torch's own class weights would also tilt the smoothed labels.
    losses = cross_entropy(scores, targets, reduction="none", label_smoothing=_LABEL_SMOOTHING)
    shares = weights[targets]
    return (losses * shares).sum() / shares.sum()


def _forward(network: nn.Module, inputs: torch.Tensor) -> torch.Tensor:
    network.eval()
    with torch.no_grad():
        batches = inputs.split(max(1, _INFERENCE_VALUES // inputs[0].numel()))
        return torch.cat([network(batch) for batch in batches])


@contextmanager
def _one_thread() -> Iterator[None]:
    # Networks this small run faster on one thread, and the rounding then ignores the core count.
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(threads)
