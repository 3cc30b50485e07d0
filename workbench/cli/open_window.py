"""open the window (the same as giving no command)"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from workbench.gui.requirements import check_window_can_open


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("project", metavar="PROJECT", type=Path, nargs="?", help="a project file to open")


def run(arguments: Namespace) -> int:
    check_window_can_open()
    from workbench.gui.app import run_window

    return run_window(arguments.project)
