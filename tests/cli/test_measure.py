import csv

import numpy as np
import pytest
import soundfile

from tests.benchmarks import trackers
from workbench.audio import seeking
from workbench.cli.main import main
from workbench.corpus.textgrid import format_textgrid
from workbench.corpus.tokens import Interval, Tier
from workbench.dsp.synthesis import vowel

PAUSE = np.zeros(4800, np.float32)


@pytest.fixture
def folder(tmp_path):
    """One file: a pause, half a second at 120 Hz, a pause, half a second at 200 Hz."""
    (tmp_path / "in").mkdir()
    sound = np.concatenate([PAUSE, vowel(120), PAUSE, vowel(200, (430, 2760, 3370, 4300))])
    soundfile.write(tmp_path / "in" / "nan, 100%d.wav", sound, 16000)
    vowels = Tier("vowels", (Interval(0.3, 0.8, "=a"), Interval(1.1, 1.6, 'i, "long"')))
    grid = format_textgrid([vowels, Tier("all", (Interval(0, 1.6, "both"),))], 1.6)
    (tmp_path / "in" / "nan, 100%d.TextGrid").write_text(grid)
    return tmp_path / "in"


@pytest.fixture
def table(tmp_path):
    def measured(*arguments, code=0, name="out.csv", separator=","):
        assert main(["measure", *map(str, arguments), "--out", str(tmp_path / name)]) == code
        with (tmp_path / name).open(newline="", encoding="utf-8") as file:
            return list(csv.DictReader(file, delimiter=separator))

    return measured


def numbers(rows, column):
    return [float(row[column]) for row in rows]


def test_a_row_per_frame_with_empty_cells_where_nothing_is_defined(folder, table):
    rows = table(folder)
    promised = "source time_s f0_hz f1_hz f2_hz f3_hz f4_hz periodic_db aperiodic_db slope_db_per_khz h1_h2_db"
    assert list(rows[0])[:11] == promised.split()
    assert {row["source"] for row in rows} == {str(folder / "nan, 100%d.wav")}
    assert numbers(rows, "time_s") == pytest.approx(np.arange(160) * 0.01 + 0.005)
    assert rows[10]["f0_hz"] == rows[10]["f1_hz"] == ""
    assert (float(rows[55]["f0_hz"]), float(rows[55]["f2_hz"])) == pytest.approx((120, 1220), rel=0.02)


def test_a_row_per_token_leaves_out_the_pauses(folder, table):
    (row,) = table(folder, "--per", "token", "--columns", "f0_hz,intensity_db", name="out.tsv", separator="\t")
    assert list(row) == ["source", "start_s", "end_s", "speech_frames", "voiced_frames", "f0_hz", "intensity_db"]
    assert (int(row["voiced_frames"]), float(row["f0_hz"])) == pytest.approx((100, 160), abs=6)
    assert float(row["intensity_db"]) > -30


def test_a_row_per_interval_keeps_its_text_as_text(folder, table):
    rows = table(folder, "--tier", "vowels")
    assert [row["text"] for row in rows] == ["'=a", 'i, "long"']
    assert numbers(rows, "f0_hz") + numbers(rows, "f2_hz") == pytest.approx([120, 200, 1220, 2760], rel=0.02)
    assert [row["tier"] for row in table(folder, "--per", "interval")] == ["vowels", "vowels", "all"]


def test_a_manifest_gives_labels_and_stretches_with_times_in_the_file(folder, table):
    (folder / "list.csv").write_text('path,speaker,start_s,end_s,f0_hz\n"nan, 100%d.wav",Nan,1.1,1.6,high\n')
    rows = table(folder / "list.csv")
    assert (len(rows), rows[0]["time_s"], rows[0]["speaker"], rows[0]["label_f0_hz"]) == (50, "1.1050", "Nan", "high")
    (row,) = table(folder / "list.csv", "--tier", "1")
    assert float(row["f0_hz"]) == pytest.approx(200, rel=0.02)


def test_the_settings_reach_the_trackers(tmp_path, table):
    soundfile.write(tmp_path / "two.wav", np.column_stack([vowel(120), vowel(900)]), 16000)
    (row,) = table(tmp_path / "two.wav", "--per", "token", "--channel", "2", "--pitch-ceiling", "1200")
    assert float(row["f0_hz"]) == pytest.approx(900, rel=0.02)


def test_a_file_read_in_parts_gives_the_same_table(folder, table, monkeypatch):
    whole = table(folder)
    monkeypatch.setattr(seeking, "_READ_WHOLE", 0)
    monkeypatch.setattr("workbench.report.measuring.CHUNK", 1001)
    assert table(folder) == whole


def test_bad_files_are_named_and_the_rest_is_kept(folder, table, capsys):
    (folder / "broken.wav").write_bytes(b"RIFF nonsense")
    soundfile.write(folder / "slow.wav", vowel(), 4000)
    assert len(table(folder, folder / "missing.wav", code=1)) == 160
    messages = capsys.readouterr().err
    assert all(part in messages for part in ("broken.wav", "missing.wav", "slow.wav", "4000 Hz"))


def test_a_failure_leaves_the_old_table(folder, table, capsys):
    before = table(folder)
    assert table(folder, "--tier", "tones", code=1) == before
    assert "no tier “tones”" in capsys.readouterr().err


@pytest.mark.parametrize("name", ["manifest.csv", "nan, 100%d.wav", "nan, 100%d.TextGrid"])
def test_no_source_is_overwritten(folder, name):
    (folder / "manifest.csv").write_text('path,speaker\n"nan, 100%d.wav",a\n')
    before = (folder / name).read_bytes()
    assert main(["measure", str(folder), "--out", str(folder / name)]) == 1
    assert (folder / name).read_bytes() == before


@pytest.mark.parametrize("options", [["--columns", "f9"], ["--pitch-floor", "900"], ["--per", "frame", "--tier", "1"]])
def test_wrong_usage(folder, options):
    assert main(["measure", str(folder), "--out", str(folder / "out.csv"), *options]) == 2
    assert not (folder / "out.csv").exists()


def test_real_vowels_are_tracked_within_the_goals(shared):
    truth = trackers.vowel_truth()
    means, gross = trackers.vowel_errors(trackers.measured_vowels(truth), truth)
    assert np.all(means <= trackers.MEAN_GOALS_HZ) and np.all(gross <= trackers.GROSS_GOALS)


@pytest.mark.parametrize("name", ["-", "table.xlsx"])
def test_a_name_that_promises_something_else_than_a_text_file_is_refused(tmp_path, monkeypatch, capsys, name):
    monkeypatch.chdir(tmp_path)
    soundfile.write("a.wav", vowel(), 16000)
    assert main(["measure", "a.wav", "--out", name]) == 1
    assert "plain text file" in capsys.readouterr().err
    assert not (tmp_path / name).exists()
