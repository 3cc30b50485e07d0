"""The chosen run at work on new recordings, on false claims and through other channels."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtWidgets import QTabWidget

from workbench.corpus.folders import SOUND_SUFFIXES
from workbench.gui.gallery import advise_to_begin, advise_to_run
from workbench.gui.identify.channel import ChannelTab
from workbench.gui.identify.verification import VerificationTab
from workbench.gui.identify.who import WhoTab
from workbench.gui.pane import Pane
from workbench.gui.session import Session
from workbench.gui.widgets import column
from workbench.study.recipe import load_recipe
from workbench.study.record import Run


class IdentifyPane(Pane):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.who, self.verification, self.channel = WhoTab(session), VerificationTab(session), ChannelTab(session)
        self.tabs = QTabWidget(documentMode=True)
        self.tabs.addTab(self.who, "Who is speaking?")
        self.tabs.addTab(self.verification, "Verification")
        self.tabs.addTab(self.channel, "Channel check")
        self.body.setLayout(column(self.tabs))
        self._shown: Run | None = None
        self.watch(session.run_changed, session.tokens_changed, session.saving_changed)
        session.project_closing.connect(self.who.forget)

    def refresh(self) -> None:
        session, run = self.session, self.session.run
        if run is not self._shown:
            self._shown = run
            for tab in (self.who, self.verification, self.channel):
                tab.show_run(run)
        if run:
            self.show_body()
        elif session.saving:
            advise_to_run(self)
        elif not advise_to_begin(self):
            self.show_advice(
                "To say who is speaking, the workbench first learns the voices. That takes about a minute.",
                "Learn the voices",
                lambda: session.run_recipe(load_recipe("best")),
            )

    def take_files(self, paths: Sequence[Path]) -> bool:
        if not (self.session.run and all(path.suffix.lower() in SOUND_SUFFIXES for path in paths)):
            return False
        self.tabs.setCurrentWidget(self.who)
        self.who.ask_about_files(paths)
        return True

    def shut_down(self) -> None:
        self.who.speak.cancel()
