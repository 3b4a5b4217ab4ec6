"""Extreme learning machines: a fixed hidden layer, and output weights by least squares."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from sklearn.kernel_approximation import Nystroem
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.utils.class_weight import compute_sample_weight

from bearingdx.classifiers.base import Classifier, Examples
from bearingdx.classifiers.options import ElmOptions, KernelElmOptions
from bearingdx.optimisers.minimize import minimize
from bearingdx.signal import Array

# Per row. It stands in for the pseudo-inverse's cut-off, and lets a population share one solve.
_RIDGE = 1e-8
# Hidden values held at once, at 8 bytes each. A population that needs more is solved in chunks.
_HELD = 1 << 22


@dataclass(kw_only=True, eq=False, repr=False)
class ElmClassifier(Classifier):
    """Sigmoid units whose weights and biases lie in [-1, 1]: section 2.3 of the CHBA paper.

    Parameters
    ----------
    sizes
        The numbers of hidden units to try on validation data. Without such data, the first is used.
    optimiser, population, iterations
        Search the weights and biases for the least training error plus validation error. That is
        equation 24, which has the test error in place of the second. None draws them at random.
    """

    defaults = ElmOptions()

    sizes: Sequence[int] = defaults.sizes
    optimiser: str | None = defaults.optimiser
    population: int = defaults.population
    iterations: int = defaults.iterations

    def _fit(self, training: Examples, validation: Examples | None, seed: int) -> None:
        rng, inputs = np.random.default_rng(seed), self.n_features_in_ + 1
        errors = partial(_errors, training=training, validation=validation)

        def draw(count: int, size: int) -> Array:
            return rng.uniform(-1, 1, (count, inputs, size))

        size = self.sizes[0]
        if validation is not None and len(self.sizes) > 1:
            size = min(self.sizes, key=lambda size: errors(draw(3, size))[1].mean())
        layer = draw(1, size)[0]
        if self.optimiser:
            found = minimize(
                lambda flat: errors(flat.reshape(-1, inputs, size)).sum(axis=0),
                np.tile([-1, 1], (layer.size, 1)),
                method=self.optimiser,
                population=self.population,
                iterations=self.iterations,
                seed=seed,
                vectorized=True,
            )
            layer = found.x.reshape(layer.shape)
            self.history_ = [
                {"iteration": iteration, "fitness": fitness}
                for iteration, fitness in enumerate(found.history.tolist(), start=1)
            ]
        output = solve_output(activate(training[0], layer), training[1], _RIDGE * len(training[1]))
        self.weights_ = {"hidden": layer, "output": output}

    def _score(self, rows: Array) -> Array:
        return activate(rows, self.weights_["hidden"]) @ self.weights_["output"]


@dataclass(kw_only=True, eq=False, repr=False)
class KernelElmClassifier(Classifier):
    """Output weights ``(I / c + K)^-1 T`` for an RBF kernel K.

    Parameters
    ----------
    c, gamma
        The values to try on validation data; ``gamma`` is divided by the number of features.
        Without such data, the first of each is used.
    max_centres
        With more training rows than this, the kernel is centred on a random choice of them
        (Nystroem's method), so that time and memory grow with the rows and not their square.
    """

    defaults = KernelElmOptions()

    c: Sequence[float] = defaults.c
    gamma: Sequence[float] = defaults.gamma
    max_centres: int = defaults.max_centres

    def _fit(self, training: Examples, validation: Examples | None, seed: int) -> None:
        (rows, targets), least = training, np.inf
        tried = slice(None if validation else 1)
        for gamma in np.divide(self.gamma[tried], rows.shape[1]).tolist():
            count = min(self.max_centres, len(rows))
            basis = Nystroem(gamma=gamma, n_components=count, random_state=seed)
            outputs = solve_output(basis.fit_transform(rows), targets, 1 / np.array(self.c[tried]))
            errors = np.zeros(1)
            if validation:
                errors = _error(basis.transform(validation[0]) @ outputs, validation[1])
            if errors.min() < least:
                least, self.gamma_ = errors.min(), gamma
                output = basis.normalization_.T @ outputs[errors.argmin()]
                self.weights_ = {"centres": basis.components_, "output": output}

    def _score(self, rows: Array) -> Array:
        return rbf_kernel(rows, self.weights_["centres"], self.gamma_) @ self.weights_["output"]


def activate(rows: Array, layers: Array) -> Array:
    """``(..., rows, units)`` for layers of ``(..., features + 1, units)``, the biases last.

    The weights are divided by the root of the number of features, or a large bank would saturate
    every unit.
    """
    # The logistic function by way of tanh, which NumPy vectorises and which cannot overflow.
    hidden = rows @ (layers[..., :-1, :] * (0.5 / np.sqrt(rows.shape[1])))
    hidden += 0.5 * layers[..., -1:, :]
    np.tanh(hidden, out=hidden)
    hidden += 1
    hidden *= 0.5
    return hidden


def solve_output(hidden: Array, targets: Array, ridge: float | Array) -> Array:
    """Equation 20 with classes weighted equally: ``(..., units, classes)``.

    The leading axes of ``hidden``, ``(..., rows, units)``, broadcast with those of ``ridge``.
    """
    roots = np.sqrt(compute_sample_weight("balanced", targets))[:, None]
    weighted = hidden * roots
    gram = weighted.mT @ weighted + np.multiply.outer(ridge, np.eye(hidden.shape[-1]))
    return np.linalg.solve(gram, weighted.mT @ (np.eye(targets.max() + 1)[targets] * roots))


def _errors(layers: Array, *, training: Examples, validation: Examples | None) -> Array:
    """The training and the validation error of each of a population's layers, ``(2, layers)``."""
    rows, targets = training
    errors = np.zeros((2, len(layers)))
    step = max(1, _HELD // (max(len(rows), layers.shape[-1]) * layers.shape[-1]))
    for chunk in (slice(start, start + step) for start in range(0, len(layers), step)):
        hidden = activate(rows, layers[chunk])
        output = solve_output(hidden, targets, _RIDGE * len(rows))
        errors[0, chunk] = _error(hidden @ output, targets)
        if validation:
            errors[1, chunk] = _error(
                activate(validation[0], layers[chunk]) @ output, validation[1]
            )
    return errors


def _error(scores: Array, targets: Array) -> Array:
    """The share of wrong rows, with classes weighted equally, for ``(..., rows, classes)``."""
    wrong = scores.argmax(axis=-1) != targets
    return np.average(wrong, axis=-1, weights=compute_sample_weight("balanced", targets))
