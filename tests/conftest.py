import os
import sys
from pathlib import Path

import pytest
from hypothesis import settings

from workbench.core.errors import WorkbenchError
from workbench.gui.requirements import check_window_can_open

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
os.environ.setdefault("PYTEST_QT_API", "pyside6")
pytest_plugins = ["tests.virtual_audio"]
try:
    check_window_can_open()
    pytest_plugins.append("pytestqt.plugin")
except WorkbenchError as error:
    if os.environ.get("CI"):
        raise
    print(f"The window's tests are skipped. {error}", file=sys.__stderr__)
    collect_ignore = ["gui"]

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=40)
settings.load_profile("seeded")

SHARED = Path(os.environ.get("WORKBENCH_SHARED", Path(__file__).parents[2] / "shared")).resolve()


def unavailable(reason):
    """Skip a test whose means are missing, except under CI, where nothing may be skipped."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


@pytest.fixture(scope="session")
def shared():
    if not (SHARED / "corpora").is_dir():
        unavailable(f"no corpora in {SHARED}; set WORKBENCH_SHARED")
    return SHARED


@pytest.fixture
def make_project(tmp_path):
    """Makes a project from (token, samples), and closes it after the test."""
    from tests.corpora import project_of

    projects = []

    def make(items):
        projects.append(project_of(tmp_path / f"project{len(projects)}.h5", items))
        return projects[-1]

    yield make
    for project in projects:
        project.close()
