"""The Viterbi search that the trackers share."""

import numpy as np

from workbench.core.arrays import Floats, Ints
from workbench.core.kernel import kernel


@kernel
def cheapest_path(costs: Floats, steps: Floats) -> Ints:
    """The state of each frame, given `costs[frame, state]` and `steps[frame, state, the state before]`."""
    frames, states = costs.shape
    totals, origins = np.zeros((frames, states)), np.zeros((frames, states), np.int64)
    path = np.zeros(frames, np.int64)
    for frame in range(frames):
        for state in range(states):
            best = np.inf if frame else 0.0
            for before in range(states if frame else 0):
                total = totals[frame - 1, before] + steps[frame, state, before]
                if total < best:
                    best, origins[frame, state] = total, before
            totals[frame, state] = best + costs[frame, state]
    for state in range(states):
        if totals[-1, state] < totals[-1, path[-1]]:
            path[-1] = state
    for frame in range(frames - 1, 0, -1):
        path[frame - 1] = origins[frame, path[frame]]
    return path
