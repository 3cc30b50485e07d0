import json
import os
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import pytest
from msgspec.structs import replace

from tests.corpora import project_of, spoken
from workbench.cli.main import main
from workbench.gui import requirements
from workbench.store.project import Project

ROOT = Path(__file__).parents[2]


@pytest.fixture
def path(tmp_path):
    project_of(tmp_path / "project.h5", spoken()).close()
    return str(tmp_path / "project.h5")


@pytest.fixture
def ask(capsys):
    def ask(*words):
        assert main([*words, "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    return ask


def python(*words, **options):
    environment = {name: value for name, value in os.environ.items() if "DISPLAY" not in name and "QT_" not in name}
    return subprocess.run([sys.executable, *words], capture_output=True, text=True, env=environment, **options)


def test_run_and_info_keep_their_json(path, ask):
    run = ask("run", path, "enhancement", "--set", "features.kind=lpcc", "--set", "features.coefficients = 3")
    assert [result["system"] for result in run["results"]] == ["baseline", "A", "B1", "B2", "C1", "C2", "control"]
    assert {(r["group"], r["population"], r["trials"]) for r in run["results"]} == {("all", 6, 72)}
    assert list(run["information"]) == ["NIDD", "NIER", "NRER"]
    assert run["information"]["NIER"]["columns"] == ["c1", "c2", "c3"]
    assert [len(row) for row in run["information"]["NIDD"]["speakers"].values()] == [3] * 6

    info = ask("info", path)
    assert len(info["tokens"]) == 180
    assert {"token", "source", "start_s", "speaker", "word", "session", "sex", "role", "rate", "seconds"} <= set(
        info["tokens"][0]
    )
    assert [(each["run"], each["out_of_date"], each["results"]) for each in info["runs"]] == [
        (run["run"], False, run["results"])
    ]
    with Project(path) as project:
        project.update([replace(project.tokens[0], word="other")])
    assert ask("info", path)["runs"][0]["out_of_date"]


def test_sweep_prints_a_point_for_each_value(path, ask):
    points = ask("sweep", path, "enhancement", "model.codewords", "8", "2")["points"]
    assert [(point["value"], point["trials"]) for point in points] == [(2, 36), (8, 36)]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["run", "PROJECT", "enhancment"], "neither a file nor a built-in recipe"),
        (["run", "PROJECT", "enhancement", "--set", "model.size=3"], "size"),
        (["run", "missing.h5", "enhancement"], "no project at missing.h5"),
        (["export", "PROJECT", "out"], "no runs yet"),
    ],
)
def test_a_failure_is_a_message_and_exit_1(path, capsys, words, cause):
    assert main([path if word == "PROJECT" else word for word in words]) == 1
    printed = capsys.readouterr()
    assert cause in printed.err and not printed.out


@pytest.mark.parametrize(
    "words", [["rnu"], ["run"], ["run", "a.h5", "best", "--set", "x"], ["export", "a.h5", "b", "--size", "1"]]
)
def test_wrong_usage_is_exit_2(words):
    with pytest.raises(SystemExit, match="2"):
        main(words)


def test_with_no_display_the_demo_prints_and_the_window_says_why_not(tmp_path):
    demo = python("-m", "workbench", "demo", "--json", cwd=tmp_path, check=True)
    baseline = json.loads(demo.stdout)["results"][0]
    assert "synthetic" in demo.stderr
    assert baseline["population"] == 16 and 0.02 < baseline["errors"] / baseline["trials"] < 0.4
    if sys.platform == "linux":
        window = python("-m", "workbench")
        assert window.returncode == 1 and "no display" in window.stderr


def test_the_demo_keeps_out_of_a_real_project(path, capsys):
    assert main(["demo", path, "--json"]) == 1
    assert "holds other tokens" in capsys.readouterr().err


@pytest.mark.skipif(sys.platform != "linux", reason="other systems bring these libraries")
def test_a_missing_library_gives_the_line_that_installs_it(monkeypatch, capsys):
    monkeypatch.setitem(requirements._ALWAYS, "libabsent.so.1", "libabsent1")
    assert main([]) == 1
    assert "sudo apt-get install libabsent1" in capsys.readouterr().err


def test_help_imports_nothing_heavy():
    imported = python("-X", "importtime", "-m", "workbench", "--help", check=True).stderr
    assert "workbench.cli.console" in imported and not any(name in imported for name in ("numpy", "PySide6"))


def test_the_example_script_runs(tmp_path):
    printed = python(str(ROOT / "projects/bands.py"), cwd=tmp_path, check=True).stdout
    assert "Hz" in printed and (tmp_path / "bands/report.html").is_file()


def test_a_reader_that_stops_early_causes_no_message(path):
    command = subprocess.Popen(
        [sys.executable, "-m", "workbench", "info", path], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    )
    command.stdout.close()
    with command.stderr:
        assert (command.stderr.read(), command.wait()) == (b"", 1)


def test_tokens_without_a_speaker_are_nobody(tmp_path, capsys):
    project_of(tmp_path / "p.h5", [(replace(token, speaker=""), sound) for token, sound in spoken()][:2]).close()
    assert main(["info", str(tmp_path / "p.h5")]) == 0
    assert "0 speakers, 2 tokens" in capsys.readouterr().out


def test_the_version_is_shown(capsys):
    with pytest.raises(SystemExit, match="0"):
        main(["--version"])
    assert capsys.readouterr().out == f"Speaker Workbench {version('speaker-workbench')}\n"
