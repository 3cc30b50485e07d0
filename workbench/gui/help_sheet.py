"""What the Help menu shows."""

from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING

from platformdirs import user_log_path
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QDialog, QMessageBox, QPlainTextEdit, QWidget

from workbench.gui.table_view import TableView
from workbench.gui.widgets import column
from workbench.report.tables import Table

if TYPE_CHECKING:
    from workbench.gui.window import Window


def log_path() -> Path:
    return user_log_path("speaker-workbench", appauthor=False, ensure_exists=True) / "workbench.log"


def _show(window: "Window", title: str, content: QWidget) -> None:
    dialog = QDialog(window)
    dialog.setWindowTitle(title)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setLayout(column(content))
    dialog.resize(720, 600)
    dialog.show()


def show_keys(window: "Window") -> None:
    def spelt(keys: str) -> str:
        return QKeySequence(keys).toString(QKeySequence.SequenceFormat.NativeText)

    view = TableView(window.session)
    rows = [(place, spelt(keys), meaning) for place, keys, meaning in window.key_rows()]
    view.show_table(Table("keys", "Keys", ("where", "key", "what it does"), rows))
    _show(window, "Keys", view)


def show_log(window: "Window") -> None:
    path = log_path()
    text = QPlainTextEdit(readOnly=True)
    text.setPlainText(f"{path}\n\n{path.read_text('utf-8', 'replace') if path.exists() else 'Nothing has gone wrong.'}")
    _show(window, "Log", text)


def show_about(window: "Window") -> None:
    text = (
        f"Speaker Workbench {version('speaker-workbench')}, under the MIT licence.\n\n"
        "After Fangxin Chen, Speaker Information Enhancement (1997), and Espy-Wilson, Manocha and Vishnubhotla, "
        "A New Set of Features for Text-Independent Speaker Identification (2006)."
    )
    QMessageBox(QMessageBox.Icon.NoIcon, "About", text, parent=window).open()
