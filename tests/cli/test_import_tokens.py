import subprocess
import sys

import pytest

from workbench.cli.main import main
from workbench.store.project import Project


def run(*words):
    return main(["import", *map(str, words)])


def test_all_samples_import_once(shared, tmp_path, capsys):
    folders = [shared / "samples" / name for name in ("sphere", "wav", "textgrids")]
    count = sum(path.suffix in (".wav", ".sph") for folder in folders for path in folder.iterdir())
    for expected in (f"Added {count} tokens", f"Added 0 tokens; {count} already there"):
        assert run(tmp_path / "p.h5", *folders, "--pattern", "{speaker}.*") == 0
        assert capsys.readouterr().out == f"{expected}; 8 warnings.\n"  # of channels that differ


def test_skipped_files_are_listed_and_the_rest_kept(shared, tmp_path, capsys):
    (tmp_path / "bad.wav").touch()
    sounds = [shared / "samples/textgrids/mary.wav", tmp_path / "bad.wav"]
    assert run(tmp_path / "p.h5", *sounds, "--label", "speaker=007", "--tier", "word") == 1
    assert "bad.wav: there is no TextGrid" in capsys.readouterr().err
    with Project(tmp_path / "p.h5") as project:
        assert [token.word for token in project.tokens] == ["mary", "rolled", "the", "barrel"]
        assert {token.speaker for token in project.tokens} == {"007"}


def test_a_truncated_file_is_kept_with_a_plain_warning(shared, tmp_path, capsys):
    (cut := tmp_path / "cut.wav").write_bytes((shared / "samples/textgrids/mary.wav").read_bytes()[: 44 + 96000])
    assert run(tmp_path / "p.h5", cut, "--label", "speaker=mary") == 0
    said = capsys.readouterr()
    assert said.out == "Added 1 token; 1 warning.\n"
    assert said.err.startswith(f"Warning: {cut}: the file is cut short: it holds 1 s of the 1.8")


def test_no_cutting_option_is_ignored(shared, tmp_path, capsys):
    sound = shared / "samples/textgrids/mary.wav"
    for wrong in (["--tier-label", "speaker"], ["--tier", "word", "--pause", "1"], ["--pause", "0"]):
        assert run(tmp_path / "p.h5", sound, *wrong) == 2
    assert run(tmp_path / "p.h5", sound, "--pause", "0.5") == 0
    with Project(tmp_path / "p.h5") as project:
        assert project.tokens[0].start_s > 0.1


def test_without_speakers_a_pattern_is_proposed(shared, tmp_path, capsys):
    assert run(tmp_path / "p.h5", *(shared / "corpora/words").glob("s0[12]/*_[bc]*_0[12].flac")) == 0
    assert "--pattern '{speaker}/{speaker}_{word}_{take}.flac'" in capsys.readouterr().err


def test_no_project_is_made_for_nothing(shared, tmp_path, capsys):
    assert run(tmp_path / "p.h5", tmp_path / "missing.csv") == 1
    assert run(tmp_path / "p.h5", shared / "corpora/vowels", "--dry-run") == 0
    assert "speaker=b01, word=ae" in capsys.readouterr().out
    with pytest.raises(SystemExit, match="2"):
        run(tmp_path / "p.h5", tmp_path, "--channel", "0")
    assert list(tmp_path.iterdir()) == []


def test_a_plain_import_loads_no_slow_library(shared, tmp_path):
    (tmp_path / "m.csv").write_text(f"path,speaker\n{shared}/corpora/words/s01/s01_backward_01.flac,a\n")
    script = "import sys; from workbench.cli.main import main; assert not main(sys.argv[1:]); print(*sys.modules)"
    command = [sys.executable, "-c", script, "import", tmp_path / "p.h5", tmp_path / "m.csv"]
    loaded = subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()
    assert not {"numba", "av", "openpyxl", "scipy", "matplotlib", "PySide6"} & set(loaded)
