"""Speaker Workbench: what makes a voice recognisable. The Python API is listed in `workbench.api`."""

from importlib import import_module
from typing import Any


def __getattr__(name: str) -> Any:
    # Imported at first use, so that commands which need little of it start quickly.
    if name.startswith("_") and name != "__all__":
        raise AttributeError(name)
    return getattr(import_module("workbench.api"), name)
