import os
import shutil
import sys

import numpy as np
import pytest
import soundfile
from msgspec.structs import replace

from workbench.audio.files import write_wav
from workbench.core.errors import Cancelled
from workbench.core.progress import Progress
from workbench.corpus.loading import Reading
from workbench.corpus.textgrid import format_textgrid
from workbench.corpus.tokens import Interval, Tier, Token
from workbench.store import importing
from workbench.store.exporting import export_audio
from workbench.store.importing import import_sources
from workbench.store.project import Project

RATE = 8000
PATTERN = "{speaker}_{take}.wav"
WORDS = Tier("word", (Interval(0, 0.25, "go"), Interval(0.25, 0.5, ""), Interval(0.5, 1, "stop")))


def noise(seed, length=RATE):
    return np.random.default_rng(seed).integers(-9000, 9000, length).astype(np.float32) / 32768


@pytest.fixture
def project(tmp_path):
    with Project(tmp_path / "project.h5", create=True) as project:
        yield project


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "corpus").mkdir()
    for take in range(1, 13):
        write_wav(tmp_path / f"corpus/ann_{take}.wav", noise(take), RATE)
    return tmp_path / "corpus"


def test_tokens_come_in_order_and_exact_and_bad_files_are_listed(project, folder, monkeypatch):
    monkeypatch.setattr(importing, "BATCH_BYTES", 40_000)
    monkeypatch.setattr(importing, "LARGE_BYTES", 20_000)
    write_wav(folder / "ann_5.wav", noise(5, 3 * RATE) / 3, RATE)
    (folder / "ann_0.wav").write_text("no sound")
    report = import_sources(project, [folder], pattern=PATTERN)
    assert [token.labels["take"] for token in project.tokens] == [str(take) for take in range(1, 13)]
    np.testing.assert_array_equal(project.read(project.tokens[9]), noise(10))
    np.testing.assert_array_equal(project.read(project.tokens[4]), noise(5, 3 * RATE) / 3)
    assert [remark.path for remark in report.skipped] == [str(folder / "ann_0.wav")]


def test_importing_again_adds_only_what_is_new(project, folder, tmp_path):
    import_sources(project, [folder], pattern=PATTERN)
    assert import_sources(project, [folder], pattern="{word}_{speaker}.wav").already_there == 12
    moved = shutil.move(folder, tmp_path / "moved")
    write_wav(moved / "ann_1.wav", noise(99), RATE)
    report = import_sources(project, [moved], pattern=PATTERN)
    assert (len(report.added), report.already_there) == (1, 11)
    write_wav(moved / "ann_1.wav", noise(100), RATE)
    assert len(import_sources(project, [moved], pattern=PATTERN).added) == 1
    assert {token.speaker for token in project.tokens} == {"ann"}


def test_tokens_without_a_speaker_get_their_labels_from_a_second_import(project, folder):
    import_sources(project, [folder])
    assert {token.speaker for token in project.tokens} == {""}
    assert len(import_sources(project, [folder], pattern=PATTERN).labelled) == 12
    assert [token.speaker for token in project.tokens] == ["ann"] * 12


def test_a_textgrid_is_kept_or_cuts_but_the_same_sound_never_comes_twice(project, folder):
    path = folder / "ann_1.wav"
    path.with_suffix(".TextGrid").write_text(format_textgrid([WORDS], 1))
    (whole,) = import_sources(project, [path]).added
    assert whole.tiers == (WORDS,)
    report = import_sources(project, [path], reading=Reading(tier="word"))
    assert (report.added, len(report.skipped)) == ([], 2)
    project.remove([whole])
    go, stop = import_sources(project, [path], pattern=PATTERN, reading=Reading(tier="word")).added
    assert (go.word, stop.word, stop.speaker, stop.start_s) == ("go", "stop", "ann", 0.5)
    assert stop.tiers == (Tier("word", (Interval(0, 0.5, "stop"),)),)
    np.testing.assert_array_equal(project.read(stop), noise(1)[RATE // 2 :])


def test_a_bad_textgrid_does_not_cost_the_sound(project, folder):
    (folder / "ann_1.TextGrid").write_text("?")
    report = import_sources(project, [folder / "ann_1.wav"])
    assert len(report.added) == 1
    assert "ann_1.TextGrid" in report.warnings[0].cause


def test_a_call_gives_two_speakers_unless_the_manifest_says_who_is_where(project, tmp_path):
    quiet = np.zeros(RATE)
    soundfile.write(tmp_path / "call.wav", np.c_[np.r_[noise(1), quiet], np.r_[quiet, noise(2)]], RATE)
    report = import_sources(project, [tmp_path / "call.wav"], labels={"speaker": "x", "sex": "f"})
    assert [(token.speaker, token.sex) for token in report.added] == [("x-A", ""), ("x-B", "")]
    assert "different talkers" in report.warnings[0].cause
    project.remove(report.added)
    rows = "path;speaker;channel;start_s;end_s\ncall.wav;ann;A;0;1\ncall.wav;bob;B;1,5;\ncall.wav;bob;B;1;9\n"
    (tmp_path / "calls.csv").write_text(rows)
    report = import_sources(project, [tmp_path / "calls.csv"])
    assert [(token.speaker, token.start_s) for token in report.added] == [("ann", 0), ("bob", 1.5)]
    np.testing.assert_array_equal(project.read(report.added[1]), noise(2)[RATE // 2 :])
    assert "not within its 2 s" in report.skipped[0].cause


@pytest.mark.skipif(sys.platform != "linux", reason="other systems allow no such names")
def test_names_that_are_not_unicode_stay_apart(project, tmp_path):
    for seed, name in enumerate([b"Jos\xe9_1.wav", b"Jos\xe8_1.wav"]):
        write_wav(tmp_path / os.fsdecode(name), noise(seed), RATE)
    assert {token.speaker for token in import_sources(project, [tmp_path], pattern=PATTERN).added} == {
        "Jos\\xe8",
        "Jos\\xe9",
    }


def test_exported_audio_imports_as_the_same_corpus(project, tmp_path):
    marked = Token(speaker="=1+1", word="/i:/", rate=RATE, excluded=True, endpoints=(0.1, 0.6), tiers=(WORDS,))
    plain = Token(speaker="007", sex="f", session="10", role="test", rate=12500, labels={"-note": "a, b"})
    project.add([(marked, noise(1)), (plain, noise(2) / 3), (plain, noise(2) / 3)])
    with Project(tmp_path / "again.h5", create=True) as again:
        import_sources(again, [export_audio(project, tmp_path / "out")])
        assert tuple(replace(token, source="") for token in again.tokens) == project.tokens


def test_a_cancelled_import_adds_nothing(project, folder):
    class Impatient(Progress):
        def advance(self, steps=1):
            self.cancel()
            super().advance(steps)

    with pytest.raises(Cancelled):
        import_sources(project, [folder], progress=Impatient())
    assert project.tokens == ()
