"""Whatever fails, the cause is named, what was captured is kept, and the window goes on."""

import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import numpy as np
import psutil
import pytest

from tests.gui.driving import click
from tests.gui.record.operating import Operator, assert_holds, babble, word
from tests.virtual_audio import RATE, trimmed, wait_for
from workbench.audio.capture import Input
from workbench.audio.driver import BUFFER_S
from workbench.corpus.tokens import Speaker
from workbench.gui.record import prompter
from workbench.gui.record.listener import remember_input, remembered_input
from workbench.store.project import Project

pytestmark = pytest.mark.microphone


def assert_one_finished_and_one_interrupted(project):
    finished, interrupted = project.tokens
    assert_holds(project.read(finished), word())
    captured = trimmed(project.read(interrupted))
    assert len(captured) > RATE // 4
    np.testing.assert_array_equal(captured, babble(60)[: len(captured)])
    assert (finished.excluded, interrupted.excluded) == (False, True)
    assert interrupted.label("fault").startswith("interrupted")
    assert not list(project.path.parent.glob("*-take-*"))


def fail_in_the_second_take(operator, fault):
    operator.prepare().take(word())
    operator.start()
    operator.begin_to_say(babble(60))
    fault()


def test_the_sound_server_is_killed_and_comes_back(operator):
    fail_in_the_second_take(operator, operator.server.kill)
    operator.wait(lambda: "sound server" in operator.note)
    operator.settle()
    assert_one_finished_and_one_interrupted(operator.project)
    assert not operator.pane.badge.isVisible()

    operator.server.start()
    operator.take(word(1))
    assert (operator.project.tokens[-1].word, operator.cue.prompt) == ("no", "Thank you")


def test_the_microphone_is_unplugged(operator):
    operator.prepare().take(word())
    operator.start()
    operator.begin_to_say(vowel := 0.3 * np.sin(np.arange(60 * RATE) / 20))
    operator.server.unplug_microphone()
    operator.wait(lambda: "only zeros" in operator.note)
    operator.press("Space")
    operator.settle()
    finished, broken = operator.project.tokens
    assert_holds(operator.project.read(finished), word())
    assert (broken.excluded, broken.label("fault")) == (True, "drop-out")
    assert operator.project.read(broken).max() == pytest.approx(vowel.max(), abs=1e-4)


def test_the_sound_server_stalls(operator):
    fail_in_the_second_take(operator, operator.server.freeze)
    operator.wait(lambda: "stalled" in operator.note)
    operator.settle()
    assert_one_finished_and_one_interrupted(operator.project)


def test_the_window_closes_while_the_server_is_frozen(operator):
    fail_in_the_second_take(operator, operator.server.freeze)
    microphone = operator.pane.listener.microphone
    operator.window.close()
    assert microphone.ended.wait(60)
    with Project(operator.project.path) as project:
        assert_one_finished_and_one_interrupted(project)


def test_the_program_is_killed_in_mid_take(qtbot, sound_server, window, tmp_path):
    path = tmp_path / "crash.h5"
    with Project(path, create=True) as project:
        project.set_speaker(Speaker(name="s1"))

    def on_disk():
        """More sound than one word has."""
        with suppress(FileNotFoundError):  # the first take's file may just have gone
            return any(np.count_nonzero(np.fromfile(file, np.uint8)) > 3 * RATE for file in tmp_path.glob("*-take-*"))

    command = [sys.executable, Path(__file__).with_name("doomed.py"), path]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as program:
        try:
            assert program.stdout.readline() == "zero\n"
            sound_server.speak(word())
            assert program.stdout.readline() == "one\n"
            sound_server.speak(babble(60))
            wait_for(lambda: on_disk() and len(list(tmp_path.glob("*.unfinished"))) == 1)
        finally:
            program.kill()
    wait_for(lambda: not sound_server.microphone_is_open)

    operator = Operator(qtbot, window, path)
    assert_one_finished_and_one_interrupted(operator.project)
    assert (operator.prompter.sitting.session, operator.cue.prompt) == ("1", "one")


