"""Everything that is published of a run, section by section."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial

from workbench.core.errors import WorkbenchError
from workbench.report import error_charts, error_tables, information_charts, setup, verification
from workbench.report.charts import Chart
from workbench.report.tables import Table
from workbench.study import evidence
from workbench.study.information import profiles
from workbench.study.record import Run
from workbench.study.verification import trials

Maker = Callable[[], Chart | Table]
_MOST_GROUPS = 8


def _errors(run: Run) -> Iterator[Maker]:
    everybody, systems = evidence.everybody(run.design), list(run.recipe.systems)
    yield partial(error_charts.error_rates_chart, run, everybody)
    yield partial(error_tables.comparisons, run, everybody)
    if run.recipe.populations or run.recipe.by_sex:
        yield partial(error_charts.population_chart, run)
        yield partial(error_tables.population_table, run)
    yield partial(error_tables.errors_table, run)
    yield partial(error_tables.results_table, run)
    yield from (partial(error_charts.speaker_errors_chart, run, system) for system in systems[1:] or systems)
    yield partial(error_charts.confusion_chart, run, systems[0])


def _information(run: Run) -> Iterator[Maker]:
    if not run.information:
        return
    design, everybody = run.design, evidence.everybody(run.design)
    labels = [label for label in design.speaker_labels if 1 < len(evidence.groups_by(design, label)) <= _MOST_GROUPS]
    for measure in profiles(run):
        for group in reversed(error_tables.summary_groups(design)):
            yield partial(information_charts.profile_chart, run, measure, group)
        yield from (partial(information_charts.groups_chart, run, measure, label) for label in labels if label != "sex")
        yield partial(information_charts.heat_map, run, measure)
        for page in range(len(information_charts.pages(run))):
            yield partial(information_charts.small_multiples, run, measure, page)
        yield partial(information_charts.profile_table, run, measure)
    yield partial(information_charts.speaker_against_phonetic, run, everybody)
    yield partial(information_charts.score_histograms, run, everybody)
    yield partial(information_charts.words_chart, run)


def _weights(run: Run) -> Iterator[Maker]:
    for system in run.recipe.systems:
        yield partial(error_charts.weighting_chart, run, system)
        yield partial(error_tables.weights_table, run, system)


def _verification(run: Run) -> Iterator[Maker]:
    if tried := list(trials(run)):
        yield from (partial(make, tried) for make in verification.VIEWS)


def _set_up(run: Run) -> Iterator[Maker]:
    yield partial(setup.split_table, run.design)
    yield partial(setup.filter_bank_chart, run.outcomes[0].trained.features)
    yield partial(setup.variances_chart, run)
    yield partial(setup.settings_table, run)


def _made(makers: Iterator[Maker]) -> Iterator[Chart | Table]:
    for make in makers:
        with suppress(WorkbenchError):  # how a view says that it does not apply to this run
            yield make()


def contents(run: Run) -> dict[str, list[Chart | Table]]:
    sections = {
        "Errors": _errors,
        "Information": _information,
        "Weights": _weights,
        "Verification": _verification,
        "Corpus and settings": _set_up,
    }
    return {title: items for title, makers in sections.items() if (items := list(_made(makers(run))))}
