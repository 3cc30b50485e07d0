"""`workbench`: parse the command line and hand over to a command.

A command is a module with `configure(parser)` and `run(arguments) -> exit code`; its docstring is its help.
It imports what it needs inside `run`, so that `--help` is instant.
"""

import argparse
import gc
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from io import TextIOWrapper
from pathlib import Path

from workbench.cli.console import say, warn
from workbench.core.errors import Cancelled, WorkbenchError

COMMANDS = {
    "open": "open_window",
    "demo": "demo",
    "import": "import_tokens",
    "info": "info",
    "run": "run",
    "sweep": "sweep",
    "export": "export",
    "measure": "measure",
    "identify": "identify",
    "verify": "verify",
    "channel": "channel",
}


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        from importlib.metadata import version  # too slow to load for every command

        say(f"Speaker Workbench {version('speaker-workbench')}")
        parser.exit()


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="workbench",
        usage="workbench [PROJECT]\n       workbench COMMAND ...",
        description="Find what makes each voice recognisable. With no command, opens the window.",
    )
    parser.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", prog="workbench", required=True)
    for name, module_name in COMMANDS.items():
        module = import_module(f"workbench.cli.{module_name}")
        command = commands.add_parser(name, help=module.__doc__, description=module.__doc__)
        module.configure(command)
        command.set_defaults(command=module.run)
    return parser


def _names_a_file(word: str) -> bool:
    """A mistyped command should be told so, not opened as a project."""
    return not word.startswith("-") and (
        any(sign in word for sign in "./\\") or (word not in COMMANDS and Path(word).is_file())
    )


def main(words: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if words is None else words)
    if not words or _names_a_file(words[0]):
        words.insert(0, "open")
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    arguments = _parser().parse_args(words)
    try:
        code = int(arguments.command(arguments))
        sys.stdout.flush()
        return code
    except BrokenPipeError:  # the reader, such as `head`, has had enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (WorkbenchError, OSError) as error:
        warn(f"workbench: {error}")
    except (KeyboardInterrupt, Cancelled):
        warn("workbench: stopped")
    return 1


def program() -> None:
    """`main` as a process of its own, which spends little time looking for garbage, and none on its way out."""
    gc.set_threshold(100_000)
    code = main()
    gc.freeze()
    sys.exit(code)
