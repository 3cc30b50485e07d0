"""write a run's tables, figures and report"""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path

from workbench.cli.console import progress_bar, say, warn


def size(text: str) -> tuple[float, float]:
    try:
        width, height = map(float, text.lower().split("x"))
    except ValueError:
        raise ArgumentTypeError("give a width and a height in centimetres, such as 12x8") from None
    if not (4 <= width <= 60 and 4 <= height <= 60):
        raise ArgumentTypeError("each side must be from 4 to 60 cm")
    return width, height


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("project", metavar="PROJECT", type=Path)
    parser.add_argument("folder", metavar="FOLDER", type=Path)
    parser.add_argument("--run", metavar="ID", type=int, help="default: the latest")
    parser.add_argument("--size", metavar="WxH", type=size, help="of every figure, in centimetres, such as 12x8")


def run(arguments: Namespace) -> int:
    from workbench.corpus.tokens import fingerprint
    from workbench.report.export import export_run
    from workbench.store.project import Project
    from workbench.study.calibrating import with_kept_calibrations
    from workbench.study.record import load_run

    with Project(arguments.project, read_only=True) as project:
        chosen = with_kept_calibrations(project, load_run(project, arguments.run))
    if stale := chosen.fingerprint != fingerprint(project.tokens):
        warn(f"Run {chosen.id} is out of date: the corpus has changed since.")
    with progress_bar() as progress:
        written = export_run(chosen, arguments.folder, size_cm=arguments.size, out_of_date=stale, progress=progress)
    say(f"Wrote {len(written)} files of run {chosen.id}; start with {arguments.folder / 'report.html'}")
    return 0
