"""The corpus panel: speakers, tokens and problems, kept in step with the session."""

from dataclasses import replace

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QLineEdit, QPushButton, QSplitter

from workbench.core.progress import Progress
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
        self._reveal = self._checked = False
        self._lay_out()

        self.filter.textChanged.connect(self._list)
        self.speakers.picked.connect(self._speaker_picked)
        self.tokens.picked.connect(self._tokens_picked)
        self.tokens.doubleClicked.connect(lambda: session.pane_requested.emit("Inspect"))
        self.tokens.horizontalHeader().sortIndicatorChanged.connect(self._sort)
        self.problems.itemSelectionChanged.connect(self._problem_picked)
        session.project_closing.connect(self._forget_project)
        session.selection_changed.connect(self._follow_selection)
        self.watch(session.tokens_changed)

    def _lay_out(self) -> None:
        edit = QPushButton("Edit")
        edit.setMenu(self.editor)
        footer = row(self.count, self.show_all)
        footer.setStretch(0, 1)
        self.count.setMinimumWidth(1)
        self.count.setMinimumHeight(self.show_all.sizeHint().height())
        parts = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False)
        parts.addWidget(self.speakers)
        parts.addWidget(holder(column(row(self.filter, edit), self.tokens, footer, self.health)))
        parts.addWidget(self.problems)
        parts.setStretchFactor(1, 1)
        parts.setSizes([150, 360, 110])
        self.body.setLayout(layout := column(parts))
        layout.setContentsMargins(4, 4, 0, 0)

    def refresh(self) -> None:
        session, project = self.session, self.session.project
        if not project:
            self.show_advice("No project is open.", "Open a project…", lambda: session.command_requested.emit("open"))
            return
        if project.speakers:
            self.show_body()
        else:
            text = "No tokens yet. Drop sound files, a folder or a manifest here, or record some."
            self.show_advice(text, "Import…", lambda: session.command_requested.emit("import"))
        self._selected, self._checked = session.selected, False
        self._list()

    def _forget_project(self) -> None:
        """At once, since its ids will mean other tokens."""
        self._drop_filters()
        self.tokens.show_listing(Listing())
        self.problems.show_problems(())

    def clear_filters(self) -> None:
        self._drop_filters()
        self._list()

    def _drop_filters(self) -> None:
        with QSignalBlocker(self.filter), QSignalBlocker(self.problems):
            self.filter.clear()
            self.problems.clearSelection()
        self.speakers.choose(None)

    def _wanted(self) -> Query:
        problem = self.problems.chosen
        among = frozenset(problem.token_ids) if problem and problem.token_ids else None
        return replace(self._query, text=self.filter.text(), speaker=self.speakers.chosen, among=among)

    def _list(self) -> None:
        project, tokens = self.session.project, self.session.tokens
        speakers = list(project.speakers.values()) if project else []
        query = self._query = self._wanted()

        def work(_: Progress) -> tuple[Listing, list[tuple[Speaker, int]]]:
            return list_tokens(tokens, query), list_speakers(speakers, tokens)

        self.session.jobs.start("", work, lambda lists: self._show_lists(*lists), key=(self, "lists"))

    def _sort(self, number: int, order: Qt.SortOrder) -> None:
        columns = self.tokens.listing.columns
        if 0 <= number < len(columns):
            self._query = Query(sort_by=columns[number].name, descending=order == Qt.SortOrder.DescendingOrder)
        else:
            self._query = Query()
        self._list()

    def _show_lists(self, listing: Listing, speakers: list[tuple[Speaker, int]]) -> None:
        self.speakers.show_speakers(speakers)
        self.tokens.show_listing(listing)
        self.tokens.choose(self._selected, scroll=self._reveal)
        self._count()
        if self._reveal and self._hidden() and len(listing.tokens) < len(self.session.tokens):
            self.clear_filters()
        elif self._wanted() != self._query:  # the chosen speaker has gone
            self._list()
        else:
            self._reveal = False
            self._check_health()

    def _check_health(self) -> None:
        """After the lists, which matter more and would have to share the interpreter with it."""
        project, tokens = self.session.project, self.session.tokens
        if project and not self._checked:
            self._checked = True
            self.session.jobs.start("", lambda _: check(tokens, project.levels), self._show_problems, key=self)

    def _show_problems(self, problems: list[Problem]) -> None:
        self.problems.show_problems(problems)
        self.problems.setVisible(bool(problems))
        self.health.setText(counted(len(problems), "problem") if problems else "No problems found")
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
        session = self.session
        self.speakers.mark(session.speaker)
        if session.selected is not self._selected:
            self._selected = session.selected
            self.tokens.choose(self._selected, scroll=True)
            self._count()
            if self._hidden():  # or too new to be listed yet
                self._reveal = True
                self._list()
        if not self._selected and session.speaker and self.speakers.chosen not in (None, session.speaker):
            self.speakers.choose(session.speaker)
            self._list()

    def _hidden(self) -> bool:
        return bool(self._selected) and self._selected[0].id not in self.tokens.listing.rows
