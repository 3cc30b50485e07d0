import csv
import json
import shlex

import numpy as np
import pytest
from llreval.quick_eval import tarnon_2_eer_cllr_mincllr

from tests.corpora import AWKWARD_NAMES, awkwardly_named, project_of
from workbench.audio.files import write_wav
from workbench.cli.main import main
from workbench.dsp.frames import resample
from workbench.store.project import Project


@pytest.fixture
def command(capsys):
    def call(*words, code=0):
        capsys.readouterr()
        assert main([str(word) for word in words]) == code
        printed = capsys.readouterr()
        return json.loads(printed.out) if "--json" in words else printed.out + printed.err

    return call


@pytest.fixture
def path(tmp_path, command):
    project_of(tmp_path / "my project.h5", awkwardly_named()).close()
    command("run", tmp_path / "my project.h5", "enhancement")
    return tmp_path / "my project.h5"


@pytest.fixture
def word():
    """An enrol token: the synthetic voices are so alike that a new one is often taken for a stranger's."""
    return awkwardly_named()[0][1]


def test_each_file_gets_a_name_or_a_reason(command, path, tmp_path, word):
    files = [tmp_path / name for name in ("word.wav", "silence.wav", "missing.wav")]
    write_wav(files[0], word, 16000)
    write_wav(files[1], 0 * word, 16000)
    named, silent, missing = command("identify", path, *files, "--json", code=1)["files"]
    assert (named["source"], named["speaker"], named["refused"]) == (str(files[0]), AWKWARD_NAMES[0], None)
    assert sorted(each["speaker"] for each in named["ranking"]) == sorted(AWKWARD_NAMES)
    assert (silent["speaker"], silent["refused"], silent["ranking"]) == (None, "it is silent", [])
    assert missing["speaker"] is None and missing["refused"]
    assert "word.wav: =1+1, with a confidence of" in command("identify", path, files[0])
    assert "no models of the word" in command("identify", path, files[0], "--word", "ten", code=1)
    with Project(path) as project:
        assert list(project.setting("calibrations")["1"]) == ["control"]


def test_the_offer_to_retrain_works_as_printed(command, path, tmp_path, word):
    write_wav(narrow := tmp_path / "phone.wav", resample(word, 16000, 8000), 8000)
    refused = command("identify", path, narrow, "--json")["files"][0]["refused"]
    assert "phone.wav" in refused and "8,000 Hz" in refused
    command(*shlex.split(refused.partition("with: workbench ")[2]))
    assert command("identify", path, narrow, "--json")["files"][0]["ranking"][0]["speaker"] == AWKWARD_NAMES[0]


def test_it_answers_while_another_program_has_the_project(command, path, tmp_path, word):
    write_wav(tmp_path / "word.wav", word, 16000)
    with Project(path):
        assert AWKWARD_NAMES[0] in command("identify", path, tmp_path / "word.wav")


def test_score_files_give_another_tool_the_same_figures(command, path, tmp_path):
    systems = command("verify", path, "--json", "--out", tmp_path / "out")["systems"]
    assert len(systems) == 7 and (tmp_path / "out" / "figures" / "det.pdf").exists()
    for found in systems:
        with (tmp_path / "out" / f"scores_{found['system']}.csv").open(encoding="utf-8") as file:
            rows = list(csv.DictReader(file))
        scores = [np.array([float(r["score"]) for r in rows if r["trial"] == kind]) for kind in ("target", "nontarget")]
        assert list(map(len, scores)) == [72, 360]
        assert [found["eer"], found["cllr"], found["min_cllr"]] == pytest.approx(
            tarnon_2_eer_cllr_mincllr(*scores), abs=1e-3
        )
    assert "minDCF" in command("verify", path)


def test_the_channel_check_prints_and_exports(command, path, tmp_path):
    channels = command("channel", path, "--noise", 5, "--json", "--out", tmp_path / "out")["channels"]
    assert (channels[-1]["channel"], channels[-1]["trials"], len(channels[-1]["NIDD"])) == ("noise, 5 dB SNR", 72, 15)
    assert (tmp_path / "out" / "figures" / "channel_information.svg").exists()
    assert "from −30 to 120 dB" in command("channel", path, "--noise", "nan", code=1)
