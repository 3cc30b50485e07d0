"""Write F0, formants and voice quality as a table; needs no project."""

import argparse

from workbench.cli.console import progress_bar, say, warn, warn_of_files


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("sources", metavar="SOURCE", nargs="+", help="a sound file, a folder, a manifest or a Kaldi data folder")
    add("--out", metavar="FILE", required=True, help="the table: CSV, or with tabs if the name ends in .tsv")
    add("--per", choices=("frame", "token", "interval"), help="a row per 10 ms frame (default), or means")
    add("--tier", default="", help="a row per interval of this TextGrid tier, a name or number")
    add("--columns", metavar="A,B", help="only these measures, as in f0_hz,f1_hz,f2_hz (default: all)")
    add("--pattern", metavar="P", help="read labels from paths, as in '{word}_{speaker}_{take}.wav'")
    add("--channel", metavar="C", default="", help="1, 2, ... or mix (default: the first that is alive)")
    add("--pitch-floor", metavar="HZ", type=float, help="the lowest F0 to look for (default: 50)")
    add("--pitch-ceiling", metavar="HZ", type=float, help="the highest (default: 700)")
    add("--formant-ceiling", metavar="HZ", type=float, help="five formants lie under it (default: found in the sound)")


def run(arguments: argparse.Namespace) -> int:
    from workbench.audio.channels import parse_channel
    from workbench.core.errors import WorkbenchError
    from workbench.dsp.measures import MEASURES, TrackSettings
    from workbench.report.measuring import Measuring, measure_files

    given = {f"{name}_hz": getattr(arguments, name) for name in ("pitch_floor", "pitch_ceiling", "formant_ceiling")}
    try:
        options = Measuring(
            per=arguments.per or ("interval" if arguments.tier else "frame"),
            tier=arguments.tier,
            columns=tuple(MEASURES if arguments.columns is None else arguments.columns.replace(",", " ").split()),
            tracking=TrackSettings(**{name: value for name, value in given.items() if value is not None}),
            channel=parse_channel(arguments.channel),
            pattern=arguments.pattern,
        )
    except WorkbenchError as error:
        warn(f"workbench: {error}")
        return 2
    with progress_bar() as progress:
        report = measure_files(arguments.sources, arguments.out, options, progress)
    warn_of_files(report.warnings, report.skipped)
    say(f"{report.summary()}; the table is {arguments.out}")
    return 1 if report.skipped else 0
