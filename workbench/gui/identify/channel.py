"""The channel check of the chosen run."""

import re

from PySide6.QtWidgets import QLineEdit, QWidget

from workbench.core.progress import Progress
from workbench.gui.display import Display
from workbench.gui.session import Session
from workbench.gui.widgets import STRETCH, Choice, button, column, row, tooltip
from workbench.report.channel import channel_items
from workbench.report.charts import Chart
from workbench.report.tables import Table
from workbench.study.channel import NOISE_LEVELS_DB, check_channels
from workbench.study.record import Run

_INVITATION = (
    "With one microphone for each speaker, a system may be recognising the microphone.\n"
    "The check plays the test tokens through a telephone band, other microphones and noise, and scores them again."
)
_VIEWS = ("Table", "Errors", "Information")


class ChannelTab(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._run: Run | None = None
        self._items: list[Chart | Table] = []
        self.levels = QLineEdit(" ".join(f"{level:g}" for level in NOISE_LEVELS_DB))
        self.levels.setAccessibleName("Signal-to-noise ratios")
        self.levels.setToolTip(tooltip("Signal-to-noise ratios in dB, with spaces between."))
        self.levels.returnPressed.connect(self._check)
        self.view, self.display = Choice("View", self._show_view), Display(session, _INVITATION)
        controls = row(button("Run the check", self._check), "Noise (dB SNR)", self.levels, STRETCH, self.view)
        self.setLayout(column(controls, self.display))

    def show_run(self, run: Run | None) -> None:
        self._session.jobs.cancel(self)
        self._run = run
        self._say(_INVITATION)

    def _say(self, text: str) -> None:
        self.view.hide()
        self.display.present(text)

    def _check(self) -> None:
        project, run = self._session.project, self._run
        try:
            levels = [float(word.replace("−", "-")) for word in re.split(r"[\s,;]+", self.levels.text()) if word]
        except ValueError:
            self._say("Write the signal-to-noise ratios as numbers with spaces between, such as 30 20 10.")
            return
        if project and run:

            def check(progress: Progress) -> list[Chart | Table]:
                return channel_items(run, check_channels(project, run, levels, progress=progress))

            self._session.jobs.start("Checking channels", check, self._show, failed=self._say, key=self)

    def _show(self, items: list[Chart | Table]) -> None:
        self._items = items
        self.view.fill(_VIEWS[: len(items)], self.view.currentText() or "Errors")
        self.view.show()
        self._show_view()

    def _show_view(self) -> None:
        self.display.present(self._items[self.view.currentIndex()])
