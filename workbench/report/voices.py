"""Speakers' pitch and formants, as in Tables 2-1 and 2-2 and Figures 2-1 and 2-4 of Chen 1997."""

from collections.abc import Mapping, Sequence

import numpy as np
from natsort import natsorted

from workbench.core.arrays import Floats
from workbench.core.sequences import grouped
from workbench.corpus.tokens import Token
from workbench.report.charts import Axis, Bars, Chart, Layer, Notes, Panel, Points
from workbench.report.palette import sex_colour
from workbench.report.tables import Cell, Table

_GROUPS = {"f": "female", "m": "male", "": "sex not given"}
_COLUMNS = ("F0 (Hz)", "F0 SD (Hz)", "F1 (Hz)", "F2 (Hz)", "F3 (Hz)", "F4 (Hz)")
_LETTER, _LINE = 0.012, 0.08  # about what they take of a chart's width and height


def _mean(rows: Floats) -> Floats:
    """Of each column, if at least half of its values are known."""
    known = np.count_nonzero(~np.isnan(rows), axis=0)
    return np.where(known >= max(1, len(rows) / 2), np.nansum(rows, axis=0) / np.maximum(known, 1), np.nan)


def _speaker(voices: Floats) -> Floats:
    """F0 is pooled over the voiced frames, and the formants over the tokens."""
    if len(voices) == 0:
        return np.full(len(_COLUMNS), np.nan)
    frames, means, variances = voices[:, :3].T
    f0 = np.average(means, weights=frames)
    return np.array([f0, np.sqrt(np.average(variances + (means - f0) ** 2, weights=frames)), *_mean(voices[:, 3:])])


class Voices:
    """`voices` has a row for each of `tokens`, from `token_voices`. `scope` says which tokens they are."""

    def __init__(self, tokens: Sequence[Token], voices: Floats, sexes: Mapping[str, str], scope: str = "") -> None:
        rows = grouped(range(len(tokens)), lambda row: tokens[row].speaker)
        self.names = sorted(natsorted(rows), key=lambda name: list(_GROUPS).index(sexes.get(name, "")))
        self._sexes = np.array([sexes.get(name, "") for name in self.names])
        self._tokens = [own[own[:, 0] > 0] for own in (voices[rows[name]] for name in self.names)]
        self._words = [np.array([tokens[k].word for k in rows[name] if voices[k, 0] > 0]) for name in self.names]
        self._values = np.array([_speaker(own) for own in self._tokens]).reshape(-1, len(_COLUMNS))
        self._groups = {sex: np.flatnonzero(self._sexes == sex) for sex in _GROUPS if sex in self._sexes}
        self._scope = f": {scope}" if scope else ""

    def table(self) -> Table:
        rows: list[list[Cell]] = [
            [name, str(sex), len(own), *values.tolist()]
            for name, sex, own, values in zip(self.names, self._sexes, self._tokens, self._values, strict=True)
        ]
        summary: list[list[Cell]] = [
            ["mean", sex, None, *_mean(self._values[members]).tolist()] for sex, members in self._groups.items()
        ]
        return Table(
            "voices",
            f"Pitch and formants{self._scope}",
            ("speaker", "sex", "tokens", *_COLUMNS),
            rows,
            "Means over voiced frames. A formant that mostly lies over the recording's band is left empty.",
            dict.fromkeys(_COLUMNS, 0) | {"F0 SD (Hz)": 1},
            summary,
            {"tokens": "Those with voiced frames.", "F0 SD (Hz)": "The standard deviation over all voiced frames."},
        )

    def _chart(self, name: str, title: str, panel: Panel, caption: str) -> Chart:
        return Chart(name, title + self._scope, [panel], caption=caption, table=self.table())

    def pitch(self) -> Chart:
        layers = []
        for sex, members in self._groups.items():
            f0, spread = self._values[members, :2].T
            layers.append(Bars(members * 1.0, f0, _GROUPS[sex], sex_colour(sex), interval=(f0 - spread, f0 + spread)))
        panel = Panel(layers, Axis.of("Speaker", self.names), Axis("F0 (Hz)"))
        return self._chart("f0", "Mean F0", panel, "Whiskers reach one standard deviation each way.")

    def pitch_spread(self) -> Chart:
        layers = [Bars(k * 1.0, self._values[k, 1], _GROUPS[sex], sex_colour(sex)) for sex, k in self._groups.items()]
        panel = Panel(layers, Axis.of("Speaker", self.names), Axis("Standard deviation of F0 (Hz)"))
        return self._chart("f0_spread", "Variability of F0", panel, "Over all of a speaker's voiced frames.")

    def formants(self) -> Chart:
        places = np.arange(len(self.names), dtype=np.float64)
        layers = [_points(places, self._values[:, 2 + k], f"F{k + 1}", (0, 5, 3, 4)[k]) for k in range(4)]
        panel = Panel(layers, Axis.of("Speaker", self.names), Axis("Frequency (Hz)"))
        return self._chart("formants", "Mean formants", panel, "A shorter vocal tract raises them all.")

    def vowel_space(self, chosen: str = "") -> Chart:
        """Each speaker's mean, and each token of the `chosen` speaker."""
        means = shown = self._values[:, [3, 2]]
        layers: list[Layer] = []
        names = list(zip(self.names, means, strict=True))
        if chosen in self.names:
            place = self.names.index(chosen)
            own, words = self._tokens[place][:, [4, 3]], self._words[place]
            layers.append(_points(own[:, 0], own[:, 1], f"tokens of {chosen}", 0, size=4))
            names[:0] = [names[place], *((f"“{word}”", _mean(own[words == word])) for word in np.unique(words) if word)]
            shown = np.vstack([means, own])
        for sex, members in self._groups.items():
            layers.append(_points(means[members, 0], means[members, 1], _GROUPS[sex], sex_colour(sex), size=9))
        x, y = _falling(shown[:, 0]), _falling(shown[:, 1])
        panel = Panel([*layers, _notes(names, x[0] - x[1], y[0] - y[1])], Axis("F2 (Hz)", x), Axis("F1 (Hz)", y))
        return self._chart("f1_f2", "F1 against F2", panel, "Front vowels lie to the left, and close ones at the top.")


def _points(x: Floats, y: Floats, label: str, colour: int, size: float = 7) -> Points:
    known = ~np.isnan(x + y)
    return Points(x[known], y[known], label, colour, size)


def _falling(values: Floats) -> tuple[float, float]:
    known = values[~np.isnan(values)]
    low, high = (float(known.min()), float(known.max())) if len(known) else (0, 1000)
    margin = 0.1 * (high - low) + 10
    return high + margin, low - margin


def _notes(names: Sequence[tuple[str, Floats]], width: float, height: float) -> Notes:
    """Each name over its point, unless it would cover an earlier one."""
    kept: list[tuple[str, float, float]] = []
    for name, (x, y) in names:
        covered = (
            abs(y - v) < _LINE * height and abs(x - u) < _LETTER * width * (len(name) + len(other) + 1) / 2
            for other, u, v in kept
        )
        if x + y > 0 and not any(covered):
            kept.append((name, x, y))
    x, y = np.array([note[1:] for note in kept]).reshape(-1, 2).T
    return Notes(x, y, [note[0] for note in kept], (0.5, -0.2))
