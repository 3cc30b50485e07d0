import csv
import shutil
import subprocess
from base64 import b64decode
from html.parser import HTMLParser
from xml.etree import ElementTree

import numpy as np
import openpyxl
import pytest
from msgspec.structs import replace
from PIL import Image

from tests.conftest import unavailable
from tests.corpora import AWKWARD_NAMES, awkwardly_named, project_of, relabelled, spoken
from workbench.core.errors import WorkbenchError
from workbench.core.text import from_cell
from workbench.report.charts import Chart
from workbench.report.contents import contents
from workbench.report.error_charts import confusion_chart
from workbench.report.error_tables import population_table
from workbench.report.export import export_run
from workbench.report.figures import render, save_chart
from workbench.report.table_files import as_latex, save_table
from workbench.report.tables import Table
from workbench.study.engine import Study, run_study
from workbench.study.information import profiles
from workbench.study.recipe import load_recipe
from workbench.study.results import results

SYSTEMS = {"baseline": {}, "C1": {"weighting": "C1"}, "../<s>": {"weighting": "B2"}}


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    folder = tmp_path_factory.mktemp("export")
    with project_of(folder / "project.h5", awkwardly_named()) as project:
        recipe = load_recipe("enhancement", {"model.codewords": 4, "name": "<script>x</script>"})
        systems = {name: replace(recipe.systems["baseline"], **own) for name, own in SYSTEMS.items()}
        run = run_study(project, replace(recipe, systems=systems))
    written = export_run(run, folder / "out")
    assert set(written) == {path for path in folder.rglob("*") if path.is_file() and "project" not in path.name}
    return run, folder / "out"


def rows_of(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def test_the_tables_hold_the_runs_numbers(exported):
    run, out = exported
    for measure, values in profiles(run).items():
        rows = rows_of(out / f"{measure.lower()}.csv")
        assert tuple(from_cell(row.pop("speaker")) for row in rows) == run.design.speakers
        np.testing.assert_allclose([list(map(float, row.values())) for row in rows], values, atol=1e-8)
    decisions, mean = rows_of(out / "decisions.csv"), rows_of(out / "errors.csv")[-1]
    assert list(decisions[0]) == ["token", "source", "system", "group", "population", "speaker", "decided"]
    for result in results(run):
        wrong = [row["speaker"] != row["decided"] for row in decisions if row["system"] == result.system]
        assert (sum(wrong), len(wrong)) == (result.errors, result.trials)
        assert float(mean[result.system]) == pytest.approx(100 * np.mean(wrong))
    ranks = [[int(row[part]) for part in run.information.parts] for row in rows_of(out / "weights_C1.csv")]
    np.testing.assert_array_equal(ranks, run.outcome("C1").weights)


def test_names_stay_text_in_spreadsheets(exported):
    run, out = exported
    assert {row["speaker"] for row in rows_of(out / "nidd.csv")} >= {"'=1+1", "'-2", "<b>bold"}
    cells = [row[0] for row in openpyxl.load_workbook(out / "tables/nidd.xlsx").active.iter_rows(min_row=2)]
    assert [(cell.value, cell.data_type) for cell in cells] == [(name, "s") for name in run.design.speakers]


def test_the_report_stands_alone_and_names_stay_text_in_it(exported):
    _, out = exported
    tags, texts, parser = [], [], HTMLParser()
    parser.handle_starttag, parser.handle_data = (
        lambda tag, attributes: tags.append((tag, dict(attributes))),
        texts.append,
    )
    parser.feed((out / "report.html").read_text("utf-8"))
    assert not {tag for tag, _ in tags} & {"b", "i", "s", "script", "link"}
    assert set(AWKWARD_NAMES) <= set(texts)
    pictures = [
        b64decode(attributes["src"].removeprefix("data:image/svg+xml;base64,"))
        for tag, attributes in tags
        if tag == "img"
    ]
    assert set(pictures) == {path.read_bytes() for path in out.glob("figures/*.svg")}


def test_figures_have_real_text_and_the_size_asked_for(exported, tmp_path):
    run, out = exported
    assert set(AWKWARD_NAMES) <= set(ElementTree.parse(out / "figures/nidd_map.svg").getroot().itertext())
    assert b"/CIDFontType2" in (out / "figures/nidd_map.pdf").read_bytes()
    save_chart(confusion_chart(run, "C1"), tmp_path / "figure.PNG", (12.7, 10.16))
    assert Image.open(tmp_path / "figure.PNG").size == (1500, 1200)


def test_latex_compiles_and_prints_names_as_they_are(tmp_path):
    if not (shutil.which("pdflatex") and shutil.which("pdftotext")):
        unavailable("needs pdflatex and pdftotext")
    names = ["\\input{x}", "$x_1$", "[1]", "*a", "50% & #1", "<b>", "~^"]
    for name, rows in (("short", 1), ("long", 9)):
        (tmp_path / f"{name}.tex").write_text(
            as_latex(Table("t", "a\nb", ("name", "n"), [(n, -1.0) for n in names] * rows))
        )
    (tmp_path / "paper.tex").write_text(
        r"\documentclass{article}\usepackage[T1]{fontenc}\usepackage{lmodern,booktabs,longtable}"
        r"\begin{document}\input{short}\par\input{long}\end{document}"
    )
    subprocess.run(
        ["pdflatex", "-halt-on-error", "paper"], cwd=tmp_path, check=True, capture_output=True, stdin=subprocess.DEVNULL
    )
    text = subprocess.check_output(["pdftotext", "paper.pdf", "-"], cwd=tmp_path, text=True)
    assert [text.count(name) for name in names] == [10] * len(names)


def test_an_export_never_replaces_a_project(make_project, tmp_path):
    make_project([]).save_as(tmp_path / "errors.csv")
    with pytest.raises(WorkbenchError, match="never overwritten"):
        save_table(Table("errors", "", ("a",), []), tmp_path / "errors.csv")


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "items",
    [
        lambda: relabelled(spoken(speakers=2, words=("one",)), sex="", role="", session=""),
        lambda: [item for item in spoken() if item[0].role == "enrol" or item[0].speaker != spoken()[0][0].speaker],
        lambda: relabelled(spoken()[::2], word="", labels=lambda token: {"age": token.speaker[-1]}),
    ],
    ids=["two speakers of one word", "a speaker never tested", "free speech"],
)
def test_small_and_uneven_corpora_can_be_drawn(make_project, items):
    run = Study(make_project(items()), load_recipe("enhancement", {"by_sex": True, "populations": [2]})).run()
    charts = [item for section in contents(run).values() for item in section if isinstance(item, Chart)]
    assert len(charts) > 15
    for chart in charts:
        assert chart.title.encode() in render(chart, [".svg"])[".svg"].replace(b"&apos;", b"'")
        assert chart.numbers().rows


def test_the_population_table_averages_the_sexes_unweighted(make_project):
    items = [item for number, item in enumerate(spoken()) if item[0].sex == "f" or item[0].role != "test" or number % 2]
    run = Study(make_project(items), load_recipe("enhancement", {"by_sex": True, "model.codewords": 1})).run()
    _, female, male = (result for result in results(run) if result.system == "baseline")
    rates = [100 * result.errors / result.trials for result in (female, male)]
    assert rates[0] != rates[1] and female.trials != male.trials
    assert [row[:4] for row in population_table(run).rows[:3]] == [
        (3, "female", 36, pytest.approx(rates[0])),
        (3, "male", 18, pytest.approx(rates[1])),
        (3, "average", 54, pytest.approx(np.mean(rates))),
    ]
