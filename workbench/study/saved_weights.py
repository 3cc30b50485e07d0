"""Named weightings, kept in the project."""

from collections.abc import Sequence

import numpy as np

from workbench.core.arrays import Floats
from workbench.core.errors import WorkbenchError
from workbench.core.text import some
from workbench.store.project import Project

_INDEX = "weightings"  # each name's parts, and its row unless it has one for each speaker


def _row_key(name: str, speaker: str) -> str:
    return f"weighting {name!r} of {speaker!r}"


def saved_names(project: Project, parts: Sequence[str]) -> list[str]:
    """Of the weightings that were made for these parts."""
    return [name for name, saved in project.setting(_INDEX, {}).items() if saved["parts"] == list(parts)]


def save_weights(project: Project, name: str, weights: Floats, parts: Sequence[str], speakers: Sequence[str]) -> None:
    shared = len(weights) == 1
    with project.together():
        entry = {"parts": list(parts), "row": weights[0].tolist() if shared else None}
        project.set_setting(_INDEX, project.setting(_INDEX, {}) | {name: entry})
        # A speaker's own row is a setting of theirs, so that it is erased with them.
        for speaker, row in zip(speakers, [None] * len(speakers) if shared else weights.tolist(), strict=True):
            project.set_setting(_row_key(name, speaker), row, speaker=speaker)


def saved_weights(project: Project, name: str, speakers: Sequence[str]) -> Floats:
    if row := project.setting(_INDEX)[name]["row"]:
        return np.array([row])
    rows = {speaker: project.setting(_row_key(name, speaker)) for speaker in speakers}
    if missing := [speaker for speaker, row in rows.items() if row is None]:
        raise WorkbenchError(f"The weighting {name} has no row for {some(missing)}.")
    return np.array(list(rows.values()))
