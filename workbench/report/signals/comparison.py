"""Several tokens, sessions, words or speakers on equal scales (Chen 1997, figures 2-2, 2-3 and 2-5)."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from msgspec import structs
from natsort import natsorted

from workbench.core.arrays import Floats
from workbench.core.parallel import parallel_map
from workbench.core.progress import Progress
from workbench.core.sequences import grouped
from workbench.core.text import counted
from workbench.corpus.tokens import Token
from workbench.dsp.spectra import Spectrum, to_db
from workbench.report.charts import Axis, Chart, Image, Line, Panel
from workbench.report.palette import speaker_colour
from workbench.report.signals.display import Display
from workbench.report.signals.inspection import Inspection
from workbench.report.signals.lanes import Timeline
from workbench.report.signals.recording import Span, token_name
from workbench.report.signals.slices import FREQUENCY, LEVEL, envelope_of, level_axis, spectrum_panel, speech_spectrum

GROUPINGS = ("token", "speaker", "session", "word")
MOST_GROUPS = 12
_MOST_IN_A_MEAN = 100
_POINTS = 513


class Group(NamedTuple):
    name: str
    tokens: Sequence[Token]


def _shared_labels(tokens: Sequence[Token]) -> dict[str, str]:
    """Those that are the same for all, and so belong in the title."""
    first = {name: tokens[0].label(name) for name in GROUPINGS[1:]}
    return {name: text for name, text in first.items() if text and all(token.label(name) == text for token in tokens)}


def groups_of(tokens: Sequence[Token], by: str) -> list[Group]:
    """Single tokens stay in the order given; labels come in natural order."""
    if by == "token":
        blank = dict.fromkeys(_shared_labels(tokens), "")
        names = [token_name(structs.replace(token, **blank)) for token in tokens]
        uses = Counter(names)
        return [Group(n if uses[n] == 1 else f"{n} · #{t.id}", [t]) for n, t in zip(names, tokens, strict=True)]
    members = grouped(tokens, lambda token: token.label(by))
    prefix = "session " * (by == "session")
    return [Group(prefix + name if name else f"no {by}", members[name]) for name in natsorted(members)]


def usual_grouping(tokens: Sequence[Token]) -> str:
    if len(tokens) <= MOST_GROUPS:
        return "token"
    return next((by for by in GROUPINGS[1:] if len({token.label(by) for token in tokens}) > 1), "token")


class Compared(NamedTuple):
    chart: Chart
    tokens: Sequence[Token]  # that each panel shows, where it shows one


@dataclass(frozen=True)
class Comparison:
    tokens: Sequence[Token]
    by: str
    inspect: Callable[[Token], Inspection]
    display: Display
    speakers: Sequence[str] = ()  # everybody, for their colours
    match_levels: bool = False
    page: int = 0
    per_page: int = MOST_GROUPS
    pixels: int = 900
    progress: Progress = field(default_factory=Progress)

    @cached_property
    def _all_groups(self) -> list[Group]:
        return groups_of(self.tokens, self.by)

    @property
    def _groups(self) -> list[Group]:
        return self._all_groups[self.page * self.per_page :][: self.per_page]

    @property
    def _band(self) -> tuple[float, float]:
        return self.display.spectrogram.band(min(token.rate for token in self.tokens))

    @property
    def _columns(self) -> int:
        return {1: 1, 2: 2, 3: 3, 4: 2}.get(len(self._groups), 3)

    def _chart(self, name: str, title: str, panels: Sequence[Panel], columns: int, note: str) -> Chart:
        shown, total, first = len(self._groups), len(self._all_groups), self.page * self.per_page
        which = counted(total, self.by) if shown == total else f"{self.by}s {first + 1}–{first + shown} of {total:,}"
        rows = -(-len(panels) // columns)
        if shared := _shared_labels(self.tokens):
            which += f" ({', '.join(f'{name} {text}' for name, text in shared.items())})"
        title = f"{title} of {which}" + ", levels matched" * self.match_levels
        return Chart(name, title, panels, columns, note, (18.0, max(9.0, 1.5 + 4.5 * rows)))

    def _spectra(self) -> list[Spectrum]:
        """Each group's mean in dB, so that no loud token outweighs the others."""
        hz = np.linspace(0, self._band[1], _POINTS)

        def levels(token: Token) -> Floats:
            spectrum = speech_spectrum(self.inspect(token), self.display.spectrum.window_ms / 1000)
            return to_db(np.interp(hz, *spectrum))

        means = []
        for _, tokens in self._groups:
            places = np.unique(np.linspace(0, len(tokens) - 1, _MOST_IN_A_MEAN).round().astype(int))
            mean = np.mean(list(parallel_map(levels, [tokens[place] for place in places], self.progress)), axis=0)
            means.append(10 ** (mean / 10))
        totals = np.sum(means, axis=1)
        gains = np.median(totals) / totals if self.match_levels else np.ones(len(means))
        return [Spectrum(hz, mean * gain) for mean, gain in zip(means, gains, strict=True)]

    def _level_axis(self, spectra: Sequence[Spectrum]) -> Axis:
        """With room for the loudest and the quietest."""
        limits = np.array([level_axis(float(spectrum.db.max()), self.display).limits for spectrum in spectra])
        return Axis(LEVEL, (limits.min(), limits.max()))

    def _spectra_note(self) -> str:
        mean = f", averaged in dB over up to {_MOST_IN_A_MEAN} tokens of each {self.by}"
        return f"Long-time spectra of the speech{mean * (self.by != 'token')}."

    def _overlaid(self, name: str, title: str, spectra: Sequence[Spectrum]) -> Compared:
        lines = [
            Line(each.hz, each.db, label, speaker_colour(label, self.speakers) if self.by == "speaker" else number)
            for number, ((label, _), each) in enumerate(zip(self._groups, spectra, strict=True))
        ]
        panel = Panel(lines, Axis(FREQUENCY, self._band), self._level_axis(spectra))
        return Compared(self._chart(name, title, [panel], 1, self._spectra_note()), ())

    def envelopes_overlaid(self) -> Compared:
        envelopes = [envelope_of(spectrum, self.display)[0] for spectrum in self._spectra()]
        return self._overlaid("lpc-envelopes", "LPC envelopes", envelopes)

    def spectra_overlaid(self) -> Compared:
        return self._overlaid("spectra", "DFT spectra", self._spectra())

    def spectra_side_by_side(self) -> Compared:
        spectra = self._spectra()
        y = self._level_axis(spectra)
        panels = [
            replace(spectrum_panel(spectrum, self.display, self._band), y=y, title=group.name)
            for group, spectrum in zip(self._groups, spectra, strict=True)
        ]
        chart = self._chart("spectra", "DFT and LPC spectra", panels, self._columns, self._spectra_note())
        return Compared(chart, [group.tokens[0] for group in self._groups if self.by == "token"])

    def _timelines(self, groups: Sequence[Group], columns: int, shown: set[str]) -> list[Timeline]:
        """Of each group's first token, all as long as the longest."""
        span = Span(0.0, max(group.tokens[0].seconds for group in groups) or 1.0)
        display = structs.replace(self.display, shown=frozenset({"spectrogram"} | shown))

        def timeline(group: Group) -> Timeline:
            inspection = self.inspect(group.tokens[0])
            inspection.prepare(display, span, self.progress)
            return Timeline(inspection, display, span, self.pixels // columns)

        return list(parallel_map(timeline, groups, self.progress))

    def _spectrogram_panels(self, groups: Sequence[Group], timelines: Sequence[Timeline]) -> list[Panel]:
        panels = [timeline.spectrogram().panel for timeline in timelines]
        images = [layer for panel in panels for layer in panel.layers if isinstance(layer, Image)]
        if not self.match_levels:
            images = [replace(image, limits=max(image.limits for image in images)) for image in images]
        y = Axis(FREQUENCY, self.display.spectrogram.band(max(group.tokens[0].rate for group in groups)))
        return [
            replace(panel, layers=[image, *panel.layers[1:]], y=y, title=group.name, height=1.5)
            for group, panel, image in zip(groups, panels, images, strict=True)
        ]

    def _first_note(self) -> str:
        return f"The first token of each {self.by}. " * (self.by != "token")

    def spectrograms(self) -> Compared:
        groups, columns = self._groups, self._columns
        panels = self._spectrogram_panels(groups, self._timelines(groups, columns, {"formants"} & self.display.shown))
        chart = self._chart("spectrograms", "Spectrograms", panels, columns, self._first_note().strip())
        return Compared(chart, [group.tokens[0] for group in groups])

    def periodicity(self) -> Compared:
        """Figures 1 and 2 of Espy-Wilson et al. 2006."""
        groups = self._groups
        timelines = self._timelines(groups, len(groups), {"map", "energies"})
        panels = self._spectrogram_panels(groups, timelines)
        panels += [timeline.periodicity().panel for timeline in timelines]
        panels += [timeline.energies().panel for timeline in timelines]
        note = f"{self._first_note()}In the map, blue is periodic and orange aperiodic."
        chart = self._chart("periodicity", "Periodic and aperiodic energy", panels, len(groups), note)
        return Compared(chart, [group.tokens[0] for group in groups] * 3)


COMPARISONS: dict[str, tuple[Callable[[Comparison], Compared], int]] = {  # with how many groups fit on a page
    "Spectrograms": (Comparison.spectrograms, MOST_GROUPS),
    "LPC envelopes overlaid": (Comparison.envelopes_overlaid, 16),
    "DFT spectra overlaid": (Comparison.spectra_overlaid, 16),
    "Spectra side by side": (Comparison.spectra_side_by_side, MOST_GROUPS),
    "Periodicity": (Comparison.periodicity, 4),
}
