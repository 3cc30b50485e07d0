import pytest

from tests.corpora import AWKWARD_NAMES, awkwardly_named, project_of, spoken
from tests.gui.driving import choose_file, click, open_project, settle
from tests.virtual_audio import RATE, as_16_bit
from workbench.audio.files import write_wav
from workbench.dsp.frames import resample


@pytest.fixture
def word():
    return next(samples for token, samples in awkwardly_named() if token.role == "test")


@pytest.fixture
def pane(qtbot, window, studied):
    open_project(qtbot, window.session, studied)
    window.show_pane("Identify")
    settle(qtbot, window.session)
    return window.pane("Identify")


def test_an_empty_pane_offers_to_learn_the_voices(qtbot, window, tmp_path):
    project_of(tmp_path / "two.h5", spoken(2)).close()
    open_project(qtbot, window.session, tmp_path / "two.h5")
    window.show_pane("Identify")
    click(qtbot, window, "Learn the voices")
    settle(qtbot, window.session)
    assert window.session.run.recipe.name == "best" and window.pane("Identify").who.speak.isVisible()


def test_dropped_files_are_ranked_or_refused(qtbot, pane, tmp_path, word):
    write_wav(tmp_path / "word.wav", word, 16000)
    write_wav(tmp_path / "<b>.wav", 0 * word, 16000)
    assert not pane.take_files([tmp_path])
    assert pane.take_files([tmp_path / "word.wav", tmp_path / "<b>.wav", tmp_path / "missing.wav"])
    settle(qtbot, pane.session)
    who = pane.who
    assert [speaker for _, speaker in who.files.table.rows] == [
        who.answers[0].speaker or "(nobody enrolled)",
        *["(refused)"] * 2,
    ]
    assert "=1+1" in who.verdict.text() and who.ranking.table.rows[0][:2] == (1, "=1+1")
    who.files.grid.setCurrentIndex(who.files.grid.model().index(1, 0))
    assert (who.subject.text(), who.verdict.text()) == ("<b>.wav", "Refused: it is silent.")
    assert not who.ranking.isVisible()


def test_a_narrow_file_is_answered_after_retraining(qtbot, pane, tmp_path, word):
    write_wav(tmp_path / "phone.wav", resample(word, 16000, 8000), 8000)
    click(qtbot, pane, "Choose files…")
    choose_file(qtbot, pane, tmp_path / "phone.wav")
    settle(qtbot, pane.session)
    assert "narrower" in pane.who.verdict.text()
    click(qtbot, pane, "Retrain at 8,000 Hz")
    settle(qtbot, pane.session)
    assert pane.who.answers[0].ranking[0].speaker == AWKWARD_NAMES[0] and not pane.who.retrain.isVisible()


@pytest.mark.microphone
def test_a_spoken_word_is_ranked(qtbot, sound_server, pane, word):
    click(qtbot, pane, "Speak")
    qtbot.waitUntil(lambda: "Listening" in pane.who.speak.text(), timeout=120_000)
    sound_server.speak(as_16_bit(resample(word, 16000, RATE)))
    qtbot.waitUntil(lambda: bool(pane.who.answers), timeout=120_000)
    assert pane.who.answers[0].ranking[0].speaker == AWKWARD_NAMES[0]


def test_verification_waits_until_it_is_looked_at_and_exports(qtbot, pane, tmp_path):
    assert pane.session.project.setting("calibrations") is None
    pane.tabs.setCurrentWidget(pane.verification)
    settle(qtbot, pane.session)
    assert [row[0] for row in pane.verification.figures.table.rows] == list(pane.session.run.recipe.systems)
    (tmp_path / "out").mkdir()
    click(qtbot, pane, "Export score files…")
    choose_file(qtbot, pane, tmp_path / "out")
    settle(qtbot, pane.session)
    assert (tmp_path / "out" / "scores_C2.csv").exists()


def test_the_channel_check_takes_noise_levels(qtbot, pane):
    tab = pane.channel
    pane.tabs.setCurrentWidget(tab)
    tab.levels.setText("loud")
    click(qtbot, pane, "Run the check")
    assert "as numbers" in tab.display.shown
    tab.levels.setText("15, 5")
    click(qtbot, pane, "Run the check")
    settle(qtbot, pane.session)
    assert [row[0] for row in tab.display.shown.table.rows[-2:]] == ["noise, 15 dB SNR", "noise, 5 dB SNR"]
    tab.view.setCurrentText("Information")
    assert tab.display.shown.name == "channel_information"
