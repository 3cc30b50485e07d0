import pytest

from tests.gui.record.operating import Operator


@pytest.fixture
def operator(qtbot, sound_server, window, tmp_path):
    return Operator(qtbot, window, tmp_path / "sitting.h5", sound_server)
