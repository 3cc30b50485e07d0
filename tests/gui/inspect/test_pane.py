import csv

import numpy as np
import parselmouth
import pytest
import soundfile
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QApplication, QDialog, QMenu

from tests.gui.driving import choose_file, click, open_project, settle
from tests.virtual_audio import RATE, as_16_bit, trimmed
from workbench.audio.files import read_sound
from workbench.corpus.synthetic import synthetic_corpus
from workbench.corpus.textgrid import format_textgrid, read_textgrid
from workbench.corpus.tokens import Interval, Tier, Token
from workbench.dsp.synthesis import vowel
from workbench.gui.inspect.choices import Choices
from workbench.report.charts import Image
from workbench.report.signals.comparison import COMPARISONS
from workbench.report.signals.display import PARTS, VOICE_QUALITY
from workbench.report.signals.slices import SLICES
from workbench.store.project import Project
from workbench.study.engine import run_study
from workbench.study.recipe import load_recipe
from workbench.study.split import reused_audio

Key, CTRL, LEFT = Qt.Key, Qt.KeyboardModifier.ControlModifier, Qt.MouseButton.LeftButton
NO_KEYS, SHIFT = Qt.KeyboardModifier.NoModifier, Qt.KeyboardModifier.ShiftModifier
TIER = Tier("<b>words", (Interval(0, 0.2, ""), Interval(0.2, 0.45, "<i>aː"), Interval(0.45, 1, "")))


class User:
    def __init__(self, qtbot, window):
        self.qtbot, self.window, self.session = qtbot, window, window.session
        self.pane = window.show_pane("Inspect")
        self.view = self.pane.single.view

    def wait(self):
        settle(self.qtbot, self.session)
        self.pane.repaint()

    def open(self, path, items):
        with Project(path, create=True) as project:
            project.add(items)
        open_project(self.qtbot, self.session, path)
        self.wait()

    def drop(self, path):
        assert self.pane.take_files([path])
        self.wait()

    def point(self, time, lane=1):
        return QPoint(round(float(self.view.area.across(time))), round(self.view.plots[lane].rect.center().y()))

    def drag(self, start, end, lane=1):
        self.qtbot.mousePress(self.view, LEFT, pos=self.point(start, lane))
        self.qtbot.mouseMove(self.view, self.point(end, lane))
        self.qtbot.mouseRelease(self.view, LEFT, pos=self.point(end, lane))
        self.wait()

    def press(self, key, modifier=NO_KEYS):
        self.qtbot.keyClick(self.view, key, modifier)
        self.wait()

    def turn_wheel(self, time, notches, modifier=NO_KEYS):
        at, still = QPointF(self.point(time)), Qt.ScrollPhase.NoScrollPhase
        event = QWheelEvent(at, at, QPoint(), QPoint(0, 120 * notches), Qt.MouseButton.NoButton, modifier, still, False)
        QApplication.sendEvent(self.view, event)
        self.wait()

    def pick(self, menu: QMenu, text):
        menu.aboutToShow.emit()
        (action,) = [action for action in menu.actions() if text in action.text().replace("&", "")]
        assert action.isEnabled()
        action.trigger()
        self.wait()

    def dialog(self):
        (dialog,) = [dialog for dialog in self.pane.findChildren(QDialog) if dialog.isVisible()]
        return dialog

    def export(self, button, text, path):
        self.pick(button.menu(), text)
        if text == "Save figure":
            self.dialog().accept()
        choose_file(self.qtbot, self.pane, path)
        self.wait()
        return path


@pytest.fixture
def user(qtbot, window):
    return User(qtbot, window)


@pytest.fixture
def corpus(user, tmp_path):
    user.open(tmp_path / "p.h5", synthetic_corpus(speakers=2, words=("one", "two"), sessions=3))
    return user.session.tokens


@pytest.fixture
def sound(user, tmp_path):
    samples = as_16_bit(vowel(seconds=1, rate=RATE))
    soundfile.write(tmp_path / "a.wav", samples, RATE)
    (tmp_path / "a.TextGrid").write_text(format_textgrid([TIER], 1), encoding="utf-8")
    user.drop(tmp_path / "a.wav")
    return samples


def test_an_empty_pane_says_what_to_do(user, qtbot, tmp_path):
    assert "Drop a sound file" in user.pane.advice.text()
    soundfile.write(tmp_path / "a.wav", vowel(), 16000)
    click(qtbot, user.pane, "Open a sound file…")
    choose_file(qtbot, user.pane, tmp_path / "a.wav")
    user.wait()
    assert user.view.isVisible()
    assert user.session.project is None


