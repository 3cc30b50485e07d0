import numpy as np
import pytest
import soundfile

from workbench.audio import seeking
from workbench.audio.files import read_sound
from workbench.core.errors import WorkbenchError
from workbench.dsp.synthesis import vowel


@pytest.fixture(autouse=True)
def every_file_is_long(monkeypatch):
    monkeypatch.setattr(seeking, "_READ_WHOLE", 0)


@pytest.mark.parametrize("channel", [None, 1, "mix"])
@pytest.mark.parametrize(
    ("name", "subtype"),
    [("a.wav", "PCM_16"), ("a.wav", "FLOAT"), ("a.aiff", "PCM_24"), ("a.flac", None), ("a.ogg", None)],
)
def test_parts_equal_the_file_read_whole(tmp_path, name, subtype, channel):
    soundfile.write(path := tmp_path / name, np.outer(vowel(), [0, 1]), 16000, subtype)
    sound, whole = seeking.open_sound(path, channel=channel), read_sound(path, channel=channel)
    assert (sound.length, sound.rate) == (8000, 16000)
    for start, stop in ((5000, 5100), (0, 8000), (7999, 8000)):
        assert np.array_equal(sound.read(start, stop), whole.samples[start:stop])


def test_a_wrong_length_in_the_header_is_not_believed(tmp_path):
    soundfile.write(path := tmp_path / "a.wav", vowel(), 16000)
    data = path.read_bytes()
    path.write_bytes(data[:40] + (2000).to_bytes(4, "little") + data[44:])
    assert seeking.open_sound(path).length == 8000


def test_a_file_that_shrinks_gives_a_message(tmp_path):
    soundfile.write(path := tmp_path / "a.wav", vowel(), 16000)
    sound = seeking.open_sound(path)
    with path.open("r+b") as file:
        file.truncate(1000)
    with pytest.raises(WorkbenchError, match="has been changed"):
        sound.read(4000, 5000)


def test_joined_flac_files_are_refused(tmp_path):
    soundfile.write(path := tmp_path / "a.flac", vowel(), 16000)
    path.write_bytes(2 * path.read_bytes())
    with pytest.raises(WorkbenchError, match="joined"):
        seeking.open_sound(path)
