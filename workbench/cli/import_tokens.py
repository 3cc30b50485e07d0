"""Add sound files, folders or manifests to a project."""

import argparse
import shlex
from typing import TYPE_CHECKING

from workbench.cli.console import progress_bar, say, warn, warn_of_files
from workbench.core.errors import WorkbenchError
from workbench.core.text import counted

if TYPE_CHECKING:
    from workbench.corpus.loading import Reading


def _label(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not (name.strip() and equals):
        raise argparse.ArgumentTypeError(f"write NAME=VALUE, as in speaker=anna, not {text!r}")
    return name, value


def _channel(text: str) -> object:
    from workbench.audio.channels import parse_channel

    try:
        return parse_channel(text)
    except WorkbenchError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("project", metavar="PROJECT", help="the project file; made if it is missing")
    add("sources", metavar="SOURCE", nargs="+", help="a sound file, a folder, a manifest or a Kaldi data folder")
    add("--pattern", metavar="P", help="read labels from paths, as in '{word}_{speaker}_{take}.wav'")
    add("--label", metavar="NAME=VALUE", type=_label, action="append", help="for every token that lacks it")
    add("--channel", metavar="C", type=_channel, help="1, 2, ... or mix (default: the first that is alive)")
    cutting = parser.add_mutually_exclusive_group().add_argument
    cutting("--tier", default="", help="cut by this tier, a name or number, of the TextGrid beside each file")
    cutting("--silences", action="store_true", help="cut at pauses")
    add("--tier-label", metavar="NAME", help="the label that the tier's texts give (default: word)")
    add("--pause", metavar="SECONDS", type=float, help="cut at pauses of at least this length (default: 0.3)")
    add("--dry-run", action="store_true", help="list the files and their labels, and change nothing")


def _reading(arguments: argparse.Namespace) -> "Reading":
    from workbench.corpus.loading import Reading

    if arguments.tier_label and not arguments.tier:
        raise WorkbenchError("--tier-label needs --tier, to say which tier gives it.")
    given = {"tier_label": arguments.tier_label, "pause_s": arguments.pause}
    return Reading(
        channel=arguments.channel,
        tier=arguments.tier,
        silences=arguments.silences or arguments.pause is not None,
        **{name: value for name, value in given.items() if value is not None},
    )


def run(arguments: argparse.Namespace) -> int:
    from workbench.corpus.proposing import propose_pattern
    from workbench.corpus.sources import find_sources
    from workbench.store.importing import ImportReport, import_found
    from workbench.store.project import Project

    try:
        reading = _reading(arguments)
    except WorkbenchError as error:
        warn(f"workbench: {error}")
        return 2
    with progress_bar() as progress:
        labels = dict(arguments.label or ())
        found = find_sources(
            arguments.sources,
            pattern=arguments.pattern,
            labels=labels,
            need_speaker=not reading.gives_speaker,
            progress=progress,
        )
        report = ImportReport(skipped=found.skipped)
        if found.entries and not arguments.dry_run:
            with Project(arguments.project, create=True) as project:
                report = import_found(project, found, reading=reading, progress=progress)
    warn_of_files(report.warnings, report.skipped)
    if nameless := [token.source for token in report.added if not token.speaker]:
        example = shlex.quote(propose_pattern(nameless) or "{speaker}_{word}_{take}.wav")
        warn(
            f"No speaker is known for {counted(len(nameless), 'token')}. To label them, import the same files again"
            f" from a manifest, with --label speaker=NAME, or with a pattern such as --pattern {example}"
        )
    for entry in found.entries if arguments.dry_run else ():
        say(f"{entry.path}  {', '.join(f'{name}={value}' for name, value in entry.labels.items())}")
    say(f"Found {counted(len(found.entries), 'sound')}." if arguments.dry_run else report.summary())
    return 1 if report.skipped else 0