def test_a_file_that_is_no_sound_gets_a_message(user, tmp_path, failures):
    (tmp_path / "a.wav").write_bytes(b"")
    user.drop(tmp_path / "a.wav")
    assert failures.pop() == "Cannot read a.wav: the file is empty."
    assert not user.pane.take_files([tmp_path])


def test_a_tone_is_painted_dark_at_its_frequency_and_time(user, tmp_path):
    time = np.arange(16000) / 16000
    soundfile.write(tmp_path / "a.wav", 0.5 * np.sin(2 * np.pi * 1000 * time) * (time < 0.4), 16000)
    user.pane.choices.change(shown=frozenset({"spectrogram"}))
    user.drop(tmp_path / "a.wav")
    picture, plot = user.view.grab().toImage(), user.view.plots[1]
    places = ((0.2, 1000), (0.2, 4000), (0.7, 1000))
    shades = [picture.pixelColor(int(plot.across(x)), int(plot.down(y))).lightness() for x, y in places]
    assert shades == pytest.approx([0, 255, 255], abs=25)


@pytest.mark.parametrize(("samples", "rate"), [(np.zeros(4000), 8000), (np.ones(1), 48000), (np.ones(30), 16000)])
def test_odd_sounds_are_painted_in_every_view(user, tmp_path, samples, rate):
    soundfile.write(tmp_path / "a.wav", samples / 2, rate)
    user.pane.choices.change(shown=frozenset({*PARTS, *VOICE_QUALITY, "slice"}), curves=frozenset({1}))
    user.drop(tmp_path / "a.wav")
    for kind in SLICES:
        user.pane.single.slice.kind.setCurrentText(kind)
        user.press(Key.Key_I, CTRL)
        assert len(user.pane.single.slice.canvas.plots) == 1
    assert len(user.view.plots) == 15


def test_selecting_and_zooming_as_in_praat(user, sound):
    view = user.view
    user.drag(0.6, 0.4)
    assert view.selection == pytest.approx((0.4, 0.6), abs=0.003)
    assert "over 0.4" in user.pane.single.slice.caption.text().replace("0.399", "0.4")
    user.drag(0.6, 0.8)  # by its edge
    assert view.selection == pytest.approx((0.4, 0.8), abs=0.003)
    user.press(Key.Key_N, CTRL)
    assert view.span == pytest.approx(view.selection)
    user.press(Key.Key_I, CTRL)
    assert view.span == pytest.approx((0.5, 0.7), abs=0.003)
    assert view.lanes[1].panel.layers[0].x == pytest.approx(view.span, abs=0.003)
    user.press(Key.Key_O, CTRL)
    assert view.span == pytest.approx((0.4, 0.8), abs=0.003)
    user.press(Key.Key_A, CTRL)
    assert view.span == (0, 1)
    user.qtbot.mouseClick(view, LEFT, SHIFT, user.point(0.1))
    assert view.selection == pytest.approx((0.1, 0.8), abs=0.003)
    user.qtbot.mouseClick(view, LEFT, pos=user.point(0.3, lane=2))
    assert view.selection == (0.2, 0.45)


def test_the_wheel_zooms_around_the_pointer_and_pans(user, sound):
    user.turn_wheel(0.25, 1)
    assert user.view.span == pytest.approx((0.05, 0.85), abs=0.002)
    user.turn_wheel(0.25, -1, SHIFT)
    assert user.view.span == pytest.approx((0.13, 0.93), abs=0.002)
    user.pane.single.scroll_bar.setValue(0)
    assert user.view.span == pytest.approx((0, 0.8))


def test_the_pointer_reads_time_frequency_and_level(user, sound):
    user.drag(0.3, 0.3)
    time, _, hz, _, level, unit = user.pane.single.reading.text().split()
    assert (float(time), float(hz), unit) == (pytest.approx(0.3, abs=0.002), pytest.approx(2500, abs=30), "dB/Hz")
    assert -120 < float(level) < -40
    assert float(user.pane.single.slice.values["f0_hz"].text()[:-3]) == pytest.approx(120, abs=2)


