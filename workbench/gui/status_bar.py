"""The foot of the window: running jobs with their progress, and whether all is saved."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar, QStatusBar, QWidget

from workbench.gui.jobs import Job
from workbench.gui.session import Session
from workbench.gui.widgets import STRETCH, button, label, row

_STEPS = 1000
_MOST_SHOWN = 2


class JobView(QWidget):
    def __init__(self, job: Job) -> None:
        super().__init__()
        self.job = job
        self.text, self.bar = label(), QProgressBar(textVisible=False)
        self.bar.setFixedSize(140, 12)
        self.cancel = button("Cancel", job.cancel)
        self.cancel.setFixedSize(self.cancel.sizeHint())
        layout = row(STRETCH, self.text, self.bar, self.cancel)
        layout.setContentsMargins(4, 0, 4, 0)
        self.setLayout(layout)

    def poll(self) -> None:
        progress = self.job.progress
        title = self.job.title
        stage = progress.description.removeprefix(f"{title.rpartition(' ')[2]}: ")  # not “Running best: best: …”
        text = ": ".join(dict.fromkeys(filter(None, (title, stage))))
        if (left := progress.seconds_left) and left >= 1:
            text += f", {left:.0f} s left" if left < 90 else f", {left / 60:.0f} min left"
        self.text.setText(text)
        self.bar.setMaximum(_STEPS if progress.total else 0)
        self.bar.setValue(int(_STEPS * progress.done / progress.total) if progress.total else 0)


class StatusBar(QStatusBar):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.views: dict[Job, JobView] = {}
        self.saved = label()
        self.addPermanentWidget(self.saved)
        self.setMinimumHeight(button("Cancel", lambda: None).sizeHint().height() + 6)
        self._timer = QTimer(self, interval=100)
        self._timer.timeout.connect(self._poll)
        session.jobs.changed.connect(self._poll)
        session.saving_changed.connect(self._poll)
        session.project_changed.connect(self._poll)
        session.message.connect(lambda text: self.showMessage(text, 10_000))

    def _poll(self) -> None:
        session = self._session
        jobs = [job for job in session.jobs.running if job.title and not job.progress.cancelled][:_MOST_SHOWN]
        for job in [job for job in self.views if job not in jobs]:
            self.removeWidget(self.views[job])
            self.views.pop(job).deleteLater()
        for job in jobs:
            if job not in self.views:
                self.views[job] = JobView(job)
                self.insertPermanentWidget(0, self.views[job])
            self.views[job].poll()
        if not jobs:
            self._timer.stop()
        elif not self._timer.isActive():
            self._timer.start()
        project = session.project
        self.saved.setText(
            "" if not project else "Read-only" if project.read_only else "Saving…" if session.saving else "Saved"
        )
