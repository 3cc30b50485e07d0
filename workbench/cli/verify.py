"""measure verification and open-set errors of a run"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from workbench.cli.console import progress_bar, say, say_json, say_table, warn


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("project", metavar="PROJECT", type=Path)
    parser.add_argument("--run", metavar="ID", type=int, help="default: the latest")
    parser.add_argument("--out", metavar="FOLDER", type=Path, help="write the tables, DET curves and score files")
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def run(arguments: Namespace) -> int:
    from workbench.report.verification import open_set_table, verification_items, verification_table
    from workbench.study.calibrating import open_to_calibrate
    from workbench.study.verification import verify

    with open_to_calibrate(arguments.project, arguments.run) as (project, chosen), progress_bar() as progress:
        tried = verify(project, chosen, progress=progress)
    if arguments.json:
        systems = [{"system": t.system, **t.detection().figures(), **t.open_set()._asdict()} for t in tried]
        say_json({"run": chosen.id, "systems": systems})
    for table in () if arguments.json else (verification_table(tried), open_set_table(tried)):
        say(f"{table.title}. {table.caption}")
        say_table(table.header, [[table.text(cell, n) for n, cell in enumerate(row)] for row in table.rows])
    if arguments.out:
        from workbench.report.export import export_items

        with progress_bar() as progress:
            written = export_items(verification_items(tried), arguments.out, tried, progress=progress)
        warn(f"Wrote {len(written)} files to {arguments.out}")
    return 0
