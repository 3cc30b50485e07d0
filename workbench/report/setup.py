"""Charts and tables of how a study is set up: split, settings, filter bank, and one run beside another."""

from collections.abc import Iterator, Sequence
from typing import Any

import msgspec
import numpy as np

from workbench.core.errors import WorkbenchError
from workbench.corpus.tokens import ROLES
from workbench.dsp.cepstra import mel_edges, mel_filter_bank
from workbench.report.charts import Axis, Bars, Chart, Line, Panel
from workbench.report.information_charts import information_of
from workbench.report.tables import Cell, Table
from workbench.study.evidence import compare, wrong_decisions
from workbench.study.features import FeatureSet
from workbench.study.recipe import Recipe
from workbench.study.record import Design, Run
from workbench.study.results import results
from workbench.study.spectral import MelFiltered


def split_table(design: Design) -> Table:
    counts = np.zeros((len(design.speakers), len(ROLES)), int)
    np.add.at(counts, (design.speaker, design.role), 1)
    models = (design.cells >= 0).sum(axis=1)
    rows = list(zip(design.speakers, design.sexes, models.tolist(), *counts.T.tolist(), strict=True))
    return Table(
        "split",
        "Tokens in each role",
        ("speaker", "sex", "models", *ROLES),
        rows,
        " ".join([design.in_words, *design.notes]),
        summary=[("total", "", int(models.sum()), *counts.sum(axis=0).tolist())],
        hints={
            "enrol": "These tokens train the models.",
            "measure": "These tokens estimate information and weights.",
            "test": "These tokens are only ever scored.",
        },
    )


def filter_bank_chart(features: FeatureSet) -> Chart:
    """Thesis Figure 6-3."""
    if not isinstance(features, MelFiltered):
        raise WorkbenchError("These features use no filter bank.")
    hz, gains = (
        np.fft.rfftfreq(8192, 1 / features.rate),
        mel_filter_bank(features.rate, 8192, features.filters, *features.band),
    )
    lines = [
        Line(hz[on], gain[on], faint=True) for gain in gains.T for on in [np.convolve(gain, np.ones(3), "same") > 0]
    ]
    edges = mel_edges(features.filters, *features.band).tolist()
    rows = [(n + 1, *edges[n : n + 3]) for n in range(features.filters)]
    return Chart(
        "filter_bank",
        "Mel filter bank",
        [Panel(lines, Axis("Frequency (Hz)", (0, features.rate / 2)), Axis("Gain", (0, 1.05)))],
        caption=f"{features.filters} triangular filters, equally spaced in mel "
        f"from {edges[0]:,.0f} to {edges[-1]:,.0f} Hz.",
        size_cm=(13, 6),
        table=Table("filter_bank", "Mel filter bank", ("filter", "from Hz", "peak Hz", "to Hz"), rows, decimals=0),
    )


def variances_chart(run: Run) -> Chart:
    """Thesis Figure 6-5."""
    information = information_of(run)
    features, variances = information.trained.features, information.variances
    heights, label = (variances, "Variance") if features.same_units else (np.log10(variances), "log₁₀ variance")
    rows = list(zip(features.names(), variances.tolist(), strict=True))
    return Chart(
        "variances",
        "Variance over the enrol frames",
        [
            Panel(
                [Bars(np.arange(len(rows), dtype=float), heights)],
                Axis.of(features.part_title, features.names()),
                Axis(label),
            )
        ],
        caption="Each column is scaled by its variance, so that the large ones do not drown the rest.",
        size_cm=(13, 7),
        table=Table("variances", "Variances", ("column", "variance"), rows),
    )


def _flat(tree: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    for key, value in tree.items():
        if isinstance(value, dict) and key != "weights":
            yield from _flat(value, f"{prefix}{key}.")
        elif value not in ((), ""):
            text = "a row for each speaker" if isinstance(value, dict) else msgspec.json.encode(value).decode()
            yield prefix + key, text.strip('"')


def flat_settings(recipe: Recipe) -> dict[str, str]:
    """By the keys that `--set` takes; what all systems share is given once."""
    tree = msgspec.to_builtins(recipe)
    systems = {name: dict(_flat(system)) for name, system in tree.pop("systems").items()}
    del tree["description"]
    first, *others = systems.values()
    shared = {
        key: value for key, value in first.items() if "." in key and all(other.get(key) == value for other in others)
    }
    own = {
        f"systems.{name}.{key}": value
        for name, system in systems.items()
        for key, value in system.items()
        if key not in shared and (key, value) not in (("train", "enrol"), ("weighting", "none"))
    }
    return dict(_flat(tree)) | shared | own


def settings_table(run: Run) -> Table:
    return Table("settings", f"Settings of run {run.id}", ("setting", "value"), list(flat_settings(run.recipe).items()))


def side_by_side(first: Run, second: Run) -> Table:
    """The settings in which two runs differ, and their errors."""
    settings = [flat_settings(run.recipe) for run in (first, second)]
    errors = [
        {
            f"error of {r.system}": f"{100 * r.errors / r.trials:.2f}% of {r.trials:,}"
            for r in results(run)
            if r.group == "all"
        }
        for run in (first, second)
    ]
    rows: list[Sequence[Cell]] = [
        (key, left.get(key, "–"), right.get(key, "–"))
        for (left, right), always in ((errors, True), (settings, False))
        for key in left | right
        if always or left.get(key) != right.get(key)
    ]
    tested = [run.design.token[run.design.rows("test")] for run in (first, second)]
    caption = "The runs were tested on different tokens, so their errors cannot be paired."
    if first.fingerprint == second.fingerprint and np.array_equal(tested[0], tested[1]):
        wrong = np.column_stack([wrong_decisions(run)[:, 0] for run in (first, second)])
        names = [f"{run.outcomes[0].name} of run {run.id}" for run in (first, second)]
        caption = compare(first.design.speaker[first.design.rows("test")], wrong).verdict(names)
    return Table(
        "runs_compared",
        f"Run {first.id} beside run {second.id}",
        ("", f"run {first.id}", f"run {second.id}"),
        rows,
        caption,
    )
