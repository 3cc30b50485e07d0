"""Choosing files, seeing their labels, and importing them."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFormLayout, QLineEdit, QPushButton, QWidget

from workbench.core.progress import Progress
from workbench.core.text import some
from workbench.corpus.folders import SOUND_SUFFIXES
from workbench.corpus.labels import valid_text
from workbench.corpus.loading import Reading
from workbench.corpus.sources import LISTING_SUFFIXES, Found
from workbench.gui.importing.options import ReadingOptions
from workbench.gui.importing.preview import Preview, make_preview, remarks_table
from workbench.gui.importing.report import RemarksView, ReportDialog
from workbench.gui.session import Session
from workbench.gui.table_view import TableView
from workbench.gui.widgets import ask_for_files, ask_for_folder, button, column, label, row
from workbench.report.tables import Table
from workbench.store.importing import ImportReport, import_found
from workbench.store.project import Project

FILE_FILTER = f"Sounds and manifests ({' '.join(f'*{end}' for end in (*SOUND_SUFFIXES, *LISTING_SUFFIXES))})"
PATTERN_HELP = "{speaker}, {word}, {session}, {sex}, {role} or a name of your own reads a label; * passes over text."
TYPING_MS = 250


def start_import(session: Session, parent: QWidget, found: Found, reading: Reading) -> None:
    def work(project: Project, progress: Progress) -> tuple[ImportReport, list[Table]]:
        report = import_found(project, found, reading=reading, progress=progress)
        tables = [
            remarks_table("skipped", "Skipped", report.skipped),
            remarks_table("warnings", "Imported with a warning", report.warnings),
        ]
        return report, [table for table in tables if table.rows]

    def done(result: tuple[ImportReport, list[Table]]) -> None:
        report, tables = result
        session.message.emit(report.summary())
        if tables:
            ReportDialog(session, parent, report.summary(), tables).show()

    session.change("Importing", work, done)


class ImportDialog(QDialog):
    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Import")
        self.setAcceptDrops(True)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._session, self._window = session, parent
        self._sources: list[Path] = []
        self._pattern_is_users = False
        self.preview: Preview | None = None
        self._typing = QTimer(self, singleShot=True, interval=TYPING_MS)
        self._typing.timeout.connect(self._look)
        self.chosen = QLineEdit(readOnly=True, placeholderText="Drop sound files, folders or a manifest here")
        self.chosen.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.pattern = QLineEdit(placeholderText="Such as {speaker}/{word}_{take}.wav; not needed with a manifest")
        self.pattern.textEdited.connect(self._pattern_typed)
        self.speaker = QLineEdit(placeholderText="For sounds whose speaker is not given otherwise")
        self.speaker.textEdited.connect(self._typed)
        self.options = ReadingOptions()
        self.sounds, self.skipped = TableView(session), RemarksView(session)
        self._lay_out()
        self._wait("Nothing is written until you press Import.")

    def _lay_out(self) -> None:
        add_files = button("Add &files…", lambda: ask_for_files(self, "Import", FILE_FILTER, self.add, several=True))
        add_folder = button("Add f&older…", lambda: ask_for_folder(self, "Import", lambda path: self.add([path])))
        form = QFormLayout()
        form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        form.addRow("From", row(self.chosen, add_files, add_folder, button("C&lear", self.clear)))
        form.addRow("&Pattern", self.pattern)
        form.addRow("", label(PATTERN_HELP))
        form.addRow("&Speaker", self.speaker)
        form.addRow("Channel", self.options.channel_row)
        form.addRow("Tokens", self.options.cut_row)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.go = buttons.addButton("&Import", QDialogButtonBox.ButtonRole.AcceptRole)
        buttons.accepted.connect(self._import)
        buttons.rejected.connect(self.reject)
        layout = column(form, self.sounds, self.skipped, buttons)
        layout.setStretch(1, 3)
        layout.setStretch(2, 2)
        self.setLayout(layout)
        for other in self.findChildren(QPushButton):
            other.setAutoDefault(False)
        self.go.setDefault(True)
        self.resize(900, 620)

    def add(self, paths: Sequence[Path]) -> None:
        self._sources = list(dict.fromkeys([*self._sources, *paths]))
        self.chosen.setText(valid_text(some([path.name for path in self._sources])))
        self._look()

    def clear(self) -> None:
        self._sources, self._pattern_is_users = [], False
        self.pattern.clear()
        self.add([])

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(any(url.isLocalFile() for url in event.mimeData().urls()))

    def dropEvent(self, event: QDropEvent) -> None:
        self.add([Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()])

    def done(self, result: int) -> None:
        self._typing.stop()
        self._session.jobs.cancel(id(self))
        super().done(result)

    def _pattern_typed(self) -> None:
        self._pattern_is_users = True
        self._typed()

    def _typed(self) -> None:
        self._session.jobs.cancel(id(self))
        self.go.setEnabled(False)
        self._typing.start()

    def _look(self) -> None:
        if not self._sources:
            self._session.jobs.cancel(id(self))
            self._wait("Nothing is written until you press Import.")
            return
        sources, speaker = list(self._sources), self.speaker.text()
        pattern = self.pattern.text().strip() if self._pattern_is_users else None
        self.go.setEnabled(False)
        self.sounds.title.setText("Looking for sounds…")
        self._session.jobs.start(
            "",
            lambda progress: make_preview(sources, pattern, speaker, progress),
            self._show,
            failed=self._wait,
            key=id(self),
        )

    def _wait(self, text: str) -> None:
        self.preview = None
        self.sounds.show_table(None)
        self.sounds.title.setText(text)
        self.skipped.hide()
        self.go.setEnabled(False)

    def _show(self, preview: Preview) -> None:
        self.preview = preview
        if not self._pattern_is_users:
            self.pattern.setText(preview.pattern)
        self.options.offer_tiers(preview.tier_names)
        self.sounds.show_table(preview.sounds)
        self.skipped.show_table(preview.skipped)
        self.skipped.setVisible(bool(preview.found.skipped))
        self.go.setEnabled(bool(preview.found.entries))

    def _import(self) -> None:
        if self.preview:
            start_import(self._session, self._window, self.preview.found, self.options.reading())
            self.accept()


def open_import_dialog(session: Session, parent: QWidget, paths: Sequence[Path] = ()) -> ImportDialog:
    dialog = ImportDialog(session, parent)
    dialog.add(paths)
    dialog.open()
    return dialog
