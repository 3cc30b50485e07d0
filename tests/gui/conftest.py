import gc
import shutil
from pathlib import Path

import pytest
from PySide6.QtCore import QSettings

from tests.corpora import awkwardly_named, project_of
from tests.gui.driving import settle
from workbench.gui.session import Session
from workbench.gui.window import Window
from workbench.study.engine import run_study
from workbench.study.recipe import load_recipe


@pytest.fixture(autouse=True)
def private_home(qapp, tmp_path_factory, monkeypatch):
    """Keeps settings, logs and the demo away from the user's own, and garbage collection on the GUI thread."""
    home = tmp_path_factory.mktemp("home")
    for name in ("XDG_DATA_HOME", "XDG_STATE_HOME", "XDG_CONFIG_HOME"):
        monkeypatch.setenv(name, str(home))
    qapp.setOrganizationName("speaker-workbench-tests")
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(home))
    gc.disable()
    yield
    gc.collect(1)
    gc.enable()


@pytest.fixture
def failures():
    """The messages that the session would show in a box. A test that expects one pops it."""
    messages = []
    yield messages
    assert messages == []


@pytest.fixture
def session(qtbot, failures):
    session = Session()
    session.failed.connect(failures.append)
    yield session
    session.close()
    settle(qtbot, session)


@pytest.fixture
def window(qtbot, failures):
    window = Window()
    window.session.failed.connect(failures.append)
    window.show()
    qtbot.waitExposed(window)
    yield window
    window.close()
    settle(qtbot, window.session)
    window.deleteLater()


@pytest.fixture(scope="session")
def _studied(tmp_path_factory):
    with project_of(tmp_path_factory.mktemp("studied") / "studied.h5", awkwardly_named()) as project:
        run_study(project, load_recipe("enhancement", {"model.codewords": 2}))
    return project.path


@pytest.fixture
def studied(_studied, tmp_path):
    """The path of a project with awkward names and one run."""
    return Path(shutil.copy(_studied, tmp_path))
