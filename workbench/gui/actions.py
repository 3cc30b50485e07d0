"""The one table behind the menus, the toolbar, their keys and the help sheet."""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from workbench.gui import files, help_sheet

if TYPE_CHECKING:
    from workbench.gui.session import Session
    from workbench.gui.window import Window


class Command(NamedTuple):
    name: str
    menu: str
    text: str
    keys: str
    action: Callable[["Window"], object]
    enabled: Callable[["Session"], object] = lambda _: True
    on_toolbar: bool = False
    starts_group: bool = False


def _has_project(session: "Session") -> object:
    return session.project


def _has_tokens(session: "Session") -> object:
    return session.tokens


def _has_run(session: "Session") -> object:
    return session.run


FILE, EDIT, STUDY, HELP = "&File", "&Edit", "&Study", "&Help"
COMMANDS = (
    Command("new", FILE, "&New project…", "Ctrl+N", files.new_project, on_toolbar=True),
    Command("open", FILE, "&Open project…", "Ctrl+O", files.open_project, on_toolbar=True),
    Command("demo", FILE, "Open the &demo", "", files.open_demo),
    Command("import", FILE, "&Import…", "Ctrl+Shift+I", files.import_files, on_toolbar=True, starts_group=True),
    Command("measure", FILE, "&Measure files…", "Ctrl+Shift+M", files.measure_files),
    Command("save_as", FILE, "Save a copy &as…", "Ctrl+Shift+S", files.save_copy, _has_project, starts_group=True),
    Command("compact", FILE, "&Compact the project", "", files.compact, _has_project),
    Command("quit", FILE, "&Quit", "Ctrl+Q", lambda window: window.close(), starts_group=True),
    Command("undo", EDIT, "&Undo", "Ctrl+Z", lambda window: window.session.undo.undo(), lambda s: s.undo.canUndo()),
    Command(
        "redo", EDIT, "&Redo", "Ctrl+Shift+Z", lambda window: window.session.undo.redo(), lambda s: s.undo.canRedo()
    ),
    Command("run", STUDY, "&Run study", "Ctrl+R", lambda window: window.run_study(), _has_tokens, on_toolbar=True),
    Command("export", STUDY, "&Export results…", "Ctrl+E", files.export_results, _has_run, on_toolbar=True),
    Command("keys", HELP, "&Keys", "F1", help_sheet.show_keys),
    Command("log", HELP, "Show &log", "", help_sheet.show_log),
    Command("about", HELP, "&About", "", help_sheet.show_about),
)
