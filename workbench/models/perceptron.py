"""A small multilayer perceptron that classifies rows, trained with AdamW."""

from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np

from workbench.core.arrays import Floats, Ints
from workbench.core.kernel import kernel

Layers = list[tuple[Floats, Floats]]  # each one's matrix and biases

_RATE, _DECAY, _WARM_UP = 3e-3, 0.05, 0.05
_LEAST_LOG = -30  # smaller probabilities would turn into denormal numbers, which are slow


def layers_of(values: Floats, sizes: Sequence[int]) -> Layers:
    """Views into one flat array, so that a step updates everything at once."""
    layers, start = [], 0
    for inputs, outputs in pairwise(sizes):
        block = values[start : start + (inputs + 1) * outputs].reshape(inputs + 1, outputs)
        layers.append((block[:-1], block[-1]))
        start += block.size
    return layers


def forward(layers: Layers, rows: Floats) -> list[Floats]:
    """The rows, each hidden layer's activity, and last the log posteriors."""
    activities = [rows]
    for number, (matrix, biases) in enumerate(layers, 1):
        sums = activities[-1] @ matrix
        sums += biases
        activities.append(sums if number == len(layers) else np.maximum(sums, 0, out=sums))
    sums -= sums.max(axis=1, keepdims=True)
    sums -= np.log(np.exp(np.maximum(sums, _LEAST_LOG)).sum(axis=1, keepdims=True))
    return activities


def backward(layers: Layers, rows: Floats, classes: Ints, gradients: Layers) -> None:
    """Fill in the gradients of the summed cross-entropy."""
    *activities, log_posteriors = forward(layers, rows)
    errors = np.exp(np.maximum(log_posteriors, _LEAST_LOG))
    errors[np.arange(len(rows)), classes] -= 1
    for number in reversed(range(len(layers))):
        np.matmul(activities[number].T, errors, out=gradients[number][0])
        errors.sum(axis=0, out=gradients[number][1])
        if number:
            errors = errors @ layers[number][0].T
            errors *= activities[number] > 0


@kernel
def _adam(values: Floats, gradients: Floats, means: Floats, squares: Floats, rate: float, step: int) -> None:
    tiny, pace, shrink = np.float32(1e-15), np.float32(rate * np.sqrt(1 - 0.99**step)), np.float32(1 - rate * _DECAY)
    for i in range(len(values)):
        means[i] += np.float32(0.1) * (gradients[i] + tiny - means[i])
        squares[i] += np.float32(0.01) * (gradients[i] * gradients[i] + tiny - squares[i])
        values[i] = shrink * values[i] - pace * means[i] / np.sqrt(squares[i])


def train_perceptron(
    sizes: Sequence[int], batch: Callable[[], tuple[Floats, Ints]], steps: int, random: np.random.Generator
) -> Floats:
    """The flat array for `layers_of`. `batch` gives each step its rows and their classes."""
    values, gradients, means, squares = np.zeros((4, sum((a + 1) * b for a, b in pairwise(sizes))), np.float32)
    layers, layer_gradients = layers_of(values, sizes), layers_of(gradients, sizes)
    for matrix, _ in layers:
        matrix[:] = random.normal(0, 0.7 / np.sqrt(len(matrix)), matrix.shape)
    for step in range(steps):
        backward(layers, *batch(), layer_gradients)
        _adam(
            values, gradients, means, squares, _RATE * min((step + 1) / (_WARM_UP * steps), 1 - step / steps), step + 1
        )
    return values.copy()
