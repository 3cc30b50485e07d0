"""synthesise speakers, run the study and show it (or print it, with no display)"""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from tempfile import TemporaryDirectory

from workbench.cli.console import progress_bar, warn
from workbench.cli.run import show_run
from workbench.core.errors import WorkbenchError
from workbench.gui.requirements import check_window_can_open, has_display


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("project", metavar="PROJECT", type=Path, nargs="?", help="where to keep it")
    parser.add_argument("--json", action="store_true", help="print one JSON object instead of opening the window")


def _window_can_open() -> bool:
    try:
        check_window_can_open()
    except WorkbenchError as error:
        warn(str(error))
        return False
    return True


def run(arguments: Namespace) -> int:
    if has_display() and not arguments.json and _window_can_open():
        from workbench.gui.app import run_window

        return run_window(arguments.project, demo=True)

    from workbench.store.project import Project
    from workbench.study.demo import NOTICE, prepare_demo

    warn(NOTICE)
    with (
        TemporaryDirectory() as folder,
        Project(arguments.project or Path(folder) / "demo.h5", create=True) as project,
        progress_bar() as progress,
    ):
        made = prepare_demo(project, progress=progress)
    show_run(made, arguments.json)
    return 0
