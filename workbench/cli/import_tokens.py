"""Add sound files, folders or manifests to a project."""

import argparse

from workbench.cli.console import progress_bar, say, warn
from workbench.core.text import counted


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("project", metavar="PROJECT", help="the project file; made if it is missing")
    parser.add_argument("sources", metavar="SOURCE", nargs="+", help="a sound file, a folder or a manifest")
    parser.add_argument("--pattern", metavar="P", help="read labels from paths, as in '{word}_{speaker}_{take}.wav'")


def run(arguments: argparse.Namespace) -> int:
    from workbench.store.importing import import_sources
    from workbench.store.project import Project

    with Project(arguments.project, create=True) as project, progress_bar() as progress:
        report = import_sources(project, arguments.sources, pattern=arguments.pattern, progress=progress)
    for remark in report.skipped:
        warn(f"Skipped {remark}")
    say(f"Added {counted(len(report.added), 'token')}.")
    return 1 if report.skipped else 0
