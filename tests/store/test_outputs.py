import pytest
import soundfile

from tests.store.samples import noise
from workbench.core.errors import WorkbenchError
from workbench.store.outputs import output_file


def overwrite(path):
    with output_file(path) as temporary:
        temporary.write_text("new")


@pytest.mark.parametrize("kind", ["WAV", "WAVEX", "RF64", "W64", "FLAC", "AIFF", "AU", "CAF", "NIST", "OGG", "MP3"])
def test_a_recording_is_known_by_its_content(tmp_path, kind):
    soundfile.write(path := tmp_path / "table.csv", noise(0), 16000, format=kind)
    before = path.read_bytes()
    with pytest.raises(WorkbenchError, match="sound recording"):
        overwrite(path)
    assert path.read_bytes() == before


def test_a_project_is_refused_also_through_a_link(project, path):
    (link := path.with_name("figure.pdf")).symlink_to(path)
    with pytest.raises(WorkbenchError, match="is a project"):
        overwrite(link)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_an_earlier_export_is_replaced_whole_or_not_at_all(tmp_path, encoding):
    (path := tmp_path / "table.csv").write_text("old", encoding)
    with pytest.raises(ZeroDivisionError), output_file(path) as temporary:
        temporary.write_text("half")
        raise ZeroDivisionError
    assert path.read_text(encoding) == "old"
    overwrite(path)
    assert [(file, file.read_text()) for file in tmp_path.iterdir()] == [(path, "new")]
