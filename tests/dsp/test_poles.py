from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from workbench.dsp.lpc import lpc
from workbench.dsp.paths import cheapest_path
from workbench.dsp.poles import upper_poles


@given(st.integers(0, 1000), st.integers(6, 12), st.integers(1, 70))
def test_poles_are_the_roots_that_numpy_finds(seed, order, models):
    filters, _ = lpc(np.random.default_rng(seed).standard_normal((models, 40)).astype(np.float32), order)
    for polynomial, real, imag in zip(filters, *upper_poles(filters), strict=True):
        roots = sorted((root for root in np.roots(polynomial) if root.imag > 0.01), key=np.angle)
        assert (real + 1j * imag)[: len(roots)] == pytest.approx(roots, abs=2e-3)
        assert np.isnan(real[len(roots) :]).all()


@given(st.integers(0, 1000), st.integers(1, 5), st.integers(1, 3))
def test_no_path_is_cheaper(seed, frames, states):
    rng = np.random.default_rng(seed)
    costs, steps = rng.random((frames, states)), rng.random((frames, states, states))

    def total(path):
        return sum(costs[k, path[k]] + (steps[k, path[k], path[k - 1]] if k else 0) for k in range(frames))

    assert tuple(cheapest_path(costs, steps)) == min(product(range(states), repeat=frames), key=total)
