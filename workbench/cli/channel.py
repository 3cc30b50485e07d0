"""retest a run through other microphones and noise"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from workbench.cli.console import progress_bar, say, say_json, say_table, warn


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("project", metavar="PROJECT", type=Path)
    add("--run", metavar="ID", type=int, help="default: the latest")
    add("--noise", metavar="DB", type=float, nargs="*", help="signal-to-noise ratios (default: 30 20 10)")
    add("--out", metavar="FOLDER", type=Path, help="write the table and figures")
    add("--json", action="store_true", help="print one JSON object")


def run(arguments: Namespace) -> int:
    from workbench.report.channel import channel_items, channel_table
    from workbench.store.project import Project
    from workbench.study.channel import NOISE_LEVELS_DB, check_channels
    from workbench.study.record import load_run

    with Project(arguments.project, read_only=True) as project, progress_bar() as progress:
        chosen = load_run(project, arguments.run)
        levels = NOISE_LEVELS_DB if arguments.noise is None else arguments.noise
        conditions = check_channels(project, chosen, levels, progress=progress)
    if arguments.json:
        channels = [
            {
                "channel": c.name,
                "errors": c.errors,
                "trials": c.trials,
                "NIDD": None if c.nidd is None else c.nidd.tolist(),
            }
            for c in conditions
        ]
        say_json({"run": chosen.id, "channels": channels})
    else:
        table = channel_table(conditions)
        say(table.title)
        say_table(table.header, table.rows)
    if arguments.out:
        from workbench.report.export import export_items

        with progress_bar() as progress:
            written = export_items(channel_items(chosen, conditions), arguments.out, progress=progress)
        warn(f"Wrote {len(written)} files to {arguments.out}")
    return 0
