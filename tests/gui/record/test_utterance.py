import numpy as np
import pytest
from PySide6.QtCore import Qt

from tests.virtual_audio import RATE, as_16_bit, trimmed, wait_for
from workbench.corpus.synthetic import synthetic_corpus
from workbench.gui.record.utterance import UtteranceButton

pytestmark = pytest.mark.microphone


@pytest.fixture
def button(qtbot):
    button = UtteranceButton()
    qtbot.addWidget(button)
    button.show()
    return button


def press_and_wait(qtbot, button):
    qtbot.mouseClick(button, Qt.MouseButton.LeftButton)
    qtbot.waitUntil(lambda: "Listening" in button.text(), timeout=120_000)


def test_it_records_until_the_speaker_pauses(qtbot, sound_server, button):
    word = as_16_bit(next(synthetic_corpus(rate=RATE))[1])
    press_and_wait(qtbot, button)
    with qtbot.waitSignal(button.recorded, timeout=60_000) as recorded:
        sound_server.speak(word)
    samples, rate = recorded.args
    np.testing.assert_array_equal(trimmed(samples), trimmed(word))
    assert (rate, button.text()) == (RATE, "Speak")
    wait_for(lambda: not sound_server.microphone_is_open)


def test_hiding_it_closes_the_microphone(qtbot, sound_server, button):
    press_and_wait(qtbot, button)
    assert sound_server.microphone_is_open
    button.hide()
    wait_for(lambda: not sound_server.microphone_is_open)


def test_zeros_are_not_an_utterance(qtbot, sound_server, button):
    press_and_wait(qtbot, button)
    with qtbot.waitSignal(button.failed) as failed:
        qtbot.mouseClick(button, Qt.MouseButton.LeftButton)
    assert "only zeros" in failed.args[0]
