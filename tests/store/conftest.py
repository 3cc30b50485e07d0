import pytest

from workbench.store.project import Project


@pytest.fixture
def path(tmp_path):
    return tmp_path / "p.h5"


@pytest.fixture
def project(path):
    with Project(path, create=True) as project:
        yield project
