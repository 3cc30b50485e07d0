"""The button that saves or copies the chart or table beside it."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QDoubleSpinBox, QFormLayout, QMenu, QPushButton

from workbench.core.progress import Progress
from workbench.core.text import to_file_name
from workbench.gui.session import Session
from workbench.gui.widgets import ask_to_save
from workbench.report.charts import FIGURE_FORMATS, Chart
from workbench.report.table_files import TABLE_FORMATS, as_clipboard_text, save_table
from workbench.report.tables import Table


class SizeDialog(QDialog):
    def __init__(self, parent: QPushButton, size_cm: tuple[float, float]) -> None:
        super().__init__(parent)
        self.setWindowTitle("Size of the figure")
        form = QFormLayout(self)
        self.boxes = [QDoubleSpinBox(suffix=" cm", decimals=1, minimum=4, maximum=60, value=side) for side in size_cm]
        for name, box in zip(("&Width", "&Height"), self.boxes, strict=True):
            form.addRow(name, box)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        form.addRow(buttons)
        self.finished.connect(self.deleteLater)

    def size_cm(self) -> tuple[float, float]:
        return self.boxes[0].value(), self.boxes[1].value()


class ExportButton(QPushButton):
    """`content` gives what is on show at the moment of asking."""

    def __init__(self, session: Session, content: Callable[[], Chart | Table | None], *, figure: bool = True) -> None:
        super().__init__("Export")
        self._session, self._content = session, content
        menu = QMenu(self)
        if figure:
            menu.addAction("Save &figure…", self.save_figure)
        menu.addAction("Save &numbers…" if figure else "Save &table…", self.save_numbers)
        menu.addAction("&Copy numbers" if figure else "&Copy table", self.copy_numbers)
        self.setMenu(menu)

    def save_figure(self) -> None:
        chart = self._content()
        if not isinstance(chart, Chart):
            return

        def sized() -> None:
            size_cm = dialog.size_cm()

            def write(path: Path) -> None:
                from workbench.report.figures import save_chart  # matplotlib takes long to import

                save_chart(chart, path, size_cm)

            self._save(chart.name, FIGURE_FORMATS, write)

        dialog = SizeDialog(self, chart.size_cm)
        dialog.accepted.connect(sized)
        dialog.open()

    def save_numbers(self) -> None:
        if content := self._content():
            self._save(content.name, TABLE_FORMATS, lambda path: save_table(_numbers(content), path))

    def copy_numbers(self) -> None:
        def copy(text: str) -> None:
            QGuiApplication.clipboard().setText(text)
            self._session.message.emit("Copied")

        if content := self._content():
            self._session.jobs.start("", lambda _: as_clipboard_text(_numbers(content)), copy)

    def _save(self, name: str, formats: dict[str, str], write: Callable[[Path], None]) -> None:
        def start(path: Path) -> None:
            def work(_: Progress) -> str:
                write(path)
                return f"Saved {path}"

            self._session.jobs.start(f"Saving {path.name}", work, self._session.message.emit)

        ask_to_save(self, "Export", to_file_name(name), formats, start)


def _numbers(content: Chart | Table) -> Table:
    return content.numbers() if isinstance(content, Chart) else content
