"""The main window: the corpus on the left, the panes on the right, the jobs below."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from PySide6.QtCore import QByteArray, QSettings, QSize, Qt
from PySide6.QtGui import QAction, QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QMainWindow, QMenu, QMessageBox, QSplitter, QTabWidget

from workbench.gui import files
from workbench.gui.actions import COMMANDS, FILE
from workbench.gui.corpus.panel import CorpusPanel
from workbench.gui.errors.pane import ErrorsPane
from workbench.gui.identify.pane import IdentifyPane
from workbench.gui.information.pane import InformationPane
from workbench.gui.inspect.pane import InspectPane
from workbench.gui.models.pane import ModelsPane
from workbench.gui.pane import Pane
from workbench.gui.record.pane import RecordPane
from workbench.gui.record.recovery import recover_takes
from workbench.gui.run_picker import RunPicker
from workbench.gui.session import Session
from workbench.gui.status_bar import StatusBar
from workbench.gui.voices.pane import VoicesPane
from workbench.gui.widgets import column, holder, tell

_KINDS = (RecordPane, InspectPane, VoicesPane, ModelsPane, InformationPane, ErrorsPane, IdentifyPane)
PANES = tuple(kind.__name__.removesuffix("Pane") for kind in _KINDS)
_RECENT = 8
_SIZE, _FRAME = QSize(1280, 720), 40


class Window(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.session: Session = Session(self)
        self.panes: dict[str, Pane] = {}  # each is made when it is first wanted
        self.commands: dict[str, QAction] = {}
        self.corpus = CorpusPanel(self.session)
        self.tabs = QTabWidget(documentMode=True)
        for title in PANES:
            self.tabs.addTab(holder(column()), title)
        self.splitter = QSplitter()
        self.splitter.addWidget(self.corpus)
        self.splitter.addWidget(self.tabs)
        self.splitter.setStretchFactor(1, 1)
        self.setCentralWidget(self.splitter)
        self.setStatusBar(StatusBar(self.session))
        self.setAcceptDrops(True)
        self._build_menus()
        self._connect()
        self._restore_layout()
        self._project_changed()

    def pane(self, title: str) -> Pane:
        if title not in self.panes:
            self.panes[title] = _KINDS[PANES.index(title)](self.session)
            self.tabs.widget(PANES.index(title)).layout().addWidget(self.panes[title])  # type: ignore[union-attr]
            self.panes[title].show()
        return self.panes[title]

    def show_pane(self, title: str) -> Pane:
        self.tabs.setCurrentIndex(PANES.index(title))
        return self.pane(title)

    def run_study(self) -> None:
        self.pane("Models").run()  # type: ignore[attr-defined]

    def key_rows(self) -> Iterator[tuple[str, str, str]]:
        """Where, which key, and what it does."""
        for title, kind in zip(PANES, _KINDS, strict=True):
            yield from ((title, key.keys, key.meaning) for key in kind.KEYS)
        for action in self.commands.values():
            if not action.shortcut().isEmpty():
                yield "Window", action.shortcut().toString(), action.iconText().rstrip("…")

    def _build_menus(self) -> None:
        titles = (FILE, "&Edit", "&View", "&Study", "&Help")
        menus = {title: self.menuBar().addMenu(title) for title in titles}
        toolbar = self.addToolBar("Toolbar")
        toolbar.setMovable(False)
        toolbar.toggleViewAction().setVisible(False)
        for command in COMMANDS:
            if command.starts_group:
                menus[command.menu].addSeparator()
            action = self.commands[command.name] = menus[command.menu].addAction(command.text)
            action.setShortcut(command.keys)
            action.triggered.connect(lambda _=False, command=command: command.action(self))
            if command.on_toolbar:
                toolbar.addAction(action)
        for number, title in enumerate(PANES, 1):
            action = self.commands[title] = menus["&View"].addAction(title)
            action.setShortcut(f"Ctrl+{number}")
            action.triggered.connect(lambda _=False, title=title: self.show_pane(title).setFocus())
        self.corpus.editor.setTitle("&Corpus")
        self.menuBar().insertMenu(menus["&View"].menuAction(), self.corpus.editor)
        self.recent = QMenu("Open &recent", self)
        menus[FILE].insertMenu(self.commands["demo"], self.recent)
        toolbar.addSeparator()
        toolbar.addWidget(RunPicker(self.session))

    def _connect(self) -> None:
        session = self.session
        self.tabs.currentChanged.connect(lambda index: self.pane(PANES[index]))
        session.failed.connect(self._report)
        session.pane_requested.connect(self.show_pane)
        session.command_requested.connect(lambda name: self.commands[name].trigger())
        session.project_wanted.connect(lambda then: files.new_project(self, then))
        session.project_changed.connect(self._project_changed)
        session.project_changed.connect(lambda: recover_takes(session))
        for signal in (session.tokens_changed, session.run_changed, session.undo.indexChanged):
            signal.connect(self._enable_commands)

    def _report(self, message: str) -> None:
        if all(box.text() != message for box in self.findChildren(QMessageBox) if box.isVisible()):
            tell(self, message)

    def _enable_commands(self) -> None:
        for command in COMMANDS:
            self.commands[command.name].setEnabled(bool(command.enabled(self.session)))

    def _project_changed(self) -> None:
        project, settings = self.session.project, QSettings()
        recent: list[str] = settings.value("recent", [], list)  # type: ignore[assignment]
        if project:
            recent = list(dict.fromkeys([str(project.path.resolve()), *recent]))[:_RECENT]
            settings.setValue("recent", recent)
        self.recent.clear()
        for path in recent:
            self.recent.addAction(path.replace("&", "&&"), partial(self.session.open, Path(path)))
        self.recent.setEnabled(bool(recent))
        self.setWindowTitle(f"{project.path.name} – Speaker Workbench" if project else "Speaker Workbench")
        self._enable_commands()

    def _restore_layout(self) -> None:
        settings = QSettings()
        self.resize(_SIZE)
        if self.screen().availableSize().height() < _SIZE.height() + _FRAME:  # or the status bar is off the screen
            self.setWindowState(Qt.WindowState.WindowMaximized)
        self.splitter.setSizes([340, 940])
        for widget_state, key in ((self.restoreGeometry, "geometry"), (self.splitter.restoreState, "splitter")):
            if isinstance(saved := settings.value(key), QByteArray):
                widget_state(saved)
        title = str(settings.value("pane", ""))
        self.show_pane(title if title in PANES else "Models")

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(any(url.isLocalFile() for url in event.mimeData().urls()))

    def dropEvent(self, event: QDropEvent) -> None:
        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        on_pane = self.tabs.geometry().contains(self.splitter.mapFrom(self, event.position().toPoint()))
        if paths[0].suffix.lower() in (".h5", ".hdf5"):
            self.session.open(paths[0])
        elif on_pane and self.pane(PANES[self.tabs.currentIndex()]).take_files(paths):
            return
        elif on_pane and not self.session.project and len(paths) == 1 and self.pane("Inspect").take_files(paths):
            self.show_pane("Inspect")
        else:
            files.import_files(self, paths)

    def closeEvent(self, event: QCloseEvent) -> None:
        settings = QSettings()
        settings.setValue("geometry", self.saveGeometry())
        settings.setValue("splitter", self.splitter.saveState())
        settings.setValue("pane", PANES[self.tabs.currentIndex()])
        for pane in self.panes.values():
            pane.shut_down()
        self.hide()
        self.session.close()