def test_settings_show_at_once_and_are_remembered(user, sound):
    user.press(Key.Key_B)
    user.pick(user.pane.show_menu, "in colour")
    user.pick(user.pane.show_menu, "Periodic and aperiodic map")
    click(user.qtbot, user.pane, "Settings…")
    dialog = user.dialog()
    assert dialog.boxes["window_ms"].value() == 30
    dialog.boxes["low_hz"].setValue(6000)
    assert "100 Hz at least" in dialog.problem.text()
    dialog.boxes["high_hz"].setValue(8000)
    user.wait()
    panel = user.view.lanes[1].panel
    assert (panel.y.limits, panel.layers[0].colours) == ((6000, 8000), "viridis")
    assert [lane.name for lane in user.view.lanes] == ["waveform", "spectrogram", "tier", "map", "mfcc"]
    assert Choices(user.pane).display == user.pane.choices.display


def test_arrow_keys_step_through_the_tokens(user, corpus):
    user.press(Key.Key_Down)
    user.press(Key.Key_Right)
    assert user.session.selected == (user.window.corpus.tokens.listing.tokens[2],)
    for _ in range(3):
        user.press(Key.Key_Up)
    assert user.pane.single.inspection.token == user.window.corpus.tokens.listing.tokens[0]


def test_a_long_token_is_shown_whole_and_tracked_close_up(user, tmp_path):
    samples = np.zeros(1500 * 8000, np.float32)
    samples[900 * 8000 : 901 * 8000] = vowel(seconds=1, rate=8000)
    user.open(tmp_path / "q.h5", [(Token(speaker="q", rate=8000), samples)])
    image = user.view.lanes[1].panel.layers[0]
    assert np.interp(image.values.max(axis=0).argmax(), (0, image.values.shape[1]), image.x) == pytest.approx(
        900, abs=3
    )
    assert "60 s or less" in user.pane.single.reading.text()
    user.view.look_at(899, 3)
    user.wait()
    assert np.nanmedian(user.view.lanes[1].overlay.layers[0].y) == pytest.approx(120, abs=2)


def test_another_project_shows_its_own_sound(user, corpus, tmp_path):
    user.open(tmp_path / "q.h5", [(Token(speaker="q", rate=8000), vowel(seconds=3, rate=8000))])
    assert user.view.span == (0, 3)
    assert user.view.lanes[1].panel.y.limits == (0, 4000)


def test_endpoints_are_the_runs_and_dragged_ones_reach_the_study(user, corpus):
    session, token, usual = user.session, corpus[0], user.view.endpoints
    recipe = load_recipe("enhancement", {"features.under_peak_db": 15, "model.codewords": 2})
    session.change("", lambda project, _: run_study(project, recipe))
    user.wait()
    features, samples = session.run.outcomes[0].trained.features, session.project.read(token)
    detected = user.view.endpoints
    assert detected.seconds < usual.seconds
    assert user.view.selection.start == pytest.approx((detected.start + detected.end) / 2, abs=0.011)
    assert len(features.extract(samples, token.rate)) == round(detected.seconds / 0.01)

    user.drag(detected.end, detected.start + 0.1, lane=0)
    endpoints = session.project.token(token.id).endpoints
    assert endpoints == pytest.approx((detected.start, detected.start + 0.1))
    assert len(features.extract(samples, token.rate, endpoints)) == len(user.pane.single.inspection.speech) == 10
    session.undo.undo()
    user.wait()
    assert (session.project.token(token.id).endpoints, user.view.endpoints) == (None, detected)

    user.drag(0.2, 0.3)
    user.press(Key.Key_E)
    assert session.project.token(token.id).endpoints == user.view.selection
    user.pick(user.pane.edit.menu(), "Detect the endpoints")
    assert user.view.endpoints == detected


def test_a_selection_becomes_a_token_that_no_study_tests_against_its_whole(user, corpus, tmp_path):
    user.view.select(0.2, 0.3)
    user.press(Key.Key_T)
    user.dialog().fields["word"].setText("part ")
    user.dialog().accept()
    user.wait()
    project = user.session.project
    whole, part = project.tokens[0], project.tokens[-1]
    assert (part.speaker, part.word) == (whole.speaker, "part")
    assert np.array_equal(project.read(part), project.read(whole)[3200:4800])
    assert reused_audio([whole, part], {whole.id: "enrol", part.id: "test"}) == {part.id}
    speech, tokens = read_textgrid(user.export(user.pane.export, "as a TextGrid", tmp_path / "a.TextGrid"))
    assert (speech.intervals[1].start, speech.intervals[1].end) == user.view.endpoints
    assert tokens.intervals[1] == Interval(0.2, pytest.approx(0.3), "part")
    grid = parselmouth.read(str(user.export(user.pane.export, "boundaries", tmp_path / "b.TextGrid")))
    assert parselmouth.praat.call(grid, "Get label of interval", 2, 2) == "part"
    user.session.undo.undo()
    user.wait()
    assert project.tokens == corpus


