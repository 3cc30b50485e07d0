"""Sittings through the real pane and real PortAudio."""

import csv
from collections import defaultdict

import numpy as np
import pytest
import soxr

from tests.gui.driving import click
from tests.gui.record.operating import assert_holds, babble, word
from tests.virtual_audio import RATE, as_16_bit, trimmed, wait_for
from workbench.audio.files import read_sound
from workbench.corpus.synthetic import synthetic_corpus
from workbench.gui.record import prompter
from workbench.study.engine import Study, run_study
from workbench.study.recipe import load_recipe
from workbench.study.results import results

pytestmark = pytest.mark.microphone


def test_a_bad_take_comes_again_and_either_version_can_be_kept(operator):
    project, server = operator.prepare(["yes", "שלום"]).project, operator.server
    assert not server.microphone_is_open
    assert not operator.pane.badge.isVisible()

    operator.take(word(0) * 8)
    assert "clipped" in operator.note
    operator.take(word(1))
    assert operator.cue.prompt == "yes"
    operator.take(word(2))
    assert operator.cue.prompt == "Thank you"

    assert [(t.speaker, t.session, t.word, t.rate, t.excluded, t.label("fault")) for t in project.tokens] == [
        ("s1", "1", "yes", RATE, True, "clipped"),
        ("s1", "1", "שלום", RATE, False, ""),
        ("s1", "1", "yes", RATE, False, ""),
    ]
    for token, spoken in zip(project.tokens, [word(0) * 8, word(1), word(2)], strict=True):
        assert_holds(project.read(token), spoken)
    assert operator.spooled() == []

    operator.press("V", "K")
    operator.settle()
    assert [token.excluded for token in project.tokens] == [False, False, True]

    operator.press("R")
    operator.wait(lambda: operator.cue.go)
    operator.say(word(3))
    operator.press("Space")
    operator.settle()
    assert [token.excluded for token in project.tokens] == [True, False, True, False]

    operator.window.show_pane("Models")
    assert server.microphone_is_open
    assert operator.pane.badge.isVisible()
    click(operator.qtbot, operator.window.statusBar(), "● Microphone open")
    wait_for(lambda: not server.microphone_is_open)
    assert not operator.pane.badge.isVisible()

    operator.window.show_pane("Record")
    with server.listening() as heard:
        operator.press("L")
        operator.settle()
        operator.wait(lambda: operator.pane.review.player.position_s is None)
    np.testing.assert_array_equal(heard.samples, word(3))


def test_a_take_is_exact_while_a_study_trains_on_all_cores(operator):
    operator.project.add(synthetic_corpus(speakers=8, sessions=4))
    operator.prepare(speaker="new", mode="Free recording")
    studies = []

    def train(progress):
        while True:
            studies.append(Study(operator.project, load_recipe("enhancement"), progress=progress).run())

    training = operator.session.jobs.start("Training", train)
    operator.wait(lambda: studies)
    spoken = np.random.default_rng(0).uniform(-0.5, 0.5, 5 * RATE)
    operator.take(spoken)
    assert training in operator.session.jobs.running
    training.cancel()
    token = operator.project.tokens[-1]
    assert (token.speaker, token.word, token.excluded) == ("new", "", False)
    assert_holds(operator.project.read(token), spoken)


@pytest.mark.timeout(900)
def test_three_speakers_record_hands_free_and_are_studied(operator, shared):
    folder, speakers, rounds = shared / "corpora" / "words", ["s01", "s02", "s03"], 4
    files = defaultdict(list)
    with (folder / "manifest.csv").open() as manifest:
        for row in csv.DictReader(manifest):
            files[row["speaker"], row["word"]].append(folder / row["path"])
    spoken = []

    for speaker in speakers:

        def next_repetition(prompt, speaker=speaker):
            sound = read_sound(files[speaker, prompt].pop(0))
            spoken.append((speaker, prompt, as_16_bit(soxr.resample(sound.samples, sound.rate, RATE))))
            return spoken[-1][2]

        operator.prepare(["backward", "seven"], speaker=speaker, mode="Hands-free", rounds=rounds, order="random")
        operator.press("Space")
        for _ in range(2 * rounds):
            operator.answer(next_repetition)
        operator.wait(lambda: not operator.prompter.running)
        assert operator.cue.prompt == "Thank you"

    project = operator.project
    assert [(t.speaker, t.word, t.excluded) for t in project.tokens] == [(s, w, False) for s, w, _ in spoken]
    for token, (_, _, samples) in zip(project.tokens, spoken, strict=True):
        take, whole = trimmed(project.read(token)), trimmed(samples)
        np.testing.assert_array_equal(take, whole[: len(take)])
        assert np.square(take).sum() > 0.999 * np.square(whole).sum()  # a file's last noise may come after the take
    found = {result.system: result for result in results(run_study(project, load_recipe("enhancement")))}
    assert found["baseline"].population == 3
    assert found["baseline"].trials >= 6
    assert found["baseline"].errors <= 1


def test_escape_pauses_and_keeps_what_was_said(operator):
    operator.prepare(["A long sentence.", "Another one."], mode="Hands-free", words=False).start()
    operator.press("Escape")
    operator.settle()
    assert operator.project.tokens == ()

    operator.start()
    operator.begin_to_say(babble(30))
    operator.press("Escape")
    operator.settle()
    (token,) = operator.project.tokens
    assert (token.word, token.label("prompt"), token.excluded) == ("", "A long sentence.", True)
    assert token.label("fault").startswith("interrupted")
    assert (operator.cue.prompt, operator.cue.go) == ("A long sentence.", False)


def test_a_long_free_recording_goes_on_in_new_tokens_without_a_gap(operator, monkeypatch):
    monkeypatch.setattr(prompter, "LONGEST_S", 0.5)
    spoken = np.random.default_rng(1).uniform(-0.5, 0.5, 2 * RATE)
    operator.prepare(mode="Free recording").take(spoken)
    takes = operator.project.read_many(operator.project.tokens)
    assert len(takes) > 1
    np.testing.assert_array_equal(trimmed(np.concatenate(takes)), trimmed(as_16_bit(spoken)))


def test_the_room_check_finds_hum_and_the_meter_holds_its_peak(operator):
    operator.prepare().pane.devices.toggle()
    operator.wait(lambda: operator.pane.listener.ready)
    operator.begin_to_say(0.01 * np.sin(2 * np.pi * 60 * np.arange(120 * RATE) / RATE))
    click(operator.qtbot, operator.pane, "Check room")
    operator.wait(lambda: "Background" in operator.note)
    assert "60 Hz mains hum at -43 dB" in operator.note
    assert operator.pane.devices.meter.held_db == pytest.approx(-40, abs=0.1)
    assert operator.pane.live.extremes.max() == pytest.approx(0.01, abs=1e-4)
    assert operator.pane.live.levels[:, -1].argmax() < 5
