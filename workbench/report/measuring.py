"""Sound files to one table of acoustic measures, a few files at a time."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import groupby
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from workbench.audio.channels import Channel
from workbench.audio.seeking import OpenSound, open_sound
from workbench.core.arrays import Floats
from workbench.core.errors import WorkbenchError
from workbench.core.parallel import parallel_map
from workbench.core.progress import Progress
from workbench.core.text import counted
from workbench.corpus.cutting import cuts_by_tier, find_tier
from workbench.corpus.entries import Entry, Remark
from workbench.corpus.loading import OVERRUN_S, read_entry, sample_span
from workbench.corpus.sources import LISTINGS, find_sources
from workbench.corpus.textgrid import read_textgrid
from workbench.corpus.tokens import Interval
from workbench.dsp.averages import GUIDES
from workbench.dsp.measures import DEFAULTS, MEASURES, TrackSettings, check_columns
from workbench.dsp.tracks import CHUNK, measure_stream
from workbench.report.measure_table import MeasureTable, Per, Stretch
from workbench.store.outputs import output_file

_NOT_TEXT_TABLES = (".xlsx", ".xls", ".ods", ".tex", ".textgrid", ".h5")


class Measuring(Struct, frozen=True, kw_only=True):
    per: Per = "frame"
    tier: str = ""  # per interval: its name or number; by default every interval tier
    columns: tuple[str, ...] = tuple(MEASURES)
    tracking: TrackSettings = DEFAULTS
    channel: Channel = None
    pattern: str | None = None  # reads labels from the paths

    def __post_init__(self) -> None:
        check_columns(self.columns)
        if not self.columns or len(set(self.columns)) < len(self.columns):
            raise WorkbenchError("Choose at least one measure, and each only once.")
        if self.tier and self.per != "interval":
            raise WorkbenchError("A tier is only used for a row per interval.")


class MeasureReport(Struct):
    measured: int = 0
    skipped: list[Remark] = []
    warnings: list[Remark] = []

    def summary(self) -> str:
        return f"Measured {counted(self.measured, 'sound')}" + f", skipped {len(self.skipped):,}" * bool(self.skipped)


def _intervals(entry: Entry, wanted: str) -> list[Stretch]:
    """Those that have a text."""
    if not entry.textgrid:
        raise WorkbenchError("there is no TextGrid of the same name beside it")
    tiers = read_textgrid(entry.textgrid)
    if wanted:
        return [(find_tier(tiers, wanted).name, interval) for interval in cuts_by_tier(tiers, wanted)]
    found: list[Stretch] = []
    for tier in tiers:
        with suppress(WorkbenchError):  # a tier of points, or with no text
            found += [(tier.name, interval) for interval in cuts_by_tier([tier], "1")]
    if not found:
        raise WorkbenchError("no interval of its TextGrid has a text")
    return found


def _open(entry: Entry, channel: Channel) -> OpenSound:
    if entry.channel is None:
        return open_sound(Path(entry.path), channel=channel)
    return OpenSound.holding(read_entry(replace(entry, start_s=0.0, end_s=None), channel=channel))


class _Job:
    def __init__(self, options: Measuring, table: MeasureTable, progress: Progress) -> None:
        self._options, self._table, self._progress = options, table, progress

    def _chunks(self, sound: OpenSound, part: slice) -> Iterator[Floats]:
        for start in range(part.start, part.stop, CHUNK):
            stop = min(start + CHUNK, part.stop)
            yield sound.read(start, stop)
            self._progress.advance((stop - start) / (part.stop - part.start))

    def _rows(self, entry: Entry, sound: OpenSound, intervals: Sequence[Stretch]) -> Iterable[str]:
        """Measures now; the text is made as it is asked for."""
        options, part = self._options, sample_span(sound.length, sound.rate, entry.start_s, entry.end_s)
        start_s, end_s = part.start / sound.rate, part.stop / sound.rate
        columns = options.columns + (GUIDES if options.per != "frame" else ())
        tracks = measure_stream(self._chunks(sound, part), sound.rate, columns, options.tracking, self._progress)
        if options.per == "frame":
            return self._table.frames(entry, start_s, tracks)
        if options.per == "token":
            intervals = [("", Interval(start_s, end_s, ""))]
        elif entry.start_s or entry.end_s is not None:
            intervals = [(tier, item) for tier, item in intervals if start_s <= (item.start + item.end) / 2 < end_s]
        return self._table.means(entry, start_s, tracks, intervals)

    def __call__(self, entries: list[Entry]) -> tuple[list[Iterable[str]], MeasureReport]:
        """`entries` share a file and a channel, which is opened once."""
        path, rows, report = entries[0].path, [], MeasureReport()
        try:
            intervals = _intervals(entries[0], self._options.tier) if self._options.per == "interval" else []
            sound = _open(entries[0], self._options.channel)
        except (WorkbenchError, OSError) as error:
            self._progress.advance(len(entries))
            return [], MeasureReport(skipped=[Remark(path, str(error))])
        if sound.warning:
            report.warnings.append(Remark(path, sound.warning))
        if any(item.end > sound.length / sound.rate + OVERRUN_S for _, item in intervals):
            report.warnings.append(Remark(path, "its TextGrid has intervals past the end of the sound"))
        for entry in entries:
            try:
                rows.append(self._rows(entry, sound, intervals))
            except WorkbenchError as error:
                report.skipped.append(Remark(path, str(error)))
        return rows, report


def _check_output(out: Path, sources: Sequence[str | Path]) -> None:
    if out.suffix.lower() in _NOT_TEXT_TABLES or out.name == "-":
        raise WorkbenchError(
            f"{out.name}: the table is a plain text file, so end its name in .csv, or in .tsv for tabs."
        )
    inputs = (Path(source) / name for source in sources for name in ("", *LISTINGS))
    if out.exists() and any(path.exists() and path.samefile(out) for path in inputs):
        raise WorkbenchError(f"{out} is one of the sources and is not overwritten. Choose another name.")


def measure_files(
    sources: Sequence[str | Path], out: str | Path, options: Measuring | None = None, progress: Progress | None = None
) -> MeasureReport:
    """Measure files, folders or manifests into the table `out`, which is left alone if nothing can be measured."""
    out, options, progress = Path(out), options or Measuring(), progress or Progress()
    _check_output(out, sources)
    found = find_sources(sources, pattern=options.pattern, progress=progress)
    table = MeasureTable(options.per, options.columns, found.entries, "\t" if out.suffix.lower() == ".tsv" else ",")
    files = (list(entries) for _, entries in groupby(found.entries, lambda entry: (entry.path, entry.channel)))
    report = MeasureReport(skipped=found.skipped)
    progress.stage("Measuring", len(found.entries))
    with output_file(out) as temporary, temporary.open("w", encoding="utf-8", errors="replace", newline="") as file:
        file.write(table.header())
        for sounds, remarks in parallel_map(_Job(options, table, progress), files):
            for rows in sounds:
                for text in rows:
                    progress.check()
                    file.write(text)
            report.measured += len(sounds)
            report.skipped += remarks.skipped
            report.warnings += remarks.warnings
        if not report.measured:
            raise WorkbenchError("\n".join(["Nothing could be measured.", *map(str, report.skipped[:20])]))
    return report
