"""The corpus panel: speakers, tokens and problems, kept in step with the session."""

from dataclasses import replace

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QLineEdit, QPushButton, QSplitter

from workbench.core.text import counted
from workbench.corpus.health import Problem, check
from workbench.corpus.tokens import Speaker, Token
from workbench.gui.corpus.editor import Editor
from workbench.gui.corpus.listing import Listing, Query, list_speakers, list_tokens
from workbench.gui.corpus.problem_list import ProblemList
from workbench.gui.corpus.speaker_list import SpeakerList
from workbench.gui.corpus.token_list import TokenList
from workbench.gui.pane import Pane
from workbench.gui.session import Session
from workbench.gui.widgets import button, column, heading, holder, label, row, tooltip

_FILTER_HELP = (
    "Shows the tokens that have every word in some label or in their file's name.\n"
    'To match a whole cell, name its column: session=1 role=test excluded=yes word="good day"'
)


class CorpusPanel(Pane):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.speakers, self.tokens, self.problems = SpeakerList(), TokenList(), ProblemList()
        self.editor = Editor(self, session, self.speakers, self.tokens)
        self.filter = QLineEdit(placeholderText="Filter: yes session=1", clearButtonEnabled=True)
        self.filter.setAccessibleName("Filter tokens")
        self.filter.setToolTip(tooltip(_FILTER_HELP))
        self.count, self.health = label(), heading()
        self.show_all = button("Show all", self.clear_filters)
        self._query = Query()
        self._selected: tuple[Token, ...] = ()
        self._reveal = False
        self._lay_out()

        self.filter.textChanged.connect(self._list)
        self.speakers.picked.connect(self._speaker_picked)
        self.tokens.picked.connect(self._tokens_picked)
        self.tokens.doubleClicked.connect(lambda: session.pane_requested.emit("Inspect"))
        self.tokens.horizontalHeader().sortIndicatorChanged.connect(self._sort)
        self.problems.itemSelectionChanged.connect(self._problem_picked)
        session.project_changed.connect(self.clear_filters)
        session.selection_changed.connect(self._follow_selection)
        self.watch(session.tokens_changed, session.project_changed)

    def _lay_out(self) -> None:
        edit = QPushButton("Edit")
        edit.setMenu(self.editor)
        footer = row(self.count, self.show_all)
        footer.setStretch(0, 1)
        self.count.setMinimumWidth(1)
        self.count.setMinimumHeight(self.show_all.sizeHint().height())
        parts = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False)
        parts.addWidget(self.speakers)
        parts.addWidget(holder(column(row(self.filter, edit), self.tokens, footer)))
        parts.addWidget(problems := holder(column(self.health, self.problems)))
        parts.setStretchFactor(1, 1)
        parts.setSizes([150, 340, 130])
        self._problem_part = problems
        self.body.setLayout(layout := column(parts))
        layout.setContentsMargins(4, 4, 0, 0)

    def refresh(self) -> None:
        session, project = self.session, self.session.project
        if not project:
            self.show_advice("No project is open.", "Open a project…", lambda: session.command_requested.emit("open"))
            return
        tokens, speakers = session.tokens, list(project.speakers.values())
        if speakers:
            self.show_body()
        else:
            text = "No tokens yet. Drop sound files, a folder or a manifest here, or record some."
            self.show_advice(text, "Import…", lambda: session.command_requested.emit("import"))
        self._list()
        session.jobs.start("", lambda _: list_speakers(speakers, tokens), self._show_speakers, key=(self, "speakers"))
        session.jobs.start("", lambda _: check(tokens, project.levels), self._show_problems, key=(self, "problems"))

    def clear_filters(self) -> None:
        with QSignalBlocker(self.filter), QSignalBlocker(self.problems):
            self.filter.clear()
            self.problems.clearSelection()
        self.speakers.choose(None)
        self._list()

    def _wanted(self) -> Query:
        problem = self.problems.chosen
        among = frozenset(problem.token_ids) if problem and problem.token_ids else None
        return replace(self._query, text=self.filter.text(), speaker=self.speakers.chosen, among=among)

    def _list(self) -> None:
        tokens = self.session.tokens
        query = self._query = self._wanted()
        self.session.jobs.start("", lambda _: list_tokens(tokens, query), self._show_tokens, key=(self, "tokens"))

    def _sort(self, number: int, order: Qt.SortOrder) -> None:
        columns = self.tokens.listing.columns
        if 0 <= number < len(columns):
            self._query = Query(sort_by=columns[number].name, descending=order == Qt.SortOrder.DescendingOrder)
        else:
            self._query = Query()
        self._list()

    def _show_tokens(self, listing: Listing) -> None:
        self.tokens.show_listing(listing)
        self.tokens.choose(self.session.selected, scroll=self._reveal)
        self._reveal = False
        self._count()

    def _show_speakers(self, speakers: list[tuple[Speaker, int]]) -> None:
        self.speakers.show_speakers(speakers)
        if self._wanted() != self._query:
            self._list()

    def _show_problems(self, problems: list[Problem]) -> None:
        self.problems.show_problems(problems)
        self.problems.setVisible(bool(problems))
        self.health.setText(counted(len(problems), "problem") if problems else "No problems found")
        self._problem_part.setMaximumHeight(self.maximumHeight() if problems else 2 * self.fontMetrics().height())
        if self._wanted() != self._query:
            self._list()

    def _count(self) -> None:
        shown, total, chosen = len(self.tokens.listing.tokens), len(self.session.tokens), len(self.tokens.chosen())
        text = ("" if shown == total else f"{shown:,} of ") + counted(total, "token")
        self.count.setText(text + (f", {chosen:,} chosen" if chosen else ""))
        self.show_all.setVisible(shown < total)
        self.editor.enable()

    def _speaker_picked(self) -> None:
        self.session.select(speaker=self.speakers.chosen or "")
        self._list()

    def _problem_picked(self) -> None:
        with QSignalBlocker(self.filter):
            self.filter.clear()
        self.speakers.choose(None)
        self._list()

    def _tokens_picked(self) -> None:
        self._selected = tuple(self.tokens.chosen())
        self.session.select(self._selected)
        self._count()

    def _follow_selection(self) -> None:
        """Show what another pane chose, dropping any filter that hides it."""
        session, before = self.session, self._selected
        self._selected = selected = session.selected
        self.speakers.mark(session.speaker)
        if selected is before:
            return
        if selected and {token.id for token in selected} <= {token.id for token in before}:
            self.tokens.choose(selected, scroll=len(selected) < len(before))  # the same tokens, edited or fewer
        elif selected and selected[0].id not in self.tokens.listing.rows:
            self._reveal = True
            self.clear_filters()
        else:
            self.tokens.choose(selected, scroll=True)
            if not selected and session.speaker and self.speakers.chosen not in (None, session.speaker):
                self.speakers.choose(session.speaker)
                self._list()
        self._count()
