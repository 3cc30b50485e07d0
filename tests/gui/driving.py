"""Working the window as a user would."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractButton, QApplication, QFileDialog, QLineEdit


def settle(qtbot, session, timeout=240_000):
    """Wait until no job is running, nor any that their results set off."""
    QApplication.processEvents()
    qtbot.waitUntil(lambda: not session.jobs.running, timeout=timeout)
    QApplication.processEvents()


def open_project(qtbot, session, path):
    session.open(path, create=True)
    settle(qtbot, session)
    return session.project


def click(qtbot, parent, text):
    """Press the one visible button with this text."""
    (found,) = [b for b in parent.findChildren(QAbstractButton) if b.isVisible() and b.text().replace("&", "") == text]
    assert found.isEnabled()
    qtbot.mouseClick(found, Qt.MouseButton.LeftButton)


def choose_file(qtbot, parent, path):
    """Answer the open file dialog."""
    (dialog,) = [dialog for dialog in parent.window().findChildren(QFileDialog) if dialog.isVisible()]
    dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
    dialog.accept()
