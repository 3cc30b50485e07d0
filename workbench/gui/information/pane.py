"""NIDD, NIER and NRER of the chosen run."""

from typing import Any

from workbench.gui.gallery import GROUP, GalleryPane, Picker, View
from workbench.gui.session import Session
from workbench.gui.widgets import column
from workbench.report import information_charts as charts
from workbench.report.charts import Chart
from workbench.study.evidence import Group
from workbench.study.information import MEANINGS, profiles
from workbench.study.recipe import load_recipe
from workbench.study.record import Run


def _measures(run: Run) -> dict[str, str]:
    return {measure: measure for measure in profiles(run)}


def _pages(run: Run) -> dict[str, int]:
    names = run.design.speakers
    return {
        f"{names[page[0].members[0]]} to {names[page[-1].members[0]]}": n for n, page in enumerate(charts.pages(run))
    }


def _has_words(run: Run) -> bool:
    return len(run.design.words) > 1


def _bars(run: Run, measure: Any, group: Group) -> Chart:
    return charts.profile_chart(run, measure, group) if measure else charts.all_profiles_chart(run, group)


_HINTS = {str(measure): meaning for measure, meaning in MEANINGS.items()}
MEASURE = Picker("Measure", _measures, _HINTS)
MEASURES = Picker("Measures", lambda run: {"all": ""} | _measures(run), _HINTS)
LABEL = Picker("Label", lambda run: {label: label for label in run.design.speaker_labels})
PAGE = Picker("Speakers", _pages)
VIEWS = (
    View("Bars", "What each coefficient is worth to a group or a speaker.", _bars, (MEASURES, GROUP)),
    View("Groups", "Speakers grouped by sex or any other label.", charts.groups_chart, (MEASURE, LABEL)),
    View("Heat map", "Speakers by coefficients. Click a row for that speaker's bars.", charts.heat_map, (MEASURE,)),
    View("Every speaker", "Each speaker's bars on one scale.", charts.small_multiples, (MEASURE, PAGE)),
    View(
        "Speaker or word",
        "Whether the same coefficients tell both.",
        charts.speaker_against_phonetic,
        (GROUP,),
        _has_words,
    ),
    View("Scores", "A speaker's own scores against other people's.", charts.score_histograms, (GROUP,)),
    View("Words", "Which words tell speakers apart best.", charts.words_chart, (), _has_words),
    View("Table", "The numbers of each speaker.", charts.profile_table, (MEASURE,)),
)


class InformationPane(GalleryPane):
    def __init__(self, session: Session) -> None:
        super().__init__(session, VIEWS)
        self.gallery.display.chart_view.clicked.connect(self._open_speaker)
        self.body.setLayout(column(self.gallery))

    def show_run(self, run: Run) -> None:
        if run.information:
            super().show_run(run)
        else:
            offer = f"Run again, measuring {run.outcomes[0].name}"
            self.show_advice(f"Run {run.id} did not measure what each feature is worth.", offer, self._measure)

    def _measure(self) -> None:
        if run := self.session.run:
            self.session.run_recipe(load_recipe(run.recipe, {"information": run.outcomes[0].name}))

    def _open_speaker(self, _panel: int, _x: float, y: float) -> None:
        run = self.session.run
        if run and self.gallery.view.title == "Heat map" and 0 <= round(y) < len(run.design.speakers):
            self.gallery.choices[GROUP.title].setCurrentText(f"speaker {run.design.speakers[round(y)]}")
            self.gallery.show_view("Bars")
