"""The Record pane: a whole sitting from the keyboard."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QGuiApplication, QHideEvent, QKeyEvent, QShowEvent
from PySide6.QtWidgets import QAbstractButton, QComboBox, QTabWidget

from workbench.audio.capture import ZEROS_MESSAGE
from workbench.gui.keys import Key, KeyBinder
from workbench.gui.pane import Pane
from workbench.gui.record.badge import Badge
from workbench.gui.record.cues import cue_for
from workbench.gui.record.device_bar import DeviceBar
from workbench.gui.record.listener import Listener
from workbench.gui.record.live import LiveView
from workbench.gui.record.prompter import FREE, Prompter
from workbench.gui.record.review_bar import ReviewBar
from workbench.gui.record.sitting_bar import SittingBar
from workbench.gui.record.stage import Stage
from workbench.gui.record.tables import Coverage, PromptList
from workbench.gui.session import Session
from workbench.gui.widgets import button, column, label, row
from workbench.report.palette import COLOURS

_NOTE_STYLE = "QLabel {{ background: {}; padding: 0 6px; }}"


class RecordPane(Pane):
    KEYS = (
        Key("Space", "Start or stop", "start_or_stop"),
        Key("Esc", "Pause; when paused, leave the full screen", "pause"),
        Key("Left", "Previous prompt", "previous"),
        Key("Up", "Previous prompt", "previous"),
        Key("Right", "Next prompt", "next"),
        Key("Down", "Next prompt", "next"),
        Key("M", "Next prompt that is missing a good take", "next_missing"),
        Key("L", "Listen to the take", "listen"),
        Key("V", "Next version of the take", "next_version"),
        Key("K", "Keep this version", "keep"),
        Key("R", "Retake", "retake"),
        Key("F", "Show the prompts on the full screen", "toggle_full_screen"),
    )

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.listener = Listener(self)
        self.prompter = Prompter(session, self.listener)
        self.devices = DeviceBar(self.listener, session.jobs)
        self.choices = SittingBar(self.prompter)
        self.stage, self.full_screen = Stage(), Stage(self)
        self.full_screen.setWindowFlag(Qt.WindowType.Window)
        self.full_screen.setWindowTitle("Prompts")
        self.prompts, self.review = PromptList(self.prompter), ReviewBar(self.prompter)
        self.live, self.coverage = LiveView(self.prompter), Coverage(self.prompter)
        self.badge = Badge(self.listener, self)
        self.note = label(wrap=True)
        self.start_button = button("Start", self.start_or_stop, "Space")
        self.views = QTabWidget(documentMode=True)
        self._scanned = self._only_zeros = False
        self._bad_news = ""
        self._lay_out()
        self._connect()

    def _lay_out(self) -> None:
        self.note.setMinimumHeight(2 * self.fontMetrics().lineSpacing() + 4)
        self.views.setMinimumHeight(80)  # so that the pane fits 1920×1080 at 200%
        self.views.addTab(self.live, "Signal")
        self.views.addTab(self.coverage, "What is missing")
        transport = row(self.start_button, button("Full screen", self.toggle_full_screen, "F"), self.review)
        transport.setStretch(2, 1)
        layout = column(self.devices, self.choices, row(self.stage, self.prompts), transport, self.note, self.views)
        layout.setStretch(2, 1)
        layout.setStretch(5, 1)
        self.views.currentChanged.connect(lambda index: layout.setStretch(5, 3 if index else 1))
        self.body.setLayout(layout)
        # A click must not take the keys away from the sitting.
        buttons, lists = self.body.findChildren(QAbstractButton), self.body.findChildren(QComboBox)
        for control, used in [*((b, b.pressed) for b in buttons), *((c, c.activated) for c in lists)]:
            control.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            used.connect(lambda *_, control=control: control.hasFocus() or self.stage.setFocus())

    def _connect(self) -> None:
        session, prompter = self.session, self.prompter
        for stage in (self.stage, self.full_screen):
            KeyBinder(stage, self.KEYS, self)
            stage.installEventFilter(self)
        for source in (prompter, self.devices, self.review):
            source.told.connect(self.tell)
        self.listener.failed.connect(self._microphone_failed)
        self.listener.changed.connect(self._show_cue)
        self.listener.ticked.connect(self._tick)
        prompter.changed.connect(self._show_cue)
        self.devices.quiet_wanted.connect(prompter.pause)
        self.prompts.pressed.connect(lambda: self.stage.setFocus())
        self.choices.chosen.connect(self._sitting_chosen)
        session.project_closing.connect(self.shut_down)
        session.selection_changed.connect(self._follow_selection)
        self.watch(session.project_changed, session.tokens_changed)

    def refresh(self) -> None:
        project = self.session.project
        self.choices.refresh()
        if not project:
            text = "Recordings are kept in a project. Make one, or open one that you have."
            self.show_advice(text, "New project…", lambda: self.session.with_project(self.choices.add_speaker))
        elif project.read_only:
            self.show_advice("This project is open read-only, so nothing can be recorded into it.")
        elif not self.prompter.sitting:
            self.listener.close()
            self.show_advice("Add the first speaker to begin recording.", "Add a speaker…", self.choices.add_speaker)
        else:
            self.show_body()
            self.coverage.refresh()
            if not self._scanned:
                self._scanned = True
                self.devices.rescan()
        if self.focusProxy() is not (first := self.next_button if self.body.isHidden() else self.stage):
            self.setFocusProxy(first)
            self.setFocus()

    def tell(self, message: str, bad: bool) -> None:
        self.note.setText(message)
        self._bad_news = message if bad else ""
        self._show_cue()
        self.note.setStyleSheet(_NOTE_STYLE.format(f"#50{COLOURS[5][1:]}" if bad else "transparent"))

    def start_or_stop(self) -> None:
        if self.prompter.running:
            self.prompter.stop()
        else:
            self.prompter.start()

    def pause(self) -> None:
        if not self.prompter.running and self.review.player.position_s is None:
            self.full_screen.hide()
        self.review.silence()
        self.prompter.pause()

    def previous(self) -> None:
        self._step(-1)

    def next(self) -> None:
        self._step(1)

    def next_missing(self) -> None:
        if self.prompter.sitting and (missing := self.prompter.sitting.missing):
            later = [index for index in missing if self.prompter.index is not None and index > self.prompter.index]
            self.prompter.move_to((later or missing)[0])

    def listen(self) -> None:
        self.review.listen()

    def next_version(self) -> None:
        self.review.next_version()

    def keep(self) -> None:
        self.review.keep()

    def retake(self) -> None:
        self.review.retake()

    def toggle_full_screen(self) -> None:
        """On another screen if there is one, so that the operator still sees the pane."""
        if self.full_screen.isVisible():
            self.full_screen.hide()
            return
        screen = next((screen for screen in QGuiApplication.screens() if screen is not self.screen()), self.screen())
        self.full_screen.setGeometry(screen.geometry())
        self.full_screen.showFullScreen()
        self.full_screen.activateWindow()

    def shut_down(self) -> None:
        self.review.silence()
        self.listener.close()
        self.full_screen.hide()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.setFocus()

    def hideEvent(self, event: QHideEvent) -> None:
        """Prompts that nobody can see are not asked. A free recording goes on, under the badge."""
        if self.full_screen.isVisible() or (self.prompter.mode == FREE and self.prompter.go):
            return
        self.prompter.pause()
        if self.window().isMinimized():
            self.listener.close()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """A key that is held down must not start and stop take after take."""
        return isinstance(event, QKeyEvent) and event.isAutoRepeat() and event.key() in (Qt.Key.Key_Space, Qt.Key.Key_R)

    def _step(self, step: int) -> None:
        if sitting := self.prompter.sitting:
            self.prompter.move_to((len(sitting.slots) if self.prompter.index is None else self.prompter.index) + step)

    def _follow_selection(self) -> None:
        """A glance at another speaker, in mid-sitting or from another pane, must not change who is recorded."""
        if self.isVisible() and self.session.speaker and not self.listener.microphone:
            self.choices.choose_speaker(self.session.speaker)

    def _sitting_chosen(self) -> None:
        self.tell(self.devices.problem, bool(self.devices.problem))
        self.coverage.refresh()

    def _microphone_failed(self, message: str) -> None:
        self.tell(f"{message} What was captured is kept." if self.prompter.checking else message, True)
        if not self.isVisible() or self.full_screen.isActiveWindow():
            self.full_screen.hide()
            self.session.pane_requested.emit("Record")

    def _tick(self) -> None:
        if self.listener.only_zeros != self._only_zeros:
            self._only_zeros = self.listener.only_zeros
            if self._only_zeros or self.note.text() == ZEROS_MESSAGE:
                self.tell(ZEROS_MESSAGE if self._only_zeros else "", self._only_zeros)
        if self.prompter.mode == FREE:
            self._show_cue()

    def _show_cue(self) -> None:
        cue = cue_for(self.prompter)
        self.stage.show_cue(cue)
        self.full_screen.show_cue(cue._replace(progress=self._bad_news or cue.progress))
        self.start_button.setText("Stop" if self.prompter.running else "Start")
        self.start_button.setEnabled(self.prompter.running or bool(self.prompter.slot) or self.prompter.mode == FREE)
