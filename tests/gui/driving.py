"""Working the window as a user would."""

from PySide6.QtCore import QPointF, Qt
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
    QApplication.processEvents()  # what has just been shown is laid out
    (found,) = [b for b in parent.findChildren(QAbstractButton) if b.isVisible() and b.text().replace("&", "") == text]
    assert found.isEnabled()
    qtbot.mouseClick(found, Qt.MouseButton.LeftButton)


def choose_file(qtbot, parent, path):
    """Answer the open file dialog."""
    (dialog,) = [dialog for dialog in parent.window().findChildren(QFileDialog) if dialog.isVisible()]
    dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
    dialog.accept()


def place_in(chart_view, x, y):
    """Where a point of a chart's first panel is, in its viewport."""
    chart_view.grab()  # the view takes its range when it is painted
    return chart_view.canvas.mapFromScene(chart_view.plots[0].vb.mapViewToScene(QPointF(x, y)))
