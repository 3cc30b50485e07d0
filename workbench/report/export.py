"""Writing a run's tables, figures and report to a folder."""

from base64 import b64encode
from collections.abc import Iterable, Sequence
from functools import partial
from importlib.metadata import version
from pathlib import Path

from jinja2 import Environment, PackageLoader

from workbench.core.parallel import process_map
from workbench.core.progress import Progress
from workbench.core.text import to_file_name
from workbench.report.charts import FIGURE_FORMATS, Chart
from workbench.report.contents import contents
from workbench.report.error_tables import DECISIONS_HEADER, decision_rows
from workbench.report.methods import REFERENCES, methods
from workbench.report.table_files import TABLE_FORMATS, save_table, write_csv
from workbench.report.tables import Table
from workbench.report.verification import SCORES_HEADER, score_rows
from workbench.store.outputs import output_file
from workbench.study.recipe import as_toml
from workbench.study.record import Run
from workbench.study.verification import Trials, trials


class _Folder:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.written: dict[str, Path] = {}

    def place(self, name: str, ending: str, inside: str = "") -> Path:
        """A path that no other file of this export has, even where case does not count."""
        path = self.root / inside / f"{to_file_name(name)}{ending}"
        if str(path).casefold() in self.written:
            return self.place(f"_{name}", ending, inside)
        self.written[str(path).casefold()] = path
        return path

    def write(self, name: str, ending: str, content: bytes, inside: str = "") -> None:
        with output_file(self.place(name, ending, inside)) as temporary:
            temporary.write_bytes(content)


def _write_items(
    out: _Folder,
    items: Sequence[Chart | Table],
    tried: Iterable[Trials],
    size_cm: tuple[float, float] | None,
    progress: Progress,
) -> dict[str, str]:
    """Returns each chart's SVG in base 64."""
    from workbench.report.figures import render  # matplotlib takes long to import

    charts, pictures = [item for item in items if isinstance(item, Chart)], {}
    progress.stage("Drawing figures", len(charts))
    for chart, files in zip(
        charts,
        progress.over(process_map(partial(render, endings=list(FIGURE_FORMATS), size_cm=size_cm), charts)),
        strict=True,
    ):
        pictures[chart.name] = b64encode(files[".svg"]).decode()
        for ending, content in files.items():
            out.write(chart.name, ending, content, "figures")
        save_table(chart.numbers(), out.place(chart.name, ".csv", "figures"))
    progress.stage("Writing tables", len(items) - len(charts))
    for table in progress.over(item for item in items if isinstance(item, Table)):
        for ending in TABLE_FORMATS:
            save_table(table, out.place(table.name, ending, "" if ending == ".csv" else "tables"))
    for each in tried:
        progress.check()
        write_csv(out.place(f"scores_{each.system}", ".csv"), SCORES_HEADER, score_rows(each))
    return pictures


def export_items(
    items: Sequence[Chart | Table],
    folder: str | Path,
    tried: Iterable[Trials] = (),
    *,
    progress: Progress | None = None,
) -> list[Path]:
    """Write some charts and tables, and a score file for each of `tried`; return the paths."""
    out = _Folder(Path(folder))
    _write_items(out, items, tried, None, progress or Progress())
    return list(out.written.values())


def export_run(
    run: Run,
    folder: str | Path,
    *,
    size_cm: tuple[float, float] | None = None,
    out_of_date: bool = False,
    progress: Progress | None = None,
) -> list[Path]:
    """Write everything about a run, and return the paths. `size_cm` overrides each figure's own size."""
    out, progress = _Folder(Path(folder)), progress or Progress()
    progress.stage("Describing the run")
    sections = contents(run)
    items = [item for section in sections.values() for item in section]
    pictures = _write_items(out, items, trials(run), size_cm, progress)
    write_csv(out.place("decisions", ".csv"), DECISIONS_HEADER, decision_rows(run))
    out.write("recipe", ".toml", as_toml(run.recipe).encode())
    pages = Environment(loader=PackageLoader("workbench", "resources"), autoescape=True, trim_blocks=True)
    page = pages.get_template("report.html").render(
        run=run,
        sections=sections,
        pictures=pictures,
        methods=methods(run),
        references=REFERENCES,
        recipe=as_toml(run.recipe),
        out_of_date=out_of_date,
        version=version("speaker-workbench"),
    )
    out.write("report", ".html", page.encode(errors="replace"))
    return list(out.written.values())