def test_the_server_moves_the_stream_to_another_source(operator):
    operator.prepare(["a", "b", "c", "d"], mode="Hands-free").press("Space")
    for number in range(2):
        operator.answer(lambda _, number=number: word(number))
    operator.wait(lambda: not operator.prompter.checking)
    other_room = np.random.default_rng(0).normal(0, 0.001, 120 * RATE)
    operator.press("Escape")
    operator.server.speak(other_room, device="spk")
    stream = operator.server.control("list", "short", "source-outputs").split()[0]
    assert operator.server.control("move-source-output", stream, "spk.monitor") is not None
    microphone = operator.pane.listener.microphone
    operator.wait(lambda: len(trimmed(microphone.read(microphone.position - RATE))) > 0.9 * RATE)
    operator.start()
    operator.server.speak(word(2), device="spk")
    operator.wait(lambda: "another microphone" in operator.note)
    assert not operator.prompter.running


def test_a_take_during_which_the_driver_could_not_run_is_whole_or_bad(operator):
    operator.prepare().start()
    operator.begin_to_say(spoken := babble(4))
    (driver,) = [child for child in psutil.Process().children() if "driver.py" in " ".join(child.cmdline())]
    driver.suspend()
    time.sleep(1.8 * BUFFER_S["input"])
    driver.resume()
    microphone = operator.pane.listener.microphone
    operator.wait(lambda: microphone.sounded < microphone.position - RATE // 2 or microphone.error)
    operator.press("Space")
    operator.settle()
    (token,) = operator.project.tokens
    assert token.excluded or np.array_equal(trimmed(operator.project.read(token)), trimmed(spoken))


def test_all_zeros(operator, monkeypatch):
    monkeypatch.setattr(prompter, "PATIENCE_S", 1)
    operator.prepare(mode="Hands-free").press("Space")
    operator.wait(lambda: not operator.prompter.running)
    operator.settle()
    assert "only zeros" in operator.note
    assert (operator.project.tokens, operator.spooled(), operator.cue.prompt) == ((), [], "yes")


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (Input("Studio microphone"), "“Studio microphone” is not there"),
        (Input(channel=99), "no channel 99"),
        (Input(rate=2_000_000), "refuses the sample rate of 2,000,000 Hz"),
    ],
)
def test_a_microphone_that_cannot_be_opened(operator, source, cause):
    operator.prepare()
    remember_input(source)
    operator.press("Space")
    operator.wait(lambda: cause in operator.note)
    assert not operator.prompter.running


def test_a_rescan_finds_a_microphone_and_it_is_remembered_by_name(operator):
    operator.server.kill()
    devices = operator.prepare().pane.devices
    assert "No microphone" in operator.note
    operator.server.start()
    click(operator.qtbot, operator.pane, "Rescan")
    operator.settle()
    assert operator.note == ""
    devices.device.setCurrentText("microphone")
    devices.channel.setCurrentText("2")
    assert remembered_input() == Input("microphone", 2)
    operator.take(word())
    (token,) = operator.project.tokens
    assert token.label("microphone") == "microphone"
    assert_holds(operator.project.read(token), word())


def test_no_portaudio(qtbot, no_portaudio, window, tmp_path):
    operator = Operator(qtbot, window, tmp_path / "p.h5").prepare()
    assert "apt-get install libportaudio2" in operator.note
    operator.press("Space")
    operator.wait(lambda: not operator.prompter.running)
    assert "PortAudio" in operator.note


def test_a_full_disk_stops_the_take_with_its_cause(operator, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    operator.prepare(mode="Free recording").start()
    with monkeypatch.context() as patch:
        patch.setattr("workbench.store.spool.os", type("os", (), {"fsync": full}))
        operator.wait(lambda: not operator.prompter.running)
    operator.settle()
    assert "No space left" in operator.note
