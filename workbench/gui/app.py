"""Starting and ending the program with a window."""

import gc
import logging
import signal
import sys
import threading
from contextlib import suppress
from importlib.resources import files as package_files
from logging.handlers import RotatingFileHandler
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtGui import QIcon, QPixmap
from PySide6.QtWidgets import QApplication

from workbench.gui import files
from workbench.gui.help_sheet import log_path
from workbench.gui.jobs import explain
from workbench.gui.window import Window


def _collect_garbage() -> None:
    young, middle, old = gc.get_count()
    if young > 5000:
        gc.collect(2 if old > 100 else 1 if middle > 10 else 0)


def _prepare(application: QApplication) -> None:
    application.setOrganizationName("speaker-workbench")
    application.setApplicationName("Speaker Workbench")
    icon = QPixmap()
    icon.loadFromData((package_files("workbench") / "resources" / "icon.svg").read_bytes())
    application.setWindowIcon(QIcon(icon))
    # Painting calls into Python many times, and each call waits this long for a busy worker to yield.
    sys.setswitchinterval(0.00001)
    # Left to itself, the collector would destroy Qt objects on whichever thread happens to trigger it.
    gc.disable()
    collector = QTimer(application, interval=200)
    collector.timeout.connect(_collect_garbage)
    collector.start()


def start(application: QApplication) -> Window:
    _prepare(application)
    window = Window()
    window.show()
    gc.freeze()  # what start-up made lives to the end, so collections need not look at it
    return window


def start_log() -> None:
    with suppress(OSError):  # without a folder for it, the log goes to standard error
        log = RotatingFileHandler(log_path(), maxBytes=200_000, backupCount=1, encoding="utf-8", delay=True)
        logging.basicConfig(handlers=[log], format="%(asctime)s %(message)s")


def run_window(project: Path | None = None, *, demo: bool = False) -> int:
    application = QApplication(sys.argv[:1])
    start_log()
    window = start(application)
    sys.excepthook = lambda _kind, error, _trace: window.session.failed.emit(explain(error))
    threading.excepthook = lambda failure: window.session.failed.emit(explain(failure.exc_value))
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, lambda *_: QTimer.singleShot(0, application.quit))
    if demo:
        files.open_demo(window, project)
    elif project:
        window.session.open(project)
    return application.exec()