def test_a_token_from_a_loose_file_asks_for_a_project(user, sound, tmp_path):
    user.view.select(0.2, 0.45)
    user.press(Key.Key_T)
    user.dialog().accept()
    user.wait()
    choose_file(user.qtbot, user.pane, tmp_path / "new.h5")
    user.wait()
    (token,) = user.session.tokens
    assert (token.word, token.start_s, token.source) == ("<i>aː", 0.2, str(tmp_path / "a.wav"))
    assert user.view.seconds == 1


def test_exports(user, sound, tmp_path, failures):
    pane = user.pane
    user.view.select(0.25, 0.5)
    saved = read_sound(user.export(pane.export, "as WAV", tmp_path / "part.wav"))
    assert np.array_equal(saved.samples, sound[12000:24000])
    for button, name, start in ((pane.export, "a.pdf", b"%PDF"), (pane.single.slice.export, "a.png", b"\x89PNG")):
        assert user.export(button, "Save figure", tmp_path / name).read_bytes().startswith(start)
    assert "&lt;i&gt;aː" in user.export(pane.export, "Save figure", tmp_path / "a.svg").read_text("utf-8")
    with user.export(pane.single.slice.export, "Save numbers", tmp_path / "a.csv").open(encoding="utf-8-sig") as file:
        peaks = [float(row["x"]) for row in csv.DictReader(file) if row["series"] == "Peaks"]
    assert peaks[:3] == pytest.approx([700, 1220, 2600], abs=45)
    assert len(user.export(pane.export, "tracks in view", tmp_path / "b.csv").read_text().splitlines()) == 101


def test_several_tokens_are_compared(user, corpus):
    page, pair = user.pane.several, (corpus[0], corpus[-1])
    user.session.select(corpus)
    user.wait()
    assert [panel.title for panel in page.canvas.chart.panels] == sorted(user.session.project.speakers)
    page.by.setCurrentText("token")
    user.qtbot.keyClick(page.canvas, Key.Key_Down)
    user.wait()
    assert "tokens 13–24 of 24" in page.caption.text()
    user.session.select(pair)
    for kind, panels in zip(COMPARISONS, (2, 1, 1, 2, 6), strict=True):
        page.kind.setCurrentText(kind)
        user.wait()
        assert len(page.canvas.plots) == panels
    assert isinstance(page.chart().panels[2].layers[0], Image)
    page.canvas.double_clicked.emit(1)
    user.wait()
    assert user.view.isVisible()
    assert user.pane.single.inspection.token == pair[1]


def test_the_help_sheet_lists_the_keys(window):
    assert ("Inspect", "Ctrl+N", "Zoom to the selection") in window.key_rows()


@pytest.mark.microphone
def test_the_loudspeaker_plays_the_selection_under_a_moving_cursor(sound_server, user, sound):
    user.view.select(0.25, 0.75)
    places = []
    user.pane.listener.moved.connect(lambda *_: places.append(user.view.playing_s))
    with sound_server.listening() as heard:
        user.press(Key.Key_Tab)
        user.qtbot.waitUntil(lambda: user.pane.play.text() == "Play", timeout=30_000)
    assert np.array_equal(heard.samples, trimmed(sound[12000:36000]))
    assert 0.25 <= min(places) < max(places) <= 0.75
    assert user.view.playing_s is None


@pytest.mark.microphone
def test_escape_stops_playing(sound_server, user, tmp_path):
    soundfile.write(tmp_path / "a.wav", vowel(seconds=20), 16000)
    user.drop(tmp_path / "a.wav")
    with sound_server.listening() as heard:
        user.press(Key.Key_Tab)
        user.qtbot.waitUntil(lambda: (user.view.playing_s or 0) > 0.2, timeout=30_000)
        user.press(Key.Key_Escape)
    assert 0 < len(heard.samples) < 10 * RATE
    assert not sound_server.control("list", "short", "sink-inputs")
