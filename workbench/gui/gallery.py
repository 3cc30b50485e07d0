"""A row of views of the chosen run, with the choices that each view takes."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QTabBar, QWidget

from workbench.gui.display import Display
from workbench.gui.pane import Pane
from workbench.gui.session import Session
from workbench.gui.widgets import STRETCH, Choice, column, holder, row, tooltip
from workbench.report.charts import Chart
from workbench.report.tables import Table
from workbench.study.evidence import all_groups
from workbench.study.record import Run


class Picker(NamedTuple):
    title: str
    options: Callable[[Run], Mapping[str, Any]]  # what is shown, and what it stands for
    hints: Mapping[str, str] = {}


class View(NamedTuple):
    title: str
    hint: str
    make: Callable[..., Chart | Table] | None  # given the run and each picker's value; None for a view of its own
    pickers: Sequence[Picker] = ()
    applies: Callable[[Run], object] = lambda _: True


GROUP = Picker("Who", lambda run: {group.name: group for group in all_groups(run.design)})


class Gallery(QWidget):
    view_changed = Signal()

    def __init__(self, session: Session, views: Sequence[View]) -> None:
        super().__init__()
        self._session, self._views = session, views
        self._options: dict[str, Mapping[str, Any]] = defaultdict(dict)
        self._speaker = ""
        self.tabs = QTabBar(expanding=False, drawBase=False, documentMode=True)
        for view in views:
            self.tabs.setTabToolTip(self.tabs.addTab(view.title), tooltip(view.hint))
        self.tabs.currentChanged.connect(self._show)
        self._pickers = {picker.title: picker for view in views for picker in view.pickers}
        self.choices = {
            title: Choice(title, self._pick_group if title == GROUP.title else self._show) for title in self._pickers
        }
        self._boxes = {title: holder(row(title, choice)) for title, choice in self.choices.items()}
        self.display = Display(session)
        self.setLayout(column(self.tabs, row(*self._boxes.values(), STRETCH), self.display))
        self.layout().setContentsMargins(0, 0, 0, 0)  # type: ignore[union-attr]
        session.selection_changed.connect(self._follow_speaker)

    @property
    def view(self) -> View:
        return self._views[self.tabs.currentIndex()]

    def value(self, picker: Picker) -> Any:
        return self._options[picker.title].get(self.choices[picker.title].currentText())

    def show_view(self, title: str) -> None:
        self.tabs.setCurrentIndex([view.title for view in self._views].index(title))

    def show_run(self, run: Run) -> None:
        for title, picker in self._pickers.items():
            self._options[title] = picker.options(run)
            self.choices[title].fill(self._options[title])
            for place, name in enumerate(self._options[title] if picker.hints else ()):
                self.choices[title].setItemData(place, tooltip(picker.hints.get(name, "")), Qt.ItemDataRole.ToolTipRole)
        with QSignalBlocker(self.tabs):
            for place, view in enumerate(self._views):
                if (applies := bool(view.applies(run))) != self.tabs.isTabVisible(place):  # else Qt leaves a gap
                    self.tabs.setTabVisible(place, applies)
            if not self.view.applies(run):
                self.tabs.setCurrentIndex(0)
        self._show()

    def _pick_group(self) -> None:
        group, run = self.value(GROUP), self._session.run
        if run and len(group.members) == 1:
            self._session.select(speaker=run.design.speakers[group.members[0]])
        self._show()

    def _follow_speaker(self) -> None:
        speaker, choice = self._session.speaker, self.choices[GROUP.title]
        if speaker != self._speaker and self.isVisible() and (place := choice.findText(f"speaker {speaker}")) >= 0:
            self._speaker = speaker
            with QSignalBlocker(choice):
                choice.setCurrentIndex(place)
            if GROUP in self.view.pickers:
                self._show()

    def _show(self) -> None:
        view, run = self.view, self._session.run
        for title, box in self._boxes.items():
            box.setVisible(self._pickers[title] in view.pickers)
        self.display.setVisible(view.make is not None)
        if run and (make := view.make):
            values = [self.value(picker) for picker in view.pickers]
            if None in values:
                self.display.present("This run has nothing to show here.")
            else:
                self.display.compute(lambda _: make(run, *values))
        self.view_changed.emit()


def advise_to_begin(pane: Pane) -> bool:
    """If there are no tokens, say how to get some."""
    session = pane.session
    if session.tokens:
        return False
    pane.show_advice(
        "Import recordings, or drop files, a folder or a manifest here. The Record pane makes new ones.\n"
        "To look around first, File ▸ Open the demo makes synthetic voices and studies them.",
        "Import…",
        lambda: session.command_requested.emit("import"),
    )
    return True


def advise_to_run(pane: Pane) -> None:
    """For a pane that has no run to show."""
    session = pane.session
    if session.saving:
        pane.show_advice("Working. The progress is shown at the foot of the window.")
    elif not advise_to_begin(pane):
        pane.show_advice(
            "No study has been run yet. Its settings are in the Models pane.",
            "Run study",
            lambda: session.command_requested.emit("run"),
        )


class GalleryPane(Pane):
    """A pane that shows a gallery of the chosen run, or says how to get a run."""

    def __init__(self, session: Session, views: Sequence[View]) -> None:
        super().__init__(session)
        self.gallery = Gallery(session, views)
        self._shown: Run | None = None
        self.watch(session.run_changed, session.tokens_changed, session.saving_changed)

    def refresh(self) -> None:
        run = self.session.run
        if not run:
            advise_to_run(self)
        elif run is not self._shown:
            self.show_run(run)
        self._shown = run

    def show_run(self, run: Run) -> None:
        self.show_body()
        self.gallery.show_run(run)
